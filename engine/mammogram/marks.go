package mammogram

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Mark is a place that a detector suspects.
//
//cadxlab:type Mark
type Mark struct {
	X, Y    float64 // its centre
	Score   float64 // higher is more suspicious
	Outline []Point // a closed contour, or nil
	Box     Box     // the box that its detector gave, or the zero Box
	Kind    string  // the class that its detector gave, or ""
}

// Bounds returns the mark's Box or, if it has none, the smallest around its outline or its centre.
func (m Mark) Bounds() Box {
	switch {
	case m.Box != Box{}:
		return m.Box
	case len(m.Outline) > 0:
		return BoxAround(m.Outline)
	}
	return Box{m.X, m.Y, m.X, m.Y}
}

// Marks are the marks on each of a set of films.
//
//cadxlab:type Marks
type Marks struct {
	Name    string
	Films   *Films
	ByImage [][]Mark // one slice a film, the most suspicious first
	Cap     int      // the most marks that an image could have, or 0 for no limit
	Notes   []string // caveats on how they were made
	Seen    []string // the images whose patients the detector was trained on
}

// Marked is any result that puts marks on films.
type Marked interface {
	AllMarks() *Marks
}

// ErrNoMarks is the error for marks that are nil.
var ErrNoMarks = errors.New("the marks are nil; make them with detect or loadMarks")

// NewMarks ties one slice of marks to each film. It sorts the slices in place,
// and keeps the limit most suspicious of each, or all of them if limit is 0.
func NewMarks(films *Films, byImage [][]Mark, limit int) (*Marks, error) {
	m := &Marks{Films: films, ByImage: byImage, Cap: limit}
	if err := m.Check(); err != nil {
		return nil, err
	}
	for i, marks := range byImage {
		slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(b.Score, a.Score) })
		if limit > 0 && len(marks) > limit {
			byImage[i] = marks[:limit:limit]
		}
	}
	return m, nil
}

// Check reports why m cannot be scored, if it cannot.
//
//cadxlab:hide
func (m *Marks) Check() error {
	if m == nil {
		return ErrNoMarks
	}
	if err := m.Films.Check(); err != nil {
		return err
	}
	if len(m.ByImage) != m.Films.Len() {
		return fmt.Errorf("there are %d images but %d lists of marks", m.Films.Len(), len(m.ByImage))
	}
	if m.Cap < 0 {
		return fmt.Errorf("the most marks per image is %d, but cannot be negative", m.Cap)
	}
	for i, marks := range m.ByImage {
		for _, mark := range marks {
			if sum := mark.X + mark.Y + mark.Score; math.IsNaN(sum) || math.IsInf(sum, 0) {
				return fmt.Errorf("a mark on %s has a position or score that is not a finite number",
					m.Films.entries[i].Name)
			}
		}
	}
	return nil
}

// AllMarks returns m itself.
func (m *Marks) AllMarks() *Marks { return m }

// Len returns the number of marks on all the images.
func (m *Marks) Len() int {
	n := 0
	for _, marks := range m.ByImage {
		n += len(marks)
	}
	return n
}

// String counts the marks.
func (m *Marks) String() string {
	if m.Check() != nil {
		return "no marks"
	}
	return fmt.Sprintf("%d marks on %v", m.Len(), m.Films)
}

// Named returns a copy of the marks under a name, for legends and tables.
func (m *Marks) Named(name string) *Marks {
	named := m.clone()
	named.Name = name
	return named
}

// clone shares nothing with m but its films, which never change.
func (m *Marks) clone() *Marks {
	c := *m
	c.Notes, c.Seen = slices.Clone(m.Notes), slices.Clone(m.Seen)
	c.ByImage = make([][]Mark, len(m.ByImage))
	for i, marks := range m.ByImage {
		c.ByImage[i] = slices.Clone(marks)
		for k := range marks {
			c.ByImage[i][k].Outline = slices.Clone(marks[k].Outline)
		}
	}
	return &c
}

func (m *Marks) subset(positions []int) *Marks {
	part := *m
	part.Films, part.ByImage = m.Films.Subset(positions), nil
	for _, i := range positions {
		part.ByImage = append(part.ByImage, m.ByImage[i])
	}
	part.Seen = part.seenHere()
	return part.clone()
}

// What a mark's centre can lie on.
const (
	OnMass    = "mass"
	OnOther   = "other"
	OnNothing = "nothing"
)

// Under says what lies under a mark's centre.
func Under(film Film, mark Mark) string {
	holds := func(l Lesion) bool { return l.Contains(mark.X, mark.Y) }
	switch {
	case slices.ContainsFunc(film.Lesions, holds):
		return OnMass
	case slices.ContainsFunc(film.Ignored, holds):
		return OnOther
	}
	return OnNothing
}

// enclosed returns the area within an outline, or NaN if there is none.
func enclosed(outline []Point) float64 {
	if len(outline) == 0 {
		return math.NaN()
	}
	twice := 0.0
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		twice += a.X*b.Y - a.Y*b.X
	}
	return math.Abs(twice) / 2
}

// Select returns the marks on the named images only.
func (m *Marks) Select(names ...string) (*Marks, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	positions, err := m.Films.positions(names)
	if err != nil {
		return nil, err
	}
	return m.subset(positions), nil
}

// Above returns the marks whose score is at least a threshold.
func (m *Marks) Above(score float64) *Marks {
	part := m.clone()
	for i, marks := range part.ByImage {
		part.ByImage[i] = slices.DeleteFunc(marks, func(mark Mark) bool { return !(mark.Score >= score) })
	}
	return part
}

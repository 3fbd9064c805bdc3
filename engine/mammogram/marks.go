package mammogram

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// A Mark is a place that a detector suspects.
//
//cadxlab:type Mark
type Mark struct {
	X, Y    float64 // its centre
	Score   float64 // higher is more suspicious
	Outline []Point // a closed contour, or nil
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
}

// Marked is any result that puts marks on films.
type Marked interface {
	AllMarks() *Marks
}

// NewMarks ties one slice of marks to each film. It sorts the slices in place,
// and keeps the limit most suspicious of each, or all of them if limit is 0.
func NewMarks(films *Films, byImage [][]Mark, limit int) (*Marks, error) {
	m := &Marks{Films: films, ByImage: byImage, Cap: limit}
	if err := CheckMarks(m); err != nil {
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

// CheckMarks reports why m cannot be scored, if it cannot.
func CheckMarks(m *Marks) error {
	if m == nil {
		return errors.New("the marks are nil; make them with detect or loadMarks")
	}
	if err := CheckFilms(m.Films); err != nil {
		return err
	}
	if len(m.ByImage) != m.Films.Len() {
		return fmt.Errorf("there are %d images but %d lists of marks", m.Films.Len(), len(m.ByImage))
	}
	if m.Cap < 0 {
		return fmt.Errorf("the most marks an image is %d, but cannot be negative", m.Cap)
	}
	for i, marks := range m.ByImage {
		for _, mark := range marks {
			if sum := mark.X + mark.Y + mark.Score; math.IsNaN(sum) || math.IsInf(sum, 0) {
				return fmt.Errorf("a mark on %s has a position or score that is not a finite number", m.Films.entries[i].Name)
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

// Named returns the same marks under a name, for legends and tables.
func (m *Marks) Named(name string) *Marks {
	named := *m
	named.Name = name
	return &named
}

// Table lists the marks: image, x and y in pixels from the top left, score, and
// the diameter_mm of a circle as large as the outline. With truth, "on" says
// whether the centre is on a "mass", on an "other" finding or on "nothing".
func (m *Marks) Table() (*frame.Frame, error) {
	if err := CheckMarks(m); err != nil {
		return nil, err
	}
	var names, on []string
	var xs, ys, scores, diameters []float64
	for i, marks := range m.ByImage {
		film := FilmAt(m.Films, i)
		for _, mark := range marks {
			names, xs, ys, scores = append(names, film.Name), append(xs, mark.X), append(ys, mark.Y), append(scores, mark.Score)
			diameters, on = append(diameters, 2*film.PixelMM*math.Sqrt(enclosed(mark.Outline)/math.Pi)), append(on, Under(film, mark))
		}
	}
	columns := []frame.Column{frame.Text("image", names), frame.Numbers("x", xs), frame.Numbers("y", ys), frame.Numbers("score", scores), frame.Numbers("diameter_mm", diameters)}
	if m.Films.hasTruth {
		columns = append(columns, frame.Text("on", on))
	}
	return frame.New(columns...)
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
	if err := CheckMarks(m); err != nil {
		return nil, err
	}
	positions, err := m.Films.positions(names)
	if err != nil {
		return nil, err
	}
	part := *m
	part.Films, part.ByImage = Subset(m.Films, positions), nil
	for _, i := range positions {
		part.ByImage = append(part.ByImage, m.ByImage[i])
	}
	return &part, nil
}

// Above returns the marks whose score is at least a threshold.
func (m *Marks) Above(score float64) *Marks {
	part := *m
	part.ByImage = make([][]Mark, len(m.ByImage))
	for i, marks := range m.ByImage {
		part.ByImage[i] = slices.DeleteFunc(slices.Clone(marks), func(mark Mark) bool { return !(mark.Score >= score) })
	}
	return &part
}

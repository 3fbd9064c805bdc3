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
}

// Marks are the marks on each of a set of films.
//
//cadxlab:type Marks
type Marks struct {
	Name    string
	Films   *Films
	ByImage [][]Mark // one slice a film, the most suspicious first
	Cap     int      // the most marks that an image could have, or 0 for no limit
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

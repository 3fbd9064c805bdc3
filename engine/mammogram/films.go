package mammogram

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
)

// Films are a set of images with their patients and true lesions. They hold no
// pixels: an image is read when it is needed. They never change once made.
//
//cadxlab:type Films
type Films struct {
	entries  []entry
	leftOut  []LeftOut
	notes    []string
	hasTruth bool

	catalogue catalogue
	classes   []string // those that were chosen as lesions, if any were
}

type entry struct {
	Film
	id     cocoID
	source Source
	memo   *memo `fingerprint:"-"` // nil unless Remembering made the films
}

// LeftOut names an image of the folder that is not among the films, and says why.
type LeftOut struct{ Name, Reason string }

// Describe returns films that have truth but no pixels, which is all that
// scoring marks needs. A film with no Patient is its own patient.
func Describe(films []Film, leftOut ...LeftOut) *Films {
	f := &Films{leftOut: slices.Clone(leftOut), hasTruth: true}
	for i, film := range films {
		if film.Patient == "" {
			film.Patient = film.Name
		}
		f.entries = append(f.entries, entry{Film: entry{Film: film}.describe(), id: cocoID(strconv.Itoa(i + 1))})
	}
	return f
}

// Check reports an error if f holds no image.
//
//cadxlab:hide
func (f *Films) Check() error {
	if f == nil || len(f.entries) == 0 {
		return errors.New("there are no images; get some with loadImages or phantoms")
	}
	return nil
}

// Len returns the number of images.
func (f *Films) Len() int { return len(f.entries) }

// String counts the images, the patients and the masses.
func (f *Films) String() string {
	if f.Check() != nil {
		return "no images"
	}
	if !f.hasTruth {
		return fmt.Sprintf("%d images of %d patients, without truth", f.Len(), f.Patients())
	}
	return fmt.Sprintf("%d images of %d patients, with %d masses", f.Len(), f.Patients(), f.Masses())
}

// HasTruth reports whether the lesions are known. Without truth, an image with
// no lesions is not known to be normal.
func (f *Films) HasTruth() bool { return f.hasTruth }

// List describes every image, in order, without reading any.
func (f *Films) List() []Film {
	list := make([]Film, len(f.entries))
	for i, e := range f.entries {
		list[i] = e.describe()
	}
	return list
}

func (e entry) describe() Film {
	film := e.Film
	film.Lesions, film.Ignored = slices.Clone(film.Lesions), slices.Clone(film.Ignored)
	return film
}

// Names returns the images' names.
func (f *Films) Names() []string {
	names := make([]string, len(f.entries))
	for i, e := range f.entries {
		names[i] = e.Name
	}
	return names
}

// LeftOut lists the images that were set aside, each with its reason.
func (f *Films) LeftOut() []LeftOut { return slices.Clone(f.leftOut) }

func (f *Films) checkIndex(i int) error {
	if err := f.Check(); err != nil {
		return err
	}
	if i < 0 || i >= len(f.entries) {
		return fmt.Errorf("there is no image %d; they are numbered from 0 to %d", i, len(f.entries)-1)
	}
	return nil
}

// Notes lists what was decided in loading the films.
func (f *Films) Notes() []string { return slices.Clone(f.notes) }

// Patients returns the number of patients.
func (f *Films) Patients() int { return len(f.Cases().Class) }

// Masses returns the number of lesions on all the images.
func (f *Films) Masses() int {
	n := 0
	for _, e := range f.entries {
		n += len(e.Lesions)
	}
	return n
}

// Cases groups the images by patient. A patient with any lesion is of class 1.
//
//cadxlab:hide
func (f *Films) Cases() data.Cases {
	patients, truth := make([]string, f.Len()), make([]int, f.Len())
	for i, e := range f.entries {
		patients[i], truth[i] = e.Patient, min(len(e.Lesions), 1)
	}
	return data.GroupCases(patients, truth)
}

// Subset returns the images at the given positions.
//
//cadxlab:hide
func (f *Films) Subset(positions []int) *Films {
	part := *f
	part.entries = make([]entry, len(positions))
	for k, i := range positions {
		part.entries[k] = f.entries[i]
	}
	return &part
}

// Split divides the patients at random, those with lesions and those without
// alike. The first part gets the fraction.
//
//	fit, held := phantoms(8, 1).Split(0.5, 7)
func (f *Films) Split(fraction float64, seed int) (first, second *Films, err error) {
	if err := f.Check(); err != nil {
		return nil, nil, err
	}
	a, b, err := f.Cases().Split(fraction, seed)
	if err != nil {
		return nil, nil, err
	}
	return f.Subset(a), f.Subset(b), nil
}

// Select returns the named images, in the films' own order.
func (f *Films) Select(names ...string) (*Films, error) {
	positions, err := f.positions(names)
	if err != nil {
		return nil, err
	}
	return f.Subset(positions), nil
}

func (f *Films) positions(names []string) ([]int, error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one image")
	}
	if err := f.Check(); err != nil {
		return nil, err
	}
	find, chosen := f.Finder(), map[int]bool{}
	for _, name := range names {
		i, err := find(name)
		if err != nil {
			return nil, err
		}
		chosen[i] = true
	}
	return slices.Sorted(maps.Keys(chosen)), nil
}

// WithMasses returns the images that have at least one lesion.
func (f *Films) WithMasses() (*Films, error) {
	return f.those("has a known mass", func(i int) bool { return len(f.entries[i].Lesions) > 0 })
}

// Paired returns the images whose other breast is here too, in the same study and view.
func (f *Films) Paired() (*Films, error) {
	return f.those("has one of the same patient's other breast", func(i int) bool {
		j, found := f.Opposite(i)
		_, returned := f.Opposite(j)
		return found && returned
	})
}

func (f *Films) those(what string, keep func(i int) bool) (*Films, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	var positions []int
	for i := range f.entries {
		if keep(i) {
			positions = append(positions, i)
		}
	}
	if positions == nil {
		return nil, errors.New("no image " + what)
	}
	return f.Subset(positions), nil
}

// FilmAt describes image i, which must exist. Its slices are read-only.
//
//cadxlab:hide
func (f *Films) FilmAt(i int) Film { return f.entries[i].Film }

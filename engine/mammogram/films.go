package mammogram

import (
	"errors"
	"fmt"
	"slices"
)

// Films are a set of images with their patients and true lesions. They hold no
// pixels: an image is read when it is needed. They never change once made.
//
//cadxlab:type Films
type Films struct {
	entries  []entry
	leftOut  []LeftOut
	hasTruth bool
}

type entry struct {
	Film
}

// LeftOut names an image of the folder that is not among the films, and says why.
type LeftOut struct{ Name, Reason string }

// Describe returns films that have truth but no pixels, which is all that
// scoring marks needs. A film with no Patient is its own patient.
func Describe(films []Film, leftOut ...LeftOut) *Films {
	f := &Films{leftOut: leftOut, hasTruth: true}
	for _, film := range films {
		if film.Patient == "" {
			film.Patient = film.Name
		}
		f.entries = append(f.entries, entry{Film: film})
	}
	return f
}

// CheckFilms reports an error if f holds no image.
func CheckFilms(f *Films) error {
	if f == nil || len(f.entries) == 0 {
		return errors.New("there are no images; get some with loadImages or phantoms")
	}
	return nil
}

// Len returns the number of images.
func (f *Films) Len() int { return len(f.entries) }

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
	if err := CheckFilms(f); err != nil {
		return err
	}
	if i < 0 || i >= len(f.entries) {
		return fmt.Errorf("there is no image %d; they are numbered from 0 to %d", i, len(f.entries)-1)
	}
	return nil
}

// Package detect finds masses in mammograms: it segments the breast, proposes
// candidates, outlines and measures each, and classifies them. It follows Kupinski
// and Giger, "Classification of suspect regions in the computerized detection of
// mass lesions in mammography" (2000), and is for research, not diagnosis.
package detect

import (
	"context"
	"fmt"
	"image"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A scene is the part of a picture that holds the breast. Its grey levels are 0
// for air and 1 for typical tissue, whatever the file's units and display.
type scene struct {
	picture
	coarse  grid // of everything below, with pixels twice as wide
	anatomy anatomy
	skin    plane.Plane // the distance to the skin, in mm
	edge    plane.Plane // the distance to the skin or the film's edge, in mm
	muscle  plane.Plane // the distance to the pectoral muscle, in mm; negative in it

	hasMuscle bool
	inverted  bool // the file has the tissue darker than the air
}

// farMM stands for the distance to something that is not there.
const farMM = 200

// readScene reads image i for a search.
func (c search) readScene(ctx context.Context, films *mammogram.Films, i int) (*scene, error) {
	film := mammogram.FilmAt(films, i)
	whole, err := c.display.read(ctx, films, i, c.pixelMM())
	if err != nil {
		return nil, err
	}
	half := whole.grey.Half()
	inverted := looksInverted(half, 2*whole.mm)
	if inverted {
		negate(whole.grey)
		negate(half)
	}
	a, err := findBreast(half, 2*whole.mm)
	if err == nil {
		err = a.checkPlausible(2 * whole.mm)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", film.Name, err)
	}
	box := a.breast.Bounds().Inset(-2)
	s := &scene{picture: whole, anatomy: a, inverted: inverted}
	s.left, s.top = float64(2*box.Min.X), float64(2*box.Min.Y)
	s.coarse, s.grey = s.coarser(2), whole.grey.Window(2*box.Min.X, 2*box.Min.Y, 2*box.Dx(), 2*box.Dy())
	s.anatomy.film = a.film.Sub(box.Min)
	s.anatomy.breast = plane.MaskOf(box.Dx(), box.Dy(), func(k int) bool {
		return a.breast.At(box.Min.X+k%box.Dx(), box.Min.Y+k/box.Dx())
	})
	s.edge = s.anatomy.breast.Not().Distance()
	c.display.process(s)
	s.findSkin()
	if c.linear {
		toneCurve{[]float64{a.air, a.tissue}, []float64{0, 1}}.apply(s.grey)
	} else {
		s.standardTones().apply(s.grey)
		s.darkenAir()
	}
	s.measureDistances(film.View)
	return s, nil
}

// darkenAir gives the air beyond the skin the level 0, wherever the display had it.
func (s *scene) darkenAir() {
	for y := range s.grey.H {
		row, skin := s.grey.Row(y), s.skin.Row(y/2)
		for x := range row {
			if skin[x/2] == 0 {
				row[x] = 0
			}
		}
	}
}

// findSkin tells the skin from the film's edge, while the levels are still the file's.
func (s *scene) findSkin() {
	const filmEdge = 4 // pixels; thick tissue that ends this near the film's edge was cut off
	a := s.anatomy
	outside, inner, half := a.breast.Not(), a.film.Inset(filmEdge), s.grey.Half()
	thin := float32(a.air + 0.4*(a.tissue-a.air))
	s.skin = plane.MaskOf(outside.W, outside.H, func(i int) bool {
		x, y := i%outside.W, i/outside.W
		if !outside.V[i] || image.Pt(x, y).In(inner) {
			return outside.V[i]
		}
		return half.At(min(max(x, inner.Min.X), inner.Max.X), min(max(y, inner.Min.Y), inner.Max.Y)) < thin
	}).Distance()
}

func (s *scene) measureDistances(view string) {
	a, mm := s.anatomy, s.coarse.mm
	s.muscle = plane.New(s.edge.W, s.edge.H)
	edge, found := muscleEdge{}, false
	if view != "CC" {
		edge, found = findMuscle(s.grey.Half(), a, mm)
	}
	if s.hasMuscle = found; found {
		s.muscle = edge.distances(a)
	}
	for i := range s.edge.V {
		s.edge.V[i], s.skin.V[i], s.muscle.V[i] = s.edge.V[i]*float32(mm), s.skin.V[i]*float32(mm), s.muscle.V[i]*float32(mm)
		if !found {
			s.muscle.V[i] = farMM
		}
	}
}

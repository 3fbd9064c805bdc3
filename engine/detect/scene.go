package detect

import (
	"context"
	"fmt"
	"image"
	"slices"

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
	film := films.FilmAt(i)
	whole, err := c.display.read(ctx, films, i, c.pixelMM())
	if err != nil {
		return nil, err
	}
	half := whole.grey.Half()
	inverted := looksInverted(half, 2*whole.mm)
	if inverted {
		whole.grey.Scale(-1)
		half.Scale(-1)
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
	s.anatomy.breast = a.breast.Window(box)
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
	for _, air := range s.skin.Above(0).Not().Runs() {
		clear(s.grey.Row(2 * air.Y)[2*air.Left : 2*air.Right])
		clear(s.grey.Row(2*air.Y + 1)[2*air.Left : 2*air.Right])
	}
}

// findSkin tells the skin from the film's edge, while the levels are still the file's.
func (s *scene) findSkin() {
	const (
		filmEdge = 4   // pixels; thick tissue that ends this near the film's edge was cut off
		thick    = 0.4 // of the way from air to typical tissue
	)
	a := s.anatomy
	inner, half := a.film.Inset(filmEdge), s.grey.Half()
	thin := float32(a.air + thick*(a.tissue-a.air))
	air := a.breast.Not()
	for _, run := range air.Runs() {
		for x := run.Left; x < run.Right; x++ {
			if !image.Pt(x, run.Y).In(inner) {
				nearestX, nearestY := min(max(x, inner.Min.X), inner.Max.X), min(max(run.Y, inner.Min.Y), inner.Max.Y)
				air.Row(run.Y)[x] = half.At(nearestX, nearestY) < thin
			}
		}
	}
	s.skin = air.Distance()
}

// measureDistances finds the muscle, and turns the distances into millimetres.
func (s *scene) measureDistances(view string) {
	mm := float32(s.coarse.mm)
	s.edge.Scale(mm)
	s.skin.Scale(mm)
	var muscle muscleEdge
	if view != "CC" {
		muscle, s.hasMuscle = findMuscle(s.grey.Half(), s.anatomy, s.coarse.mm)
	}
	if s.hasMuscle {
		s.muscle = muscle.distances(s.anatomy)
		s.muscle.Scale(mm)
	} else {
		s.muscle = plane.Plane{W: s.edge.W, H: s.edge.H, V: slices.Repeat([]float32{farMM}, len(s.edge.V))}
	}
}

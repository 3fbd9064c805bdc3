// Package detect finds masses in mammograms: it segments the breast, proposes
// candidates, outlines and measures each, and classifies them. It follows Kupinski
// and Giger, "Classification of suspect regions in the computerized detection of
// mass lesions in mammography" (2000), and is for research, not diagnosis.
package detect

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A grid ties the pixels of a plane to those of the film that it was made from.
type grid struct {
	mm        float64 // a pixel's side
	ratio     float64 // film pixels to one of ours
	left, top float64 // our first pixel, in our pixels from the film's corner
}

func (g grid) toFilm(x, y float64) mammogram.Point {
	return mammogram.Point{X: (x+g.left+0.5)*g.ratio - 0.5, Y: (y+g.top+0.5)*g.ratio - 0.5}
}

func (g grid) fromFilm(p mammogram.Point) (x, y float64) {
	return (p.X+0.5)/g.ratio - 0.5 - g.left, (p.Y+0.5)/g.ratio - 0.5 - g.top
}

// nearest returns our pixel at a position on the film.
func (g grid) nearest(filmX, filmY float64) (int, int) {
	x, y := g.fromFilm(mammogram.Point{X: filmX, Y: filmY})
	return int(math.Floor(x + 0.5)), int(math.Floor(y + 0.5))
}

// coarser returns the grid whose pixels each cover n by n of these.
func (g grid) coarser(n float64) grid { return grid{n * g.mm, n * g.ratio, g.left / n, g.top / n} }

// outline traces a mask on this grid in the film's pixels.
func (g grid) outline(m plane.Mask) []mammogram.Point {
	xs, ys := m.Outline()
	var points []mammogram.Point
	for i := range xs {
		before, after := (i+len(xs)-1)%len(xs), (i+1)%len(xs)
		if xs[before]+xs[after] != 2*xs[i] || ys[before]+ys[after] != 2*ys[i] {
			points = append(points, g.toFilm(xs[i], ys[i]))
		}
	}
	return points
}

// A picture is a film at a working pixel size.
type picture struct {
	grid
	grey        plane.Plane
	fingerprint mammogram.Fingerprint
}

// readPicture resamples image i as it is read.
func readPicture(ctx context.Context, films *mammogram.Films, i int, mm float64) (picture, error) {
	const longestMM = 1000
	film := mammogram.FilmAt(films, i)
	if side := float64(max(film.Width, film.Height)) * film.PixelMM; side > longestMM {
		return picture{}, fmt.Errorf("%s would be %.0f mm long, over the limit of %d mm; check PixelMM, which is %v", film.Name, side, longestMM, film.PixelMM)
	}
	g := grid{mm: mm, ratio: mm / film.PixelMM}
	resampler := plane.NewResampler(film.Width, film.Height, g.ratio)
	var fingerprint mammogram.Fingerprint
	err := mammogram.Rows(ctx, films, i, func(row []float32) {
		fingerprint.Add(row)
		resampler.Add(row)
	})
	return picture{g, resampler.Plane, fingerprint}, err
}

// A scene is the part of a picture that holds the breast. Its grey levels are 0
// for air and 1 for typical tissue, whatever the file's units.
type scene struct {
	picture
	coarse  grid // of everything below, with pixels twice as wide
	anatomy anatomy
	skin    plane.Plane // the distance to the skin, in mm
	edge    plane.Plane // the distance to the skin or the film's edge, in mm
	muscle  plane.Plane // the distance to the pectoral muscle, in mm; negative in it
}

// farMM stands for the distance to something that is not there.
const farMM = 200

func readScene(ctx context.Context, films *mammogram.Films, i int, mm float64) (*scene, error) {
	whole, err := readPicture(ctx, films, i, mm)
	if err != nil {
		return nil, err
	}
	film := mammogram.FilmAt(films, i)
	a, err := findBreast(whole.grey.Half(), 2*mm)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", film.Name, err)
	}
	box := a.breast.Bounds().Inset(-2)
	s := &scene{picture: whole, anatomy: a}
	s.left, s.top = float64(2*box.Min.X), float64(2*box.Min.Y)
	s.coarse, s.grey = s.coarser(2), whole.grey.Window(2*box.Min.X, 2*box.Min.Y, 2*box.Dx(), 2*box.Dy())
	air, scale := float32(a.air), float32(1/(a.tissue-a.air))
	for k, v := range s.grey.V {
		s.grey.V[k] = (v - air) * scale
	}
	s.anatomy.film = a.film.Sub(box.Min)
	s.anatomy.breast = plane.MaskOf(box.Dx(), box.Dy(), func(k int) bool { return a.breast.At(box.Min.X+k%box.Dx(), box.Min.Y+k/box.Dx()) })
	s.measureDistances(film.View)
	return s, nil
}

func (s *scene) measureDistances(view string) {
	const filmEdge = 4 // pixels; thick tissue that ends this near the film's edge was cut off
	a, mm := s.anatomy, s.coarse.mm
	outside, inner, half := a.breast.Not(), a.film.Inset(filmEdge), s.grey.Half()
	s.edge = outside.Distance()
	s.skin = plane.MaskOf(outside.W, outside.H, func(i int) bool {
		x, y := i%outside.W, i/outside.W
		if !outside.V[i] || image.Pt(x, y).In(inner) {
			return outside.V[i]
		}
		return half.At(min(max(x, inner.Min.X), inner.Max.X), min(max(y, inner.Min.Y), inner.Max.Y)) < 0.4
	}).Distance()
	s.muscle = plane.New(outside.W, outside.H)
	edge, found := muscleEdge{}, false
	if view != "CC" {
		edge, found = findMuscle(half, a, mm)
	}
	if found {
		s.muscle = edge.distances(a)
	}
	for i := range outside.V {
		s.edge.V[i], s.skin.V[i], s.muscle.V[i] = s.edge.V[i]*float32(mm), s.skin.V[i]*float32(mm), s.muscle.V[i]*float32(mm)
		if !found {
			s.muscle.V[i] = farMM
		}
	}
}

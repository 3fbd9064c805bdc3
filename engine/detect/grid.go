package detect

import (
	"context"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A grid ties the pixels of a plane, which are square and upright, to those of the
// film that it was made from.
type grid struct {
	mm           float64 // a pixel's side
	across, down float64 // the film's columns, and its rows, to one of our pixels
	left, top    float64 // our first pixel, in our pixels from the upright film's corner
	turn         imagefile.Orientation
	height       float64 // of the upright film, in our pixels
}

func (g grid) toFilm(x, y float64) mammogram.Point {
	x, y = x+g.left+0.5, y+g.top+0.5
	if g.turn.UpsideDown {
		y = g.height - y
	}
	if g.turn.Transposed {
		x, y = y, x
	}
	return mammogram.Point{X: x*g.across - 0.5, Y: y*g.down - 0.5}
}

func (g grid) fromFilm(p mammogram.Point) (x, y float64) {
	x, y = (p.X+0.5)/g.across, (p.Y+0.5)/g.down
	if g.turn.Transposed {
		x, y = y, x
	}
	if g.turn.UpsideDown {
		y = g.height - y
	}
	return x - 0.5 - g.left, y - 0.5 - g.top
}

// nearest returns our pixel at a position on the film.
func (g grid) nearest(filmX, filmY float64) (int, int) {
	x, y := g.fromFilm(mammogram.Point{X: filmX, Y: filmY})
	return int(math.Floor(x + 0.5)), int(math.Floor(y + 0.5))
}

// coarser returns the grid whose pixels each cover n by n of these.
func (g grid) coarser(n float64) grid {
	return grid{n * g.mm, n * g.across, n * g.down, g.left / n, g.top / n, g.turn, g.height / n}
}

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

// gridOf returns the upright grid of a film, with pixels of a size.
func gridOf(film mammogram.Film, mm float64) (grid, error) {
	const longestMM = 1000
	width, height := film.PixelSize()
	if side := max(float64(film.Width)*width, float64(film.Height)*height); side > longestMM {
		return grid{}, fmt.Errorf("%s would be %.0f mm long, over the limit of %d mm; check PixelMM, which is %v",
			film.Name, side, longestMM, film.PixelMM)
	}
	return grid{mm: mm, across: mm / width, down: mm / height, turn: film.Orientation}, nil
}

// readPicture resamples image i as it is read.
func readPicture(ctx context.Context, films *mammogram.Films, i int, g grid) (picture, error) {
	film, p := films.FilmAt(i), picture{grid: g}
	resampler := plane.NewStretcher(film.Width, film.Height, g.across, g.down)
	err := films.Rows(ctx, i, func(row []float32) {
		p.fingerprint.Add(row)
		resampler.Add(row)
	})

	if p.grey = resampler.Plane; g.turn.Transposed {
		p.grey = p.grey.Transposed()
	}
	if p.height = float64(p.grey.H); g.turn.UpsideDown {
		p.grey = p.grey.UpsideDown()
	}
	return p, err
}

// Package plane does arithmetic on rasters: resampling, smoothing, distances and
// connected regions. Its lengths are in pixels.
package plane

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Plane is a raster of numbers, row by row.
type Plane struct {
	W, H int
	V    []float32
}

// New returns a plane of zeros.
func New(w, h int) Plane { return Plane{w, h, make([]float32, w*h)} }

// Clone returns a copy.
func (p Plane) Clone() Plane { return Plane{p.W, p.H, slices.Clone(p.V)} }

// Row returns row y without copying it.
func (p Plane) Row(y int) []float32 { return p.V[y*p.W : (y+1)*p.W] }

// Index returns the position in V of a pixel, or of the nearest one if (x, y) is outside.
func (p Plane) Index(x, y int) int { return min(max(y, 0), p.H-1)*p.W + min(max(x, 0), p.W-1) }

// At returns a pixel, or the nearest one if (x, y) is outside.
func (p Plane) At(x, y int) float32 { return p.V[p.Index(x, y)] }

// Sample interpolates linearly between pixels. Outside, the edge continues.
func (p Plane) Sample(x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	i, j := int(left), int(top)
	across, down := float32(x-left), float32(y-top)
	var upperLeft, upperRight, lowerLeft, lowerRight float32
	if i >= 0 && j >= 0 && i < p.W-1 && j < p.H-1 {
		k := j*p.W + i
		upperLeft, upperRight = p.V[k], p.V[k+1]
		lowerLeft, lowerRight = p.V[k+p.W], p.V[k+p.W+1]
	} else {
		upperLeft, upperRight = p.At(i, j), p.At(i+1, j)
		lowerLeft, lowerRight = p.At(i, j+1), p.At(i+1, j+1)
	}
	upper := upperLeft + across*(upperRight-upperLeft)
	lower := lowerLeft + across*(lowerRight-lowerLeft)
	return float64(upper + down*(lower-upper))
}

// Window copies a rectangle, which may reach outside, where the edge continues.
func (p Plane) Window(left, top, w, h int) Plane {
	out := New(w, h)
	for y := range h {
		extend(out.Row(y), p.Row(min(max(top+y, 0), p.H-1)), left)
	}
	return out
}

// extend fills dst from src, starting at column left.
func extend(dst, src []float32, left int) {
	x := 0
	for ; x < len(dst) && x+left < 0; x++ {
		dst[x] = src[0]
	}
	if x < len(dst) && x+left < len(src) {
		x += copy(dst[x:], src[x+left:])
	}
	for ; x < len(dst); x++ {
		dst[x] = src[len(src)-1]
	}
}

// Pad adds a border on every side, in which the edge continues.
func (p Plane) Pad(border int) Plane { return p.Window(-border, -border, p.W+2*border, p.H+2*border) }

// Transposed exchanges the rows and the columns.
func (p Plane) Transposed() Plane {
	out := New(p.H, p.W)
	for y := range p.H {
		for x, v := range p.Row(y) {
			out.V[x*out.W+y] = v
		}
	}
	return out
}

// UpsideDown reverses the order of the rows.
func (p Plane) UpsideDown() Plane {
	out := New(p.W, p.H)
	for y := range p.H {
		copy(out.Row(p.H-1-y), p.Row(y))
	}
	return out
}

// Subtract takes q, which has the same size, from p in place.
func (p Plane) Subtract(q Plane) {
	levels := p.V[:len(q.V)]
	for i, v := range q.V {
		levels[i] -= v
	}
}

// Scale multiplies p in place.
func (p Plane) Scale(factor float32) {
	for i := range p.V {
		p.V[i] *= factor
	}
}

// Half averages blocks of 2 by 2 pixels. An odd last row or column counts twice.
func (p Plane) Half() Plane {
	out := New((p.W+1)/2, (p.H+1)/2)
	for y := range out.H {
		upper, row := p.Row(2*y), out.Row(y)
		lower := p.Row(min(2*y+1, p.H-1))[:len(upper)]
		for x := 1; x < len(upper); x += 2 {
			row[x>>1] = ((upper[x-1] + upper[x]) + (lower[x-1] + lower[x])) / 4
		}
		if p.W%2 == 1 {
			row[out.W-1] = (upper[p.W-1] + lower[p.W-1]) / 2
		}
	}
	return out
}

// Double undoes Half by linear interpolation, giving w by h pixels.
func (p Plane) Double(w, h int) Plane {
	// A new pixel lies a quarter of the way from its nearest old pixel to the next.
	weights := []float32{0.75, 0.25}
	wide := New(2*p.W, p.H)
	for y := range p.H {
		from, to := p.Row(y), wide.Row(y)
		to[0], to[len(to)-1] = from[0], from[len(from)-1]
		for x := 1; x < len(from); x++ {
			left, right := from[x-1], from[x]
			to[2*x-1] = 0.75*left + 0.25*right
			to[2*x] = 0.75*right + 0.25*left
		}
	}
	out, vector := New(w, h), simd.Best()
	for y := range h {
		nearest, next := y/2, min(max(y/2+2*(y%2)-1, 0), p.H-1)
		vector.Taps(out.Row(y), wide.V, []int32{int32(nearest * wide.W), int32(next * wide.W)}, weights)
	}
	return out
}

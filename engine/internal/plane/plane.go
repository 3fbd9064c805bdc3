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

// At returns a pixel, or the nearest one if (x, y) is outside.
func (p Plane) At(x, y int) float32 {
	return p.V[min(max(y, 0), p.H-1)*p.W+min(max(x, 0), p.W-1)]
}

// Sample interpolates linearly between pixels. Outside, the edge continues.
func (p Plane) Sample(x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	i, j, u, v := int(left), int(top), float32(x-left), float32(y-top)
	var a, b, c, d float32
	if i >= 0 && j >= 0 && i < p.W-1 && j < p.H-1 {
		k := j*p.W + i
		a, b, c, d = p.V[k], p.V[k+1], p.V[k+p.W], p.V[k+p.W+1]
	} else {
		a, b, c, d = p.At(i, j), p.At(i+1, j), p.At(i, j+1), p.At(i+1, j+1)
	}
	a, c = a+u*(b-a), c+u*(d-c)
	return float64(a + v*(c-a))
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

// Half averages blocks of 2 by 2 pixels.
func (p Plane) Half() Plane {
	out := New((p.W+1)/2, (p.H+1)/2)
	for y := range out.H {
		a, b, row := p.Row(2*y), p.Row(min(2*y+1, p.H-1)), out.Row(y)
		for x := range row {
			next := min(2*x+1, p.W-1)
			row[x] = ((a[2*x] + a[next]) + (b[2*x] + b[next])) / 4
		}
	}
	return out
}

// Double undoes Half by linear interpolation, giving w by h pixels.
func (p Plane) Double(w, h int) Plane {
	out, between := New(w, h), make([]float32, p.W+2)
	for y := range h {
		near, far := p.Row(y/2), p.Row(min(max(y/2+2*(y%2)-1, 0), p.H-1))
		for x, v := range near {
			between[x+1] = 0.75*v + 0.25*far[x]
		}
		between[0], between[p.W+1] = between[1], between[p.W]
		row := out.Row(y)
		for x := range row {
			row[x] = 0.75*between[x/2+1] + 0.25*between[x/2+2*(x&1)]
		}
	}
	return out
}

// Gaussian returns the weights of a Gaussian (order 0), or of its first or second
// derivative, scaled to give exactly 1 on 1, x and x²/2.
func Gaussian(sigma float64, order int) []float32 {
	reach := max(int(math.Ceil((3+float64(order)/2)*sigma)), 1)
	bell, sum, variance := make([]float64, 2*reach+1), 0.0, 0.0
	for i := range bell {
		x := float64(i - reach)
		bell[i] = math.Exp(-x * x / (2 * sigma * sigma))
		sum, variance = sum+bell[i], variance+bell[i]*x*x
	}
	response := 0.0
	for i := range bell {
		x := float64(i - reach)
		bell[i] *= [...]float64{1, x, x*x - variance/sum}[order]
		response += bell[i] * [...]float64{1, x, x * x / 2}[order]
	}
	weights := make([]float32, len(bell))
	for i, w := range bell {
		weights[i] = float32(w / response)
	}
	return weights
}

// Filter correlates the rows with across and the columns with down. Both have
// an odd length.
func (p Plane) Filter(across, down []float32) Plane {
	out, reach, vector := New(p.W, p.H), len(across)/2, simd.Best()
	line, rows, columns := make([]float32, p.W+2*reach), make([]int32, len(down)), make([]int32, len(across))
	for k := range columns {
		columns[k] = int32(k)
	}
	for y := range p.H {
		for k := range rows {
			rows[k] = int32(min(max(y+k-len(down)/2, 0), p.H-1) * p.W)
		}
		vector.Taps(line[reach:reach+p.W], p.V, rows, down)
		for k := range reach {
			line[k], line[reach+p.W+k] = line[reach], line[reach+p.W-1]
		}
		vector.Taps(out.Row(y), line, columns, across)
	}
	return out
}

// Blur smooths with a Gaussian.
func (p Plane) Blur(sigma float64) Plane {
	const halveAbove = 8 // wide kernels lose nothing on a coarser grid
	if sigma > halveAbove {
		return p.Half().Blur(math.Sqrt(sigma*sigma-1)/2).Double(p.W, p.H)
	}
	weights := Gaussian(sigma, 0)
	return p.Filter(weights, weights)
}

// BlurWithin averages only over the mask, which fills the rest from nearby.
// Pixels out of the mask's reach become fallback.
func (p Plane) BlurWithin(m Mask, sigma float64, fallback float32) Plane {
	const pull = 1e-5
	sum, weight := New(p.W, p.H), New(p.W, p.H)
	for i, in := range m.V {
		if in {
			sum.V[i], weight.V[i] = p.V[i], 1
		}
	}
	sum, weight = sum.Blur(sigma), weight.Blur(sigma)
	for i, w := range weight.V {
		sum.V[i] = (sum.V[i] + pull*fallback) / (w + pull)
	}
	return sum
}

// Sobel returns the gradient, in grey levels a pixel.
func (p Plane) Sobel() (gx, gy Plane) {
	slope, smooth := []float32{-0.5, 0, 0.5}, []float32{0.25, 0.5, 0.25}
	return p.Filter(slope, smooth), p.Filter(smooth, slope)
}

// Quantiles returns quantiles of the pixels in the mask, from an even sample of
// a few thousand of them. They are 0 for an empty mask.
func (p Plane) Quantiles(m Mask, fractions ...float64) []float64 {
	const enough = 3000
	step, seen := m.Count()/enough+1, 0
	sample := make([]float32, 0, enough+1)
	for i, in := range m.V {
		if in {
			if seen++; seen == step {
				sample, seen = append(sample, p.V[i]), 0
			}
		}
	}
	slices.Sort(sample)
	quantiles := make([]float64, len(fractions))
	for k, f := range fractions {
		if len(sample) > 0 {
			quantiles[k] = float64(sample[int(f*float64(len(sample)-1)+0.5)])
		}
	}
	return quantiles
}

package plane

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// Gaussian returns the weights of a Gaussian (order 0), or of its first or second
// derivative, scaled to give exactly 1 on 1, x and x²/2.
func Gaussian(sigma float64, order int) []float32 {
	// Each derivative has heavier tails, so it reaches half a standard deviation further.
	reach := max(int(math.Ceil((3+float64(order)/2)*sigma)), 1)
	bell := make([]float64, 2*reach+1)
	var sum, secondMoment float64
	for i := range bell {
		x := float64(i - reach)
		bell[i] = math.Exp(-x * x / (2 * sigma * sigma))
		sum += bell[i]
		secondMoment += bell[i] * x * x
	}
	response := 0.0
	for i := range bell {
		x := float64(i - reach)
		bell[i] *= [...]float64{1, x, x*x - secondMoment/sum}[order]
		response += bell[i] * [...]float64{1, x, x * x / 2}[order]
	}
	weights := make([]float32, len(bell))
	for i, w := range bell {
		weights[i] = float32(w / response)
	}
	return weights
}

// Filter correlates the rows with across and the columns with down. Both have
// an odd length. Outside the plane, its edge continues.
func (p Plane) Filter(across, down []float32) Plane {
	out, vector := New(p.W, p.H), simd.Best()
	reach := len(across) / 2
	line := make([]float32, p.W+2*reach)
	columns := make([]int32, len(across))
	for k := range columns {
		columns[k] = int32(k)
	}
	rows := make([]int32, p.H+len(down)-1)
	for k := range rows {
		rows[k] = int32(min(max(k-len(down)/2, 0), p.H-1) * p.W)
	}
	for y := range p.H {
		vector.Taps(line[reach:reach+p.W], p.V, rows[y:y+len(down)], down)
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
		// Halving and doubling add a variance of 1 between them.
		return p.Half().Blur(math.Sqrt(sigma*sigma-1)/2).Double(p.W, p.H)
	}
	weights := Gaussian(sigma, 0)
	return p.Filter(weights, weights)
}

// BlurWithin averages only over the mask, which fills the rest from nearby.
// Pixels out of the mask's reach become fallback.
func (p Plane) BlurWithin(m Mask, sigma float64, fallback float32) Plane {
	const fallbackWeight = 1e-5
	sum, weight := New(p.W, p.H), New(p.W, p.H)
	for i, in := range m.V {
		if in {
			sum.V[i], weight.V[i] = p.V[i], 1
		}
	}
	sum, weight = sum.Blur(sigma), weight.Blur(sigma)
	for i, w := range weight.V {
		sum.V[i] = (sum.V[i] + fallbackWeight*fallback) / (w + fallbackWeight)
	}
	return sum
}

// Sobel returns the gradient, in grey levels per pixel.
func (p Plane) Sobel() (gx, gy Plane) {
	slope, smooth := []float32{-0.5, 0, 0.5}, []float32{0.25, 0.5, 0.25}
	return p.Filter(slope, smooth), p.Filter(smooth, slope)
}

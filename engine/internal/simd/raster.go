package simd

import (
	"math"
	"unsafe"
)

//go:generate go run -tags avo ./gen/raster -out raster_gen_amd64.s

// The raster and flood routines are bound by memory, so AVX-512 runs the AVX2 code.

// Taps sets dst[i] to the sum over k of weights[k]*src[offsets[k]+i]: a filter
// along rows or down columns. dst must not overlap src.
func (p Path) Taps(dst, src []float32, offsets []int32, weights []float32) {
	if p == Plain || len(dst) < Lanes || len(weights) == 0 {
		clear(dst)
		for k, w := range weights {
			for i, v := range src[offsets[k]:][:len(dst)] {
				dst[i] += w * v
			}
		}
		return
	}
	room := len(src) - len(dst)
	for _, offset := range offsets[:len(weights)] {
		if offset < 0 || int(offset) > room {
			panic("simd: a tap lies outside its source")
		}
	}
	switch {
	case len(dst) < 4*Lanes:
		p.taps8Routine(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
	case len(dst) < 16*Lanes: // the last block overlaps the one before, which wide blocks make costly
		p.taps32Routine(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
	default:
		p.taps64Routine(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
	}
}

// Normalize sets each size to the length of the vector (x, y) plus least, and divides the vector by it.
func (p Path) Normalize(x, y, size []float32, least float32) {
	y, size = y[:len(x)], size[:len(x)]
	done := 0
	if p != Plain && len(x) >= Lanes {
		done = len(x) - len(x)%Lanes
		p.normalizeRoutine(&x[0], &y[0], &size[0], &least, done)
	}
	for i := done; i < len(x); i++ {
		square := float32(x[i]*x[i]) + float32(y[i]*y[i]) // the conversions forbid fusing, which would change bits
		size[i] = float32(math.Sqrt(float64(square))) + least
		x[i] /= size[i]
		y[i] /= size[i]
	}
}

// A Diameter is one line through the centre of a ring.
type Diameter struct {
	Offsets [3]int     // of three pixels near one end; those at the other end have the opposite offsets
	Inward  [2]float32 // the direction from that end to the centre
}

// Ring measures how well a field of vectors points at each pixel, at start+i. A diameter's
// agreement is the largest inward component at one end plus the largest at the other. Ring sets
// dst[i] to the mean agreement of the diameters less its standard deviation.
func (p Path) Ring(dst, gx, gy []float32, start int, diameters []Diameter) {
	share := 1 / float32(len(diameters))
	if p == Plain || len(dst) < Lanes {
		for i := range dst {
			dst[i] = ringAt(gx, gy, start+i, diameters, share)
		}
		return
	}
	reach := 0
	for k := range diameters {
		for _, offset := range &diameters[k].Offsets {
			reach = max(reach, offset, -offset)
		}
	}
	if start < reach || start+reach+len(dst) > min(len(gx), len(gy)) {
		panic("simd: a ring lies outside its field")
	}
	bytes := len(diameters) * int(unsafe.Sizeof(diameters[0]))
	p.ringRoutine(&dst[0], &gx[start], &gy[start], &diameters[0].Offsets[0], bytes, &share, len(dst))
}

func ringAt(gx, gy []float32, centre int, diameters []Diameter, share float32) float32 {
	var sum, squares float32
	for _, d := range diameters {
		along := func(offset int) float32 { return d.Inward[0]*gx[centre+offset] + d.Inward[1]*gy[centre+offset] }
		o := d.Offsets
		agreement := max(along(o[0]), along(o[1]), along(o[2])) - min(along(-o[0]), along(-o[1]), along(-o[2]))
		sum += agreement
		squares += agreement * agreement
	}
	mean := sum * share
	return mean - float32(math.Sqrt(float64(max(squares*share-mean*mean, 0))))
}

package detect

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// floodLevels is how many thresholds lie between zero and the seed's grey level.
const floodLevels = simd.FloodLevels

// A flood grows a region from a seed by lowering a threshold on the image times
// a Gaussian centred on the seed. It ends when the region meets its window's edge.
type flood struct {
	reach, side int
	width       int                // of samples
	samples     []floodPixel       // the image, padded by reach
	window      []simd.WindowPixel // with offsets into samples
	onEdge      []bool
	waiting     [floodLevels + 1]int32 // for each level, the last pixel to join its list
	next        []int32                // the pixel before in its list; 0 if not yet reached
	order       []int32                // the window's pixels, as they joined the region
	contours    []contour
}

type floodPixel struct{ level, gx, gy, size float32 }

// A contour is the region made of the first area pixels of a flood.
type contour struct {
	area int
	rgi  float32
}

// newFlood takes lengths in pixels. An infinite sigma leaves the image unconstrained.
func newFlood(p plane.Plane, sigma float64, reach int) *flood {
	padded := p.Pad(reach)
	gx, gy := padded.Sobel()
	f := &flood{reach: reach, side: 2*reach + 1, width: padded.W, samples: make([]floodPixel, len(padded.V))}
	for i, level := range padded.V {
		size := float32(math.Sqrt(float64(gx.V[i]*gx.V[i] + gy.V[i]*gy.V[i])))
		f.samples[i] = floodPixel{max(level, 0), gx.V[i], gy.V[i], size}
	}
	f.window = make([]simd.WindowPixel, f.side*f.side)
	f.onEdge = make([]bool, len(f.window))
	f.next = make([]int32, len(f.window))
	for k := range f.window {
		x, y := k%f.side, k/f.side
		dx, dy := float64(reach-x), float64(reach-y)
		d := math.Hypot(dx, dy)
		f.window[k] = simd.WindowPixel{
			Weight:  float32(math.Exp(-d * d / (2 * sigma * sigma))),
			TowardX: float32(dx / max(d, 1)),
			TowardY: float32(dy / max(d, 1)),
			Offset:  int32(y*f.width + x),
		}
		f.onEdge[k] = x == 0 || y == 0 || x == f.side-1 || y == f.side-1
	}
	return f
}

// run floods from a seed and returns one contour per threshold, smallest first. A
// contour's margin is the pixels just outside it. The next run reuses the result.
func (f *flood) run(x, y int) []contour {
	const endOfList = -1
	samples := f.samples[y*f.width+x:]
	window, next := f.window, f.next
	clear(next)
	for level := range f.waiting {
		f.waiting[level] = endOfList
	}
	seed := int32(len(window) / 2)
	order, contours := f.order[:0], f.contours[:0]
	scale := floodScale(samples[window[seed].Offset].level)
	next[seed], f.waiting[floodLevels] = endOfList, seed
	radial, total := 0.0, float64(samples[window[seed].Offset].size)
	steps := [...]int32{-1, 1, -int32(f.side), int32(f.side)}
flooding:
	for level := floodLevels; level >= 0; level-- {
		if f.waiting[level] == endOfList {
			continue
		}
		for k := f.waiting[level]; k != endOfList; k = f.waiting[level] {
			w := &window[k]
			if f.onEdge[k] {
				break flooding
			}
			s := &samples[w.Offset]
			f.waiting[level], order = next[k], append(order, k)
			radial, total = radial-float64(s.gx*w.TowardX+s.gy*w.TowardY), total-float64(s.size)
			for _, step := range steps {
				if j := k + step; next[j] == 0 {
					w := &window[j]
					s := &samples[w.Offset]
					radial, total = radial+float64(s.gx*w.TowardX+s.gy*w.TowardY), total+float64(s.size)
					product := s.level * w.Weight * scale
					at := level
					if product < float32(level) {
						at = int(product)
					}
					next[j], f.waiting[at] = f.waiting[at], j
				}
			}
		}
		contours = append(contours, contour{len(order), gradientIndex(radial, total, scale)})
	}
	f.order, f.contours = order, contours
	return contours
}

// gradientIndex divides a margin's inward gradient by its whole gradient. scale
// turns grey levels into thresholds.
func gradientIndex(radial, total float64, scale float32) float32 {
	if total*float64(scale) < 0.5 { // flat but for rounding
		return 0
	}
	return float32(radial / total)
}

// floodScale spreads the thresholds from zero to the seed's grey level.
func floodScale(seed float32) float32 { return floodLevels / max(seed, 1e-20) }

// roundest returns the contour of at least least pixels with the largest index.
// If none is that large it returns the largest, with an index of 0.
func roundest(contours []contour, least int) contour {
	best, found := contour{area: 1}, false
	for _, c := range contours {
		switch {
		case c.area < least:
			best.area = c.area
		case !found || c.rgi > best.rgi:
			best, found = c, true
		}
	}
	return best
}

// shape returns the first area pixels of the last run, whose seed was (x, y).
func (f *flood) shape(x, y, area int) shape {
	m := plane.NewMask(f.side, f.side)
	m.V[len(m.V)/2] = true
	for _, k := range f.order[:min(area, len(f.order))] {
		m.V[k] = true
	}
	return shape{m.Filled(), x - f.reach, y - f.reach}
}

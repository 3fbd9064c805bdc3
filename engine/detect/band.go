package detect

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// The band filter is the radial gradient index on a ring, in place of a contour.
// In each direction the ring slides to where the gradient points inward best, so
// that it follows oval and lobulated masses.
const (
	bandDirections = 24
	bandSlack      = 1.2 // the ring may shrink or swell by this factor
	// Detail finer or coarser than these multiples of the ring's radius is removed.
	bandFinest, bandCoarsest = 0.16, 2.5
	// bandNoise is the rise, over one radius, at which a gradient counts half. It
	// keeps the index from rewarding ripples, and one strong edge from ruling it.
	bandNoise = 0.025
)

// rings are the settings of the band filter that differ between versions.
type rings struct {
	radiiMM []float64
	insetMM float64 // the least distance of a candidate from the breast's edge
	most    int     // candidates per image
}

func (c search) rings() rings {
	if c.linear {
		return rings{[]float64{3.2, 4.4, 6, 8, 11.2, 15.2}, 2.9, 32}
	}
	return rings{[]float64{2.4, 3.2, 4.4, 6, 8, 11.2, 15.2}, 2, 36}
}

// evenContrast scales the flattened breast so that its details of a few millimetres
// have a typical size, which takes out what is left of the display's contrast.
func (s *scene) evenContrast(flat plane.Plane) {
	const insetMM, typical, mostGain = 4, 0.03, 3
	size := details(flat.Half(), s.coarse.mm).Quantiles(s.tissue(insetMM), 0.75)[0]
	gain := float32(typical / max(size, typical/mostGain))
	for i := range flat.V {
		flat.V[i] *= gain
	}
}

// details returns the size of what lies between 1 and 4 mm in scale.
func details(p plane.Plane, mm float64) plane.Plane {
	const finestMM, coarsestMM = 1, 4
	sizes := p.Blur(coarsestMM / mm)
	for i, level := range p.Blur(finestMM / mm).V {
		sizes.V[i] = float32(math.Abs(float64(level - sizes.V[i])))
	}
	return sizes
}

// flattened removes the fall in grey level toward the skin, where the breast
// thins, and continues the tissue smoothly beyond the breast.
func (s *scene) flattened() plane.Plane {
	const insetMM, thinningMM, fat = 2, 5, 0.85
	half, inner := s.grey.Half(), s.edge.Above(insetMM)
	onFilm := plane.MaskOf(half.W, half.H, func(i int) bool { return inner.V[i] || s.skin.V[i] <= insetMM })
	background := half.BlurWithin(onFilm, thinningMM/s.coarse.mm, 0)
	for i, level := range background.V {
		background.V[i] = min(level, fat)
	}
	background = background.Blur(2)
	for i, level := range background.V {
		half.V[i] -= level
	}
	near := half.BlurWithin(inner, 2, 0)
	flat, outside := background.Double(s.grey.W, s.grey.H), near.Double(s.grey.W, s.grey.H)
	for y := range flat.H {
		row, grey, fill := flat.Row(y), s.grey.Row(y), outside.Row(y)
		for x := range row {
			if row[x] = grey[x] - row[x]; !inner.V[y/2*inner.W+x/2] {
				row[x] = fill[x]
			}
		}
	}
	return flat
}

// bandIndex filters p at one radius, in pixels, within a mask. The index is the
// mean agreement over the ring's diameters, less its standard deviation: a ridge
// agrees across itself but not along.
func bandIndex(p plane.Plane, within plane.Mask, radius float64) plane.Plane {
	border := int(radius*bandSlack) + 1
	band := p.Blur(bandFinest * radius)
	for i, level := range p.Blur(bandCoarsest * radius).V {
		band.V[i] -= level
	}
	gx, gy := band.Sobel()
	for i, x := range gx.V {
		y := gy.V[i]
		scale := 1 / (float32(math.Sqrt(float64(x*x+y*y))) + float32(bandNoise/radius))
		if !within.V[i] {
			scale = 0
		}
		gx.V[i], gy.V[i] = x*scale, y*scale
	}
	gx, gy = gx.Pad(border), gy.Pad(border)
	vector := simd.Best()
	const diameters = bandDirections / 2
	var inward [diameters][2]float32
	var offsets [diameters][3]int
	for d := range diameters {
		sin, cos := math.Sincos(math.Pi * float64(d) / diameters)
		inward[d] = [2]float32{float32(-cos / 2), float32(-sin / 2)}
		for k, r := range [...]float64{radius / bandSlack, radius, radius * bandSlack} {
			offsets[d][k] = int(math.Round(r*sin))*gx.W + int(math.Round(r*cos))
		}
	}
	index, across, squares := plane.New(p.W, p.H), make([]float32, p.W), make([]float32, p.W)
	for y := range p.H {
		mask := within.V[y*p.W : (y+1)*p.W]
		left, right := slices.Index(mask, true), p.W
		if left < 0 {
			continue
		}
		for !mask[right-1] {
			right--
		}
		sums, start := index.Row(y)[left:right], (y+border)*gx.W+border+left
		across, squares := across[:len(sums)], squares[:len(sums)]
		clear(squares)
		for d, o := range offsets {
			vector.Diameter(across, gx.V, gy.V, start, o, inward[d])
			for x, v := range across {
				sums[x], squares[x] = sums[x]+v, squares[x]+v*v
			}
		}
		for x, sum := range sums {
			mean := sum / diameters
			sums[x] = mean - float32(math.Sqrt(math.Abs(float64(squares[x]/diameters-mean*mean))))
		}
	}
	return index
}

// A peak is a candidate's place, in the pixels of the scene.
type peak struct {
	x, y, radius float64
	score        float64
}

// bandFilter returns the best index on the coarse grid over the radii from leastMM
// up, the radius that gives it, and the index at each radius. Radii unusual for a mass lose a little.
func (s *scene) bandFilter(flat plane.Plane, settings rings, leastMM float64) (
	index, radius plane.Plane, each []plane.Plane,
) {
	const usualMM = 7
	half, within := flat.Half(), s.edge.Above(settings.insetMM)
	index, radius = plane.New(half.W, half.H), plane.New(half.W, half.H)
	for k, r := range settings.radiiMM {
		if each = append(each, bandIndex(half, within, r/s.coarse.mm)); r < leastMM {
			continue
		}
		unusual := float32(0.04 * math.Pow(math.Log(r/usualMM), 2))
		for i, v := range each[k].V {
			if v -= unusual; within.V[i] && v > index.V[i] {
				index.V[i], radius.V[i] = v, float32(r)
			}
		}
	}
	return index, radius, each
}

// bandPeaks returns the highest local maxima. Of two that are close, only
// the higher stays, though a small one may lie within a much larger one.
func (s *scene) bandPeaks(index, radius plane.Plane, threshold float64, most int) []peak {
	const apartMM = 5
	var all, kept []peak
	for i, v := range index.V {
		x, y := i%index.W, i/index.W
		top := float64(v) > threshold
		for k := 0; k < 9 && top; k++ {
			top = v >= index.At(x+k%3-1, y+k/3-1)
		}
		if top {
			all = append(all, peak{2*float64(x) + 0.5, 2*float64(y) + 0.5, float64(radius.V[i]) / s.mm, float64(v)})
		}
	}
	slices.SortStableFunc(all, byScore)
	for _, p := range all {
		near := func(q peak) bool {
			small, large := min(p.radius, q.radius), max(p.radius, q.radius)
			return math.Hypot(p.x-q.x, p.y-q.y) < max(min(large, 1.5*small), apartMM/s.mm)
		}
		if len(kept) < most && !slices.ContainsFunc(kept, near) {
			kept = append(kept, p)
		}
	}
	return kept
}

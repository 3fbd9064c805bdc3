package detect

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// The band filter is the radial gradient index on a ring, in place of a contour.
// In each direction the ring slides to where the gradient points inward best, so
// that it follows oval and lobulated masses. The package comment says how its constants were chosen.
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
	const (
		typicalDetail = 0.03 // the upper quartile on a typical film
		mostGain      = 3    // so that the noise of a featureless image is not made into detail
	)
	size := details(flat.Half(), s.coarse.mm).Quantiles(s.tissue(), 0.75)[0]
	flat.Scale(float32(typicalDetail / max(size, typicalDetail/mostGain)))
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
	const (
		insetMM    = 2    // the rim, which is replaced
		thinningMM = 5    // the scale over which the breast thins
		fat        = 0.85 // the level of fat of full thickness; nothing denser is background
		smoothing  = 2    // coarse pixels
	)
	half, inner := s.grey.Half(), s.edge.Above(insetMM)
	onFilm := plane.MaskOf(half.W, half.H, func(i int) bool { return inner.V[i] || s.skin.V[i] <= insetMM })
	background := half.BlurWithin(onFilm, thinningMM/s.coarse.mm, 0)
	for i, level := range background.V {
		background.V[i] = min(level, fat)
	}
	background = background.Blur(smoothing)
	half.Subtract(background)
	flat := half.BlurWithin(inner, smoothing, 0).Double(s.grey.W, s.grey.H)
	background = background.Double(s.grey.W, s.grey.H)
	for _, run := range inner.Runs() {
		for y := 2 * run.Y; y < 2*run.Y+2; y++ {
			row := flat.Row(y)
			grey, under := s.grey.Row(y), background.Row(y)
			for x := 2 * run.Left; x < 2*run.Right; x++ {
				row[x] = grey[x] - under[x]
			}
		}
	}
	return flat
}

// A ringFilter works out the index at one radius after another, within a mask.
type ringFilter struct {
	image  plane.Plane
	runs   []plane.Run // of the mask, which must not touch the image's edge
	border int
	gx, gy plane.Plane // the gradient's directions in the mask and 0 elsewhere, with a border for the largest ring
}

func newRingFilter(image plane.Plane, within plane.Mask, largestRadius float64) ringFilter {
	border := int(largestRadius*bandSlack) + 1
	gx := plane.New(image.W+2*border, image.H+2*border)
	return ringFilter{image: image, runs: within.Runs(), border: border, gx: gx, gy: gx.Clone()}
}

// start returns where a run begins in gx and gy.
func (f ringFilter) start(run plane.Run) int { return (run.Y+f.border)*f.gx.W + run.Left + f.border }

// findDirections fills gx and gy from the image, band-passed for a radius.
func (f ringFilter) findDirections(radius float64) {
	band := f.image.Blur(bandFinest * radius)
	band.Subtract(f.image.Blur(bandCoarsest * radius))
	// These are the six pixels of each Sobel operator, from its upper left corner.
	w := int32(band.W)
	across := []int32{0, 2, w, w + 2, 2 * w, 2*w + 2}
	down := []int32{0, 2 * w, 1, 2*w + 1, 2, 2*w + 2}
	weights := []float32{-0.125, 0.125, -0.25, 0.25, -0.125, 0.125}
	vector, sizes := simd.Best(), make([]float32, band.W)
	for _, run := range f.runs {
		start, length := f.start(run), run.Right-run.Left
		gx, gy := f.gx.V[start:][:length], f.gy.V[start:][:length]
		corner := band.V[(run.Y-1)*band.W+run.Left-1:]
		vector.Taps(gx, corner, across, weights)
		vector.Taps(gy, corner, down, weights)
		vector.Normalize(gx, gy, sizes, float32(bandNoise/radius))
	}
}

// index filters at one radius, in pixels. The index is the mean agreement over the ring's
// diameters, less its standard deviation, because a ridge agrees across itself but not along.
func (f ringFilter) index(radius float64) plane.Plane {
	f.findDirections(radius)
	diameters := make([]simd.Diameter, bandDirections/2)
	for d := range diameters {
		sin, cos := math.Sincos(2 * math.Pi * float64(d) / bandDirections)
		diameters[d].Inward = [2]float32{float32(-cos / 2), float32(-sin / 2)} // each end counts half
		for k, r := range [...]float64{radius / bandSlack, radius, radius * bandSlack} {
			diameters[d].Offsets[k] = int(math.Round(r*sin))*f.gx.W + int(math.Round(r*cos))
		}
	}
	index, vector := plane.New(f.image.W, f.image.H), simd.Best()
	for k := 0; k < len(f.runs); k++ {
		span := f.runs[k] // from a row's first run to its last, gaps included
		for ; k+1 < len(f.runs) && f.runs[k+1].Y == span.Y; k++ {
			span.Right = f.runs[k+1].Right
		}
		vector.Ring(index.Row(span.Y)[span.Left:span.Right], f.gx.V, f.gy.V, f.start(span), diameters)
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
	const usualMM, penalty = 7, 0.04 // a radius of 2.4 mm loses 0.05
	half := flat.Half()
	filter := newRingFilter(half, s.edge.Above(settings.insetMM), slices.Max(settings.radiiMM)/s.coarse.mm)
	index, radius = plane.New(half.W, half.H), plane.New(half.W, half.H)
	for k, r := range settings.radiiMM {
		each = append(each, filter.index(r/s.coarse.mm))
		if r < leastMM {
			continue
		}
		unusual := float32(penalty * math.Pow(math.Log(r/usualMM), 2))
		for _, run := range filter.runs {
			best, bestRadius := index.Row(run.Y)[run.Left:run.Right], radius.Row(run.Y)[run.Left:run.Right]
			for x, v := range each[k].Row(run.Y)[run.Left:run.Right] {
				if v-unusual > best[x] {
					best[x], bestRadius[x] = v-unusual, float32(r)
				}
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
		if float64(v) <= threshold {
			continue
		}
		if x, y := i%index.W, i/index.W; isLocalMaximum(index, x, y) {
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

func isLocalMaximum(p plane.Plane, x, y int) bool {
	centre := p.At(x, y)
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if p.At(x+dx, y+dy) > centre {
				return false
			}
		}
	}
	return true
}

package detect

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A muscleEdge is the curve that cuts the pectoral muscle off the upper corner.
// It starts width pixels from the chest wall in the breast's top row, meets the
// wall height rows lower, and bows outward by bow pixels half way.
type muscleEdge struct{ width, height, bow float64 }

// at returns the edge's distance from the chest wall, and its slope, y rows down.
func (e muscleEdge) at(y float64) (d, slope float64) {
	t := y / e.height
	return e.width*(1-t) + 4*e.bow*t*(1-t), (4*e.bow*(1-2*t) - e.width) / e.height
}

// findMuscle looks for the long, nearly straight edge across the upper corner
// that is brighter on the corner's side. p is in units of the tissue's level.
func findMuscle(p plane.Plane, a anatomy, mm float64) (edge muscleEdge, found bool) {
	const (
		weakSlope    = 0.008 // per millimetre; an edge's evidence levels off above it
		insetMM      = 3     // the film's own edges are no evidence
		leastLevel   = 0.6   // muscle is never darker
		leastSupport = 0.32  // with less, no muscle is found
	)
	bounds := a.breast.Bounds()
	gx, gy := p.Blur(1 / mm).Sobel()
	simd.Best().Normalize(gx.V, gy.V, make([]float32, len(gx.V)), float32(weakSlope*mm))
	for i, inner := range a.breast.Erode(insetMM / mm).V {
		if !inner || p.V[i] <= leastLevel {
			gx.V[i], gy.V[i] = 0, 0
		}
	}
	if !a.chestLeft {
		gx.Scale(-1)
	}
	// support is the mean agreement of the gradient with the edge's normal. The merit also favours long edges.
	// Both are 0 for a shape that no muscle has.
	support := func(e muscleEdge, step int) (mean, merit float64) {
		if e.width < 8/mm || e.height < 25/mm || e.height < 0.8*e.width || math.Abs(e.bow) > 0.2*e.width {
			return 0, 0
		}
		sum, n := 0.0, 0.0
		for y := int(insetMM / mm); y < min(int(e.height), bounds.Dy()); y += step {
			d, slope := e.at(float64(y))
			if d*mm < insetMM {
				break
			}
			pixel := gx.Index(a.fromChest(int(d+0.5)), bounds.Min.Y+y)
			inward := max(slope*float64(gy.V[pixel])-float64(gx.V[pixel]), 0)
			sum += inward * inward / (1 + slope*slope)
			n++
		}
		mean = sum / max(n, 1)
		return mean, mean * math.Sqrt(math.Sqrt(n*float64(step)))
	}
	best := 0.0
	try := func(e muscleEdge, step int) {
		if _, merit := support(e, step); merit > best {
			best, edge = merit, e
		}
	}
	// First try straight edges on a grid, at every third row.
	for width := 8 / mm; width < min(90/mm, float64(bounds.Dx())); width += 2 / mm {
		for height := 25 / mm; height < 0.9*float64(bounds.Dy()); height *= 1.05 {
			try(muscleEdge{width, height, 0}, 3)
		}
	}
	// Then move the best one to the best of its 27 neighbours, by ever smaller steps.
	best = 0
	for _, size := range []float64{2 / mm, 2 / mm, 1 / mm, 1 / mm, 0.5 / mm} {
		from := edge
		for k := range 27 {
			try(muscleEdge{
				width:  from.width + size*float64(k%3-1),
				height: from.height + 3*size*float64(k/3%3-1),
				bow:    from.bow + size*float64(k/9-1),
			}, 1)
		}
	}
	mean, _ := support(edge, 1)
	return edge, mean > leastSupport
}

// distances returns each pixel's distance from the edge, negative in the muscle.
func (e muscleEdge) distances(a anatomy) plane.Plane {
	out, top := plane.New(a.breast.W, a.breast.H), a.breast.Bounds().Min.Y
	for y := range out.H {
		down := min(max(float64(y-top), 0), e.height)
		d, slope := e.at(down)
		d += slope * (float64(y-top) - down)
		across := 1 / math.Hypot(1, slope)
		for x := range out.W {
			fromChest := x - a.film.Min.X
			if !a.chestLeft {
				fromChest = a.film.Max.X - 1 - x
			}
			out.V[y*out.W+x] = float32((float64(fromChest) - d) * across)
		}
	}
	return out
}

package detect

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// The paper gives the pixel size and the threshold. The rest is ours.
const (
	paperPixelMM   = 0.5
	paperThreshold = 0.74
	paperSigmaMM   = 6.25 // of the constraint
	paperReachMM   = 16
	paperLeastMM   = 4 // the radius of the smallest contour that the filter counts
	paperGrainMM   = 0.8
	paperStride    = 3 // pixels between the filter's seeds
	paperInsetMM   = 2.4
)

func discArea(radius float64) int { return int(math.Pi * radius * radius) }

func (s *scene) newFlood() *flood {
	return newFlood(s.grey.Blur(paperGrainMM/s.mm), paperSigmaMM/s.mm, int(paperReachMM/s.mm))
}

// rgiFilter floods from every third pixel of the breast, and keeps each seed's
// largest index. It returns them with their grid.
func (s *scene) rgiFilter(ctx context.Context, f *flood) (plane.Plane, grid, error) {
	index, least := plane.New(s.grey.W/paperStride, s.grey.H/paperStride), discArea(paperLeastMM/s.mm)
	run := f.runEach
	if simd.Best() != simd.Plain {
		run = newFloods(f).run
	}
	for j := range index.H {
		inside := func(i int) bool { return s.edge.At((i*paperStride+1)/2, (j*paperStride+1)/2) > paperInsetMM }
		for i := 0; i < index.W; i++ {
			if !inside(i) {
				continue
			}
			for lane, best := range run(i, j, least) {
				if i+lane < index.W && inside(i+lane) {
					index.V[j*index.W+i+lane] = best
				}
			}
			i += simd.Lanes - 1
		}
		if err := ctx.Err(); err != nil {
			return plane.Plane{}, grid{}, err
		}
	}
	return index, s.coarser(paperStride), nil
}

// regionPeaks thresholds a map, and returns the centre of mass and the highest
// value of each region that is large enough.
func (s *scene) regionPeaks(index plane.Plane, g grid, threshold, leastMM2 float64) []peak {
	var peaks []peak
	for _, region := range index.Above(threshold).Regions() {
		var x, y, score float64
		for _, i := range region {
			x += float64(int(i) % index.W)
			y += float64(int(i) / index.W)
			score = max(score, float64(index.V[i]))
		}
		if n := float64(len(region)); n*g.mm*g.mm >= leastMM2 {
			x, y = s.fromFilm(g.toFilm(x/n, y/n))
			peaks = append(peaks, peak{x: x, y: y, score: score})
		}
	}
	return peaks
}

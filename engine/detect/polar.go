package detect

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A polar view samples a candidate along rays, out to 2.5 times its ring.
const (
	rays         = 48
	stepsPerRing = 16
	raySteps     = 40
)

type polar struct {
	peak
	step     float64 // in pixels
	sin, cos [rays]float64
	level    [rays][raySteps]float64
	edge     [rays]int // the step at which each ray leaves the mass
}

// newPolar samples p, which must be smooth at the scale of a step, and finds the edge.
func newPolar(p plane.Plane, at peak) *polar {
	v := &polar{peak: at, step: at.radius / stepsPerRing}
	for a := range rays {
		v.sin[a], v.cos[a] = math.Sincos(2 * math.Pi * float64(a) / rays)
		for k := range raySteps {
			v.level[a][k] = p.Sample(v.point(a, float64(k)))
		}
	}
	v.traceEdge()
	return v
}

func (v *polar) point(ray int, steps float64) (x, y float64) {
	return v.x + steps*v.step*v.cos[ray], v.y + steps*v.step*v.sin[ray]
}

// fall is the drop in level across step k of a ray, over a quarter of the ring's radius.
func (v *polar) fall(ray, k int) float64 { return v.level[ray][k-2] - v.level[ray][k+2] }

// traceEdge finds the closed path of steepest falls by dynamic programming (after
// Timp and Karssemeijer, 2004). It goes round twice and keeps the middle turn, so
// that the ends meet.
func (v *polar) traceEdge() {
	const (
		first, last = stepsPerRing / 2, stepsPerRing * 7 / 4
		stiffness   = 0.15 // the cost of moving one step, against a typical fall
		mostGain    = 3    // typical falls; so one strong edge cannot draw the whole outline
	)
	typical := 1e-9
	for a := range rays {
		typical += math.Abs(v.fall(a, stepsPerRing)) / rays
	}
	var gain [rays][last + 1]float64
	for a := range rays {
		for k := first; k <= last; k++ {
			fall := v.fall(a, k) / typical
			gain[a][k] = fall / (1 + math.Abs(fall)/mostGain)
		}
	}
	// merit[t][k] is that of the best path over t rays which ends at step k.
	var merit [2*rays + 1][last + 3]float64
	for t := range 2 * rays {
		before, gains := &merit[t], &gain[t%rays]
		before[first-2], before[first-1] = math.Inf(-1), math.Inf(-1)
		before[last+1], before[last+2] = math.Inf(-1), math.Inf(-1)
		for k := first; k <= last; k++ {
			oneStep := max(before[k-1], before[k+1]) - stiffness
			twoSteps := max(before[k-2], before[k+2]) - 4*stiffness
			merit[t+1][k] = max(before[k], oneStep, twoSteps) + gains[k]
		}
	}
	ends := merit[2*rays][first : last+1]
	k := first + max(slices.Index(ends, slices.Max(ends)), 0)
	for t := 2*rays - 1; t >= rays/2; t-- {
		v.edge[t%rays] = k
		here, best := k, math.Inf(-1)
		for j := here - 2; j <= here+2; j++ {
			if m := merit[t][j] - stiffness*float64((j-here)*(j-here)); m > best {
				best, k = m, j
			}
		}
	}
}

// outline returns the edge, a little smoothed, in the scene's pixels.
func (v *polar) outline() []mammogram.Point {
	points := make([]mammogram.Point, rays)
	for a := range points {
		steps := float64(v.edge[(a+rays-1)%rays]+2*v.edge[a]+v.edge[(a+1)%rays]) / 4
		points[a].X, points[a].Y = v.point(a, steps)
	}
	return points
}

// mean averages a ray between two multiples of its edge's distance.
func (v *polar) mean(ray int, from, to float64) float64 {
	low := min(int(from*float64(v.edge[ray])+0.5), raySteps-1)
	high := min(int(to*float64(v.edge[ray])+0.5), raySteps-1)
	sum := 0.0
	for _, level := range v.level[ray][low : high+1] {
		sum += level
	}
	return sum / float64(high-low+1)
}

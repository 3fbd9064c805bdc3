package detect

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A lineMap gives each pixel the direction across its bright line, as a unit
// vector at twice the angle, and the line's strength.
type lineMap struct{ x, y, strength plane.Plane }

// findLines takes directions from the second derivatives at one scale. It first
// removes what is broad, or the curvature of any dome would pass for spicules.
func findLines(p plane.Plane, sigma float64) lineMap {
	fine := p.Blur(3 * sigma)
	for i, level := range p.V {
		fine.V[i] = level - fine.V[i]
	}
	bell, slope, curve := plane.Gaussian(sigma, 0), plane.Gaussian(sigma, 1), plane.Gaussian(sigma, 2)
	xx, yy, xy := fine.Filter(curve, bell), fine.Filter(bell, curve), fine.Filter(slope, slope)
	for i := range xx.V {
		x, y := yy.V[i]-xx.V[i], -2*xy.V[i]
		size := float32(math.Sqrt(float64(x*x+y*y))) + 1e-6
		xx.V[i], yy.V[i], xy.V[i] = x/size, y/size, size
	}
	return lineMap{xx, yy, xy}
}

// spiculation is the best convergence of lines on the candidate's centre or on
// one of six points near it.
func (v *survey) spiculation(p *polar, radius float64) float64 {
	best := v.convergence(p.x, p.y, radius)
	for a := 0; a < rays; a += rays / 6 {
		x, y := p.point(a, 0.35*radius/p.step)
		best = max(best, v.convergence(x, y, radius))
	}
	return best
}

// convergence measures how far the lines around a point aim at it (after
// Karssemeijer and te Brake, 1996): the mean excess over chance in twelve sectors,
// divided by its spread. Parallel fibres favour two sectors only, and score low.
func (v *survey) convergence(x, y, radius float64) float64 {
	const sectors, reachMM, step = 12, 12, 1.5
	const chance = 35.0 / 128 // the mean of cos⁸
	t := tables()
	thinX, thinY := v.lines[0].x.V, v.lines[0].y.V
	thickX, thickY := v.lines[1].x.V, v.lines[1].y.V
	width, height := v.smooth.W, v.smooth.H
	reach := radius + reachMM/v.mm
	var sum, count [sectors]float32
	for a := range angleBins {
		sin, cos, sector := t.sin[a], t.cos[a], a*sectors/angleBins
		cos2, sin2 := float32(t.cos[2*a%angleBins]), float32(t.sin[2*a%angleBins])
		var total, points float32
		for r := 0.6 * radius; r < reach; r += step {
			i, j := int(x+r*cos+0.5), int(y+r*sin+0.5)
			if uint(i) >= uint(width) || uint(j) >= uint(height) || v.edge.V[j>>1*v.edge.W+i>>1] < 3 {
				break
			}
			k := j*width + i
			first, second := (1-thinX[k]*cos2-thinY[k]*sin2)/2, (1-thickX[k]*cos2-thickY[k]*sin2)/2
			first, second = first*first, second*second
			total, points = total+(first*first+second*second), points+2
		}
		sum[sector] += total - chance*points
		count[sector] += points
	}
	var excess tally
	for k := range sum {
		excess.add(float64(sum[k] / (count[k] + 30)))
	}
	return excess.mean() / (excess.sd() + 0.03)
}

package detect

import (
	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A lineMap gives each pixel the direction across its bright line, as a unit
// vector at twice the angle, and the line's strength.
type lineMap struct{ x, y, strength plane.Plane }

// findLines takes directions from the second derivatives at one scale. It first
// removes what is broad, or the curvature of any dome would pass for spicules.
func findLines(p plane.Plane, sigma float64) lineMap {
	const leastStrength = 1e-6 // keeps a flat place from dividing by zero
	fine := p.Blur(3 * sigma)
	for i, level := range p.V {
		fine.V[i] = level - fine.V[i]
	}
	bell := plane.Gaussian(sigma, 0)
	slope := plane.Gaussian(sigma, 1)
	curve := plane.Gaussian(sigma, 2)
	// The Hessian's axis of least curvature, at twice its angle, is (Iyy - Ixx, -2 Ixy).
	x := fine.Filter(bell, curve)
	x.Subtract(fine.Filter(curve, bell))
	scaled := make([]float32, len(slope))
	for k, weight := range slope {
		scaled[k] = -2 * weight
	}
	y := fine.Filter(scaled, slope)
	strength := fine // whose levels are no longer needed
	simd.Best().Normalize(x.V, y.V, strength.V, leastStrength)
	return lineMap{x, y, strength}
}

// spiculation is the best convergence of lines on the candidate's centre or on
// one of six points near it.
func (v *survey) spiculation(p *polar, radius float64) float64 {
	const offCentre = 0.35 // of the radius
	best := v.convergence(p.x, p.y, radius)
	for a := 0; a < rays; a += rays / 6 {
		x, y := p.point(a, offCentre*radius/p.step)
		best = max(best, v.convergence(x, y, radius))
	}
	return best
}

// convergence measures how far the lines around a point aim at it (after
// Karssemeijer and te Brake, 1996): the mean excess over chance in twelve sectors,
// divided by its spread. Parallel fibres favour two sectors only, and score low.
func (v *survey) convergence(x, y, radius float64) float64 {
	const (
		sectors = 12
		reachMM = 12         // beyond the candidate's edge
		chance  = 35.0 / 128 // the mean of cos⁸
		// These two shrink the evidence of short sectors, and keep the ratio finite.
		priorCount, leastSpread = 30, 0.03
	)
	var sum, count [sectors]float32
	for a := range angleBins {
		total, lines := v.alignment(x, y, a, 0.6*radius, radius+reachMM/v.mm)
		sector := a * sectors / angleBins
		sum[sector] += total - chance*float32(lines)
		count[sector] += float32(lines)
	}
	var excess tally
	for k := range sum {
		excess.add(float64(sum[k] / (count[k] + priorCount)))
	}
	return excess.mean() / (excess.sd() + leastSpread)
}

// alignment adds up cos⁸ of the angle between a ray and the thin and thick lines that it crosses, between two
// distances from its origin. It stops near the breast's edge, and also returns how many lines it counted.
func (v *survey) alignment(x, y float64, angleBin int, from, to float64) (total float32, lines int) {
	const step, insetMM = 1.5, 3
	t := tables()
	sin, cos := t.sin[angleBin], t.cos[angleBin]
	cos2, sin2 := float32(t.cos[2*angleBin%angleBins]), float32(t.sin[2*angleBin%angleBins])
	thinX := v.lines[0].x.V
	thinY := v.lines[0].y.V[:len(thinX)]
	thickX, thickY := v.lines[1].x.V[:len(thinX)], v.lines[1].y.V[:len(thinX)]
	width, height := v.smooth.W, v.smooth.H
	edge, edgeWidth := v.edge.V, v.edge.W
	x, y = x+0.5, y+0.5
	for r := from; r < to; r += step {
		i, j := int(x+r*cos), int(y+r*sin)
		if uint(i) >= uint(width) || uint(j) >= uint(height) || edge[j>>1*edgeWidth+i>>1] < insetMM {
			break
		}
		// Each is twice the squared cosine of the angle.
		k := j*width + i
		thin := 1 - thinX[k]*cos2 - thinY[k]*sin2
		thick := 1 - thickX[k]*cos2 - thickY[k]*sin2
		thin, thick = thin*thin, thick*thick
		total += thin*thin + thick*thick
		lines += 2
	}
	return total / 16, lines
}

package detect

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// bandFeatures names what describe returns. They are ours, not the paper's.
func bandFeatures() []string {
	return []string{
		"band_index", "edge_agreement", "log_radius", "size_oddity",
		"log_contrast", "weakest_side", "weakest_axis", "peak_density",
		"conspicuity", "smoothness", "spiculation", "near_skin", "near_film_edge",
	}
}

// A survey holds the maps from which the band method's candidates are measured.
type survey struct {
	*scene
	smooth    plane.Plane // flattened, without the film's grain
	gx, gy    plane.Plane // its gradient
	half      plane.Plane // the same on the coarse grid
	lines     [2]lineMap  // thin and thick
	clutter   plane.Plane // the size of details of a few millimetres, on the coarse grid
	roughness float64     // its upper quartile over the breast
	dense     float64     // the level that a twentieth of the breast exceeds
}

func newSurvey(s *scene, flat plane.Plane) *survey {
	const (
		grainMM         = 0.5       // the blur that removes a film's grain
		thinMM, thickMM = 0.45, 0.9 // the scales of spicules, and of ducts and ligaments
	)
	v := &survey{scene: s, smooth: flat.Blur(grainMM / s.mm)}
	v.gx, v.gy = v.smooth.Sobel()
	v.lines = [...]lineMap{findLines(flat, thinMM/s.mm), findLines(flat, thickMM/s.mm)}
	v.half = v.smooth.Half()
	tissue := s.tissue()
	v.clutter = details(v.half, s.coarse.mm)
	v.dense = v.half.Quantiles(tissue, 0.95)[0]
	v.roughness = v.clutter.Quantiles(tissue, 0.75)[0] + 1e-4
	return v
}

// coarseAt samples a plane of the coarse grid at a position on the fine one.
func coarseAt(p plane.Plane, x, y float64) float64 { return p.Sample(x/2-0.25, y/2-0.25) }

// compress is linear for faint differences in grey level and logarithmic for strong ones.
func compress(difference float64) float64 { return math.Asinh(difference / 0.02) }

func average(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func (v *survey) describe(p *polar) []float64 {
	const (
		typicalRadiusMM = 6     // of a mass
		nearMM          = 8     // the distance at which closeness to an edge falls to 1/e
		faintest        = 0.005 // keeps the contrast's logarithm finite
	)
	var steps, inside, agreement, fine, clutter tally
	drops, axes := make([]float64, rays), make([]float64, rays/2)
	clutter.add(v.roughness)
	for a := range rays {
		edge := float64(p.edge[a])
		steps.add(edge)
		inside.add(p.mean(a, 0.2, 0.8))
		drops[a] = p.mean(a, 0.4, 0.8) - p.mean(a, 1.15, 1.5)
		axes[a%len(axes)] += drops[a] / 2
		gx, gy := v.gx.Sample(p.point(a, edge)), v.gy.Sample(p.point(a, edge))
		agreement.add(-(gx*p.cos[a] + gy*p.sin[a]) / (math.Hypot(gx, gy) + 1e-3))
		for k := range 3 {
			fine.add(v.lines[0].strength.Sample(p.point(a, (0.3+0.2*float64(k))*edge)))
			if x, y := p.point(a, edge+4*float64(k+1)/v.mm/p.step); coarseAt(v.edge, x, y) > 3 {
				clutter.add(coarseAt(v.clutter, x, y))
			}
		}
	}
	slices.Sort(drops)
	slices.Sort(axes)
	radius, contrast := steps.mean()*p.step, max(average(drops), 0)+faintest
	nearSkin := math.Exp(-coarseAt(v.skin, p.x, p.y) / nearMM)
	return []float64{ // in the order of bandFeatures
		p.score,
		agreement.mean(),
		math.Log(radius * v.mm),
		math.Pow(math.Log(radius*v.mm/typicalRadiusMM), 2),
		math.Log(contrast),
		compress(average(drops[:rays/4])),
		compress(average(axes[:rays/8])),
		compress(inside.mean() - v.dense),
		math.Log(contrast / (clutter.mean() + 1e-4)),
		math.Log(contrast / (fine.mean() + 1e-4)),
		v.spiculation(p, radius),
		nearSkin,
		math.Exp(-coarseAt(v.edge, p.x, p.y)/nearMM) - nearSkin,
	}
}

package roc

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// chance fits the diagonal.
func (t categories) chance() *fit {
	totals := t.totals()
	f := &fit{
		model:     model{a: 0, b: 1},
		converged: true,
		limit:     polyline{[]float64{0, 1}, []float64{0, 1}},
		remark:    "No such curve fits better than the chance line.",
	}
	for _, counts := range t {
		rows := counts[0] + counts[1]
		f.logL += rows * math.Log(rows/(totals[0]+totals[1]))
	}
	return f
}

// degenerate returns the limit that fits the data exactly, if the likelihood has no finite maximum.
func (t categories) degenerate(proper bool) *fit {
	if len(t) == 1 {
		return t.chance()
	}
	if len(t) > 5 { // a horizontal step has at most: up, up and across, across, across and up, up
		return nil
	}
	line := t.line()
	tpf, horizontal := line.step()
	fpf, vertical := polyline{line.y, line.x}.step()
	f := &fit{converged: true}
	switch {
	case horizontal && tpf == 1 || vertical && fpf == 0:
		f.model = model{a: math.Inf(1), b: math.NaN()}
		f.limit = polyline{[]float64{0, 0, 1}, []float64{0, 1, 1}}
		f.remark = "The data are degenerate: every operating point lies on the left or top edge, " +
			"and the fit is its limit, the perfect curve."
	case proper || len(t) == 2 && tpf > 0 && fpf < 1:
		return nil
	case horizontal:
		f.model = model{a: dist.NormalQuantile(tpf)}
		f.limit = polyline{[]float64{0, 0, 1, 1}, []float64{0, tpf, tpf, 1}}
		f.remark = "The data are degenerate: the likelihood is greatest in the limit b = 0, a horizontal line."
	case vertical:
		f.model = model{a: math.Copysign(math.Inf(1), 0.5-fpf), b: math.Inf(1)}
		f.limit = polyline{[]float64{0, fpf, fpf, 1}, []float64{0, 0, 1, 1}}
		f.remark = "The data are degenerate: the likelihood is greatest as b grows without limit, a vertical line."
	default:
		return nil
	}
	totals := t.totals()
	for _, counts := range t {
		for class, n := range counts {
			if n > 0 {
				f.logL += n * math.Log(n/totals[class])
			}
		}
	}
	return f
}

// step reports whether one horizontal line and the two sides hold every point, and at what height.
func (p polyline) step() (tpf float64, ok bool) {
	first := slices.IndexFunc(p.x, func(x float64) bool { return x > 0 })
	last := slices.Index(p.x, 1) - 1
	switch {
	case first <= last:
		return p.y[first], p.y[first] == p.y[last]
	case p.y[first] == 1:
		return 1, true
	case p.y[last] == 0:
		return 0, true
	}
	return (p.y[first] + p.y[last]) / 2, true
}

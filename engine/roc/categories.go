package roc

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// add appends a category, joining it to the last if both hold only one and the
// same class. Such truth-state runs lose nothing of the curve or of the
// likelihood's peak (Metz, Herman and Shen, Statistics in Medicine 17:1033, 1998).
func (t categories) add(counts [2]float64) categories {
	if last := len(t) - 1; last >= 0 && (counts[0]+t[last][0] == 0 || counts[1]+t[last][1] == 0 || counts == [2]float64{}) {
		t[last] = [2]float64{t[last][0] + counts[0], t[last][1] + counts[1]}
		return t
	}
	if counts == [2]float64{} {
		return t
	}
	return append(t, counts)
}

// runs returns the curve's truth-state runs, and the run that ends at or holds each point.
func (c *Curve) runs() (t categories, runOf []int32) {
	runOf = make([]int32, len(c.FPF))
	t = make(categories, 0, min(len(c.FPF), 2*min(c.Negatives, c.Positives)+1))
	n, m := float64(c.Negatives), float64(c.Positives)
	var before [2]float64
	for k := 1; k < len(c.FPF); k++ {
		rows := [2]float64{math.Floor(c.FPF[k]*n + 0.5), math.Floor(c.TPF[k]*m + 0.5)}
		t = t.add([2]float64{rows[0] - before[0], rows[1] - before[1]})
		before, runOf[k] = rows, int32(max(len(t)-1, 0))
	}
	return t, runOf
}

// line returns the empirical curve of the categories.
func (t categories) line() polyline {
	x, y, totals := make([]float64, len(t)+1), make([]float64, len(t)+1), t.totals()
	var negatives, positives float64
	for k, counts := range t {
		negatives, positives = negatives+counts[0], positives+counts[1]
		x[k+1], y[k+1] = negatives/totals[0], positives/totals[1]
	}
	return polyline{x, y}
}

// groups assigns neighbouring categories to at most the given number of groups,
// which hold about equal shares of the curve's length.
func (t categories) groups(most int) []int {
	group, totals := make([]int, len(t)), t.totals()
	length, previous := 0.0, 0
	for k, counts := range t {
		step := (counts[0]/totals[0] + counts[1]/totals[1]) / 2
		slot := min(int((length+step/2)*float64(most)), most-1)
		if k > 0 {
			group[k] = group[k-1] + one(slot != previous || len(t) <= most)
		}
		length, previous = length+step, slot
	}
	return group
}

func (t categories) grouped(group []int) categories {
	merged := make(categories, group[len(t)-1]+1)
	for k, counts := range t {
		merged[group[k]][0] += counts[0]
		merged[group[k]][1] += counts[1]
	}
	return merged
}

func (t categories) coarse(most int) (runs categories) {
	for _, counts := range t.grouped(t.groups(most)) {
		runs = runs.add(counts)
	}
	return runs
}

// chance fits the diagonal.
func (t categories) chance() *fit {
	totals := t.totals()
	f := &fit{model: model{a: 0, b: 1}, converged: true, remark: "No such curve fits better than the chance line."}
	f.limit = polyline{[]float64{0, 1}, []float64{0, 1}}
	for _, counts := range t {
		rows := counts[0] + counts[1]
		f.logL += rows * math.Log(rows/(totals[0]+totals[1]))
	}
	return f
}

// degenerate returns the limit that fits the data exactly, if the likelihood has no peak short of it.
func (t categories) degenerate(proper bool) *fit {
	if len(t) == 1 {
		return t.chance()
	}
	if len(t) > 5 { // a level step has at most: up, up and across, across, across and up, up
		return nil
	}
	line := t.line()
	level, flat := line.step()
	place, upright := polyline{line.y, line.x}.step()
	f := &fit{converged: true}
	switch {
	case flat && level == 1 || upright && place == 0:
		f.model, f.limit = model{a: math.Inf(1), b: math.NaN()}, polyline{[]float64{0, 0, 1}, []float64{0, 1, 1}}
		f.remark = "The data are degenerate: every operating point lies on the left or top edge, and the fit is its limit, the perfect curve."
	case proper || len(t) == 2 && level > 0 && place < 1:
		return nil
	case flat:
		f.model, f.limit = model{a: dist.NormalQuantile(level)}, polyline{[]float64{0, 0, 1, 1}, []float64{0, level, level, 1}}
		f.remark = "The data are degenerate: the likelihood is greatest in the limit b = 0, a horizontal line."
	case upright:
		f.model = model{a: math.Copysign(math.Inf(1), 0.5-place), b: math.Inf(1)}
		f.limit = polyline{[]float64{0, place, place, 1}, []float64{0, 0, 1, 1}}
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
func (p polyline) step() (level float64, ok bool) {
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

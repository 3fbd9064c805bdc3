package roc

import (
	"math"
)

// add appends a category, joining it to the last if both hold only one and the
// same class. Such truth-state runs change neither the curve nor the maximum-likelihood
// estimates (Metz, Herman and Shen, Statistics in Medicine 17:1033, 1998).
func (t categories) add(counts [2]float64) categories {
	if counts == [2]float64{} {
		return t
	}
	if last := len(t) - 1; last >= 0 && (counts[0]+t[last][0] == 0 || counts[1]+t[last][1] == 0) {
		t[last] = [2]float64{t[last][0] + counts[0], t[last][1] + counts[1]}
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
		before = rows
		runOf[k] = int32(max(len(t)-1, 0))
	}
	return t, runOf
}

// line returns the empirical curve of the categories.
func (t categories) line() polyline {
	x := make([]float64, len(t)+1)
	y := make([]float64, len(t)+1)
	totals := t.totals()
	var negatives, positives float64
	for k, counts := range t {
		negatives += counts[0]
		positives += counts[1]
		x[k+1] = negatives / totals[0]
		y[k+1] = positives / totals[1]
	}
	return polyline{x, y}
}

// groups assigns neighbouring categories to at most the given number of groups,
// which hold about equal shares of the curve's length.
func (t categories) groups(most int) []int {
	group := make([]int, len(t))
	totals := t.totals()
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

// grouped adds up the categories of each group.
func (t categories) grouped(group []int) categories {
	merged := make(categories, group[len(t)-1]+1)
	for k, counts := range t {
		merged[group[k]][0] += counts[0]
		merged[group[k]][1] += counts[1]
	}
	return merged
}

// coarse returns at most so many truth-state runs that follow the same curve.
func (t categories) coarse(most int) (runs categories) {
	for _, counts := range t.grouped(t.groups(most)) {
		runs = runs.add(counts)
	}
	return runs
}

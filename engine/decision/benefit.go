package decision

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A grid is a study with some thresholds, in rising order.
type grid struct {
	*study
	thresholds []float64
}

// A policy says, for each row, at how many of the thresholds it is treated.
type policy struct {
	treated  []int32
	training []data.Training // at each threshold
	fixed    []float64       // the variance of its net benefit, for a fixed classifier
	all      bool            // it treats everyone
	none     bool            // it treats no one
}

func (g grid) policyOf(s data.Scores) *policy {
	p := &policy{treated: make([]int32, s.Len())}
	for i, x := range s.Value {
		p.treated[i] = int32(sort.Search(len(g.thresholds), func(k int) bool { return g.thresholds[k] > x }))
	}
	return p
}

func (g grid) treatNone() *policy {
	count := len(g.thresholds)
	return &policy{
		treated:  make([]int32, len(g.truth)),
		training: make([]data.Training, count),
		fixed:    make([]float64, count),
		none:     true,
	}
}

func (g grid) treatAll() *policy {
	return &policy{
		treated:  slices.Repeat([]int32{int32(len(g.thresholds))}, len(g.truth)),
		training: make([]data.Training, len(g.thresholds)),
		all:      true,
	}
}

// A disagreement counts, by class, the rows that only the first of two policies treats, and only the second.
type disagreement struct{ first, second [2]float64 }

// disagreements returns one for each threshold.
func (g grid) disagreements(first, second *policy) []disagreement {
	counts := make([]disagreement, len(g.thresholds)+1) // at first, the change from the threshold before
	for i, class := range g.truth {
		if a, b := first.treated[i], second.treated[i]; a > b {
			counts[b].first[class]++
			counts[a].first[class]--
		} else {
			counts[a].second[class]++
			counts[b].second[class]--
		}
	}
	for k := 1; k < len(counts); k++ {
		for class := range 2 {
			counts[k].first[class] += counts[k-1].first[class]
			counts[k].second[class] += counts[k-1].second[class]
		}
	}
	return counts[:len(g.thresholds)]
}

// utilities returns what treating one row of each class adds to the net benefit at a threshold.
func (g grid) utilities(k int) [2]float64 {
	odds := g.thresholds[k] / (1 - g.thresholds[k])
	if !g.stated {
		rows := float64(len(g.truth))
		return [2]float64{-odds / rows, 1 / rows}
	}
	return [2]float64{-odds * (1 - g.prevalence) / float64(g.count[0]), g.prevalence / float64(g.count[1])}
}

// gains returns what each class adds to the first policy's net benefit less the second's.
func (d disagreement) gains(utility [2]float64) [2]float64 {
	return [2]float64{utility[0] * (d.first[0] - d.second[0]), utility[1] * (d.first[1] - d.second[1])}
}

// benefits returns the net benefit of some scores at each threshold.
func (g grid) benefits(s data.Scores) []float64 { return g.differences(g.policyOf(s), g.treatNone()) }

// differences returns the first policy's net benefit less the second's, at each threshold.
func (g grid) differences(first, second *policy) []float64 {
	differences := make([]float64, len(g.thresholds))
	for k, d := range g.disagreements(first, second) {
		gains := d.gains(g.utilities(k))
		differences[k] = gains[0] + gains[1]
	}
	return differences
}

// spreads returns the variances of the differences over new sites.
func (g grid) spreads(first, second *policy) []casewise.Spread {
	if g.sites.Count == 0 {
		return make([]casewise.Spread, len(g.thresholds))
	}
	return g.sites.Spreads(g.differences(first, second), func(rows []int) []float64 {
		rest := &study{prevalence: g.prevalence, stated: g.stated}
		var a, b policy
		for _, i := range rows {
			rest.truth = append(rest.truth, g.truth[i])
			rest.count[g.truth[i]]++
			a.treated = append(a.treated, first.treated[i])
			b.treated = append(b.treated, second.treated[i])
		}
		return grid{rest, g.thresholds}.differences(&a, &b)
	})
}

func (st *study) curve(ctx context.Context, thresholds []float64) (*Curve, error) {
	if err := checkThresholds(thresholds...); err != nil {
		return nil, err
	}
	g := grid{st, thresholds}
	c := &Curve{
		Thresholds: thresholds,
		Prevalence: st.prevalence,
		Rows:       len(st.truth),
		Cases:      st.cases.Count,
		Level:      st.level,
		Notes:      slices.Clone(st.notes),
		study:      st,
	}
	var first *policy
	for k, s := range st.scores {
		p := g.policyOf(s)
		var err error
		if p.training, err = data.TrainingsOf(ctx, s, len(thresholds), g.benefits); err != nil {
			return nil, err
		}
		model := g.strategy(ctx, p, first)
		model.Name, model.Apparent = st.names[k], st.apparent[k]
		c.Models = append(c.Models, model)
		if k == 0 {
			first = p
		}
	}
	c.TreatAll = g.strategy(ctx, g.treatAll(), first)
	c.TreatAll.Name = "Treat all"
	return c, ctx.Err()
}

// strategy sets a policy against treating no one, and the first model's against it, unless that is nil.
func (g grid) strategy(ctx context.Context, p, first *policy) (s Strategy) {
	none := g.treatNone()
	p.fixed = g.variances(ctx, p, none)
	s.NetBenefit, s.Low, s.High = g.contrast(p, none, p.fixed)
	if first == nil {
		count := len(g.thresholds)
		s.Gain = absent(count)
		s.GainLow, s.GainHigh = absent(count), absent(count)
		return s
	}
	s.Gain, s.GainLow, s.GainHigh = g.contrast(first, p, g.variances(ctx, first, p))
	return s
}

// variances returns those of the first policy's net benefit less the second's, for fixed classifiers.
func (g grid) variances(ctx context.Context, first, second *policy) []float64 {
	variances := make([]float64, len(g.thresholds))
	var influence []float64
	if g.cases.Clustered() {
		influence = make([]float64, len(g.truth))
	}
	for k, d := range g.disagreements(first, second) {
		utility := g.utilities(k)
		centre := g.meanByRow(d.gains(utility))
		switch {
		case ctx.Err() != nil:
		case influence != nil:
			for i, class := range g.truth {
				more := treats(first.treated[i], k) - treats(second.treated[i], k)
				influence[i] = more*utility[class] - centre[class]
			}
			variances[k] = g.cases.Variance(influence)
		default:
			for class, w := range utility {
				agreeing := float64(g.count[class]) - d.first[class] - d.second[class]
				variances[k] += d.first[class]*square(w-centre[class]) + d.second[class]*square(w+centre[class]) +
					agreeing*square(centre[class])
			}
		}
	}
	return variances
}

// treats is 1 if a row that is treated at so many thresholds is treated at threshold k, and otherwise 0.
func treats(treated int32, k int) float64 { return float64(min(max(int(treated)-k, 0), 1)) }

func square(x float64) float64 { return x * x }

// meanByRow returns the mean gain per row: within each class if the prevalence is stated, and otherwise over both.
func (g grid) meanByRow(gains [2]float64) [2]float64 {
	if g.stated {
		return [2]float64{gains[0] / float64(g.count[0]), gains[1] / float64(g.count[1])}
	}
	overall := (gains[0] + gains[1]) / float64(len(g.truth))
	return [2]float64{overall, overall}
}

// A term is a share of some rows, times a weight.
type term struct {
	dist.Proportion
	weight float64
}

// terms writes a difference in net benefit as a sum. It keeps a term that no row falls in, if one could.
func (g grid) terms(first, second *policy, d disagreement, utility [2]float64) (terms []term) {
	if g.stated && first.all {
		return nil // its net benefit is known
	}
	for class, w := range utility {
		rows := float64(len(g.truth))
		if g.stated {
			rows = float64(g.count[class])
		}
		if !second.all {
			terms = append(terms, term{dist.Proportion{Share: d.first[class] / rows, Trials: rows}, w * rows})
		}
		if !second.none {
			terms = append(terms, term{dist.Proportion{Share: d.second[class] / rows, Trials: rows}, -w * rows})
		}
	}
	return terms
}

// contrast returns the first policy's net benefit less the second's. Its limits combine
// Wilson's limits of its terms (Zou and Donner, Statistics in Medicine 27:1693, 2008), so
// they keep their width where few rows are treated. The terms' numbers of trials are
// reduced until they give the whole variance, with clustering, sites and training.
func (g grid) contrast(first, second *policy, fixed []float64) (values, lows, highs []float64) {
	quantile := g.cases.Quantile(g.level)
	spreads := g.spreads(first, second)
	for k, d := range g.disagreements(first, second) {
		utility := g.utilities(k)
		gains, terms := d.gains(utility), g.terms(first, second, d, utility)
		independent := 0.0
		for _, t := range terms {
			independent += t.weight * t.weight * t.Variance()
		}
		designEffect := float64(len(g.truth)) / float64(g.cases.Count)
		if independent > 0 {
			training := data.PairedTrainingVariance(
				first.training[k], second.training[k], first.fixed[k], second.fixed[k], fixed[k])
			designEffect = max((spreads[k].Widen(fixed[k], quantile, g.level)+training)/independent, 1)
		}
		var down, up float64
		for _, t := range terms {
			low, high := dist.Wilson(t.Share, t.Trials/designEffect, quantile)
			if t.weight < 0 {
				low, high = high, low
			}
			down += square(t.weight * (t.Share - low))
			up += square(t.weight * (high - t.Share))
		}
		value := gains[0] + gains[1]
		values = append(values, value)
		lows = append(lows, value-math.Sqrt(down))
		highs = append(highs, value+math.Sqrt(up))
	}
	return values, lows, highs
}

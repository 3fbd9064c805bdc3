package roc

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/results"
)

// ComparePoints tests the differences in sensitivity and specificity between two
// operating points, the first less the second, and the ratios of their likelihood
// ratios. The points are paired as their curves would be. Paired points get Tango's
// score interval and McNemar's test, and others those of Miettinen and Nurminen.
//
// The result's own P is about both differences: that either is not 0, by Bonferroni's
// rule, or with a Margin or an Alternative, that the claim holds for both.
func ComparePoints(ctx context.Context, a, b *OperatingPoint, options Comparison) (*Difference, error) {
	if err := cmp.Or(a.Check(), b.Check(), options.checkForPoints()); err != nil {
		return nil, err
	}
	nan := math.NaN()
	d, err := Test(nan, nan, nan, nan, options)
	if err != nil {
		return nil, err
	}
	d.Names = [2]string{a.Name, b.Name}
	d.Apparent = a.Apparent || b.Apparent
	d.Measure = Labelled("operating points", d.Apparent)
	d.Notes = results.AddNotes(slices.Clone(a.Notes), b.Notes...)
	c := pointComparer{calls: [2]calls{a.calls, b.calls}, options: options, level: d.Level}
	p, err := pair(a.curve.sample, b.curve.sample, options.Pairing)
	if err != nil {
		return nil, err
	}
	d.Paired = p != nil
	if d.Paired {
		if err := c.pairBy(ctx, p, a.curve, b.curve); err != nil {
			return nil, err
		}
		if p.note != "" {
			d.Notes = append(d.Notes, p.note)
		}
	}
	d.Method = c.method()
	parts := [2]*Difference{}
	for class, measure := range []string{"specificity", "sensitivity"} {
		if parts[class], err = c.difference(class); err != nil {
			return nil, err
		}
		part := parts[class]
		part.Measure, part.Method = Labelled(measure, d.Apparent), d.Method
		part.Names, part.Paired = d.Names, d.Paired
		part.Apparent, part.Notes = d.Apparent, slices.Clone(d.Notes)
	}
	d.Specificity, d.Sensitivity = parts[0], parts[1]
	d.NonInferior = parts[0].NonInferior && parts[1].NonInferior
	d.Ratios = []Ratio{c.ratio("LR+", 1), c.ratio("LR-", 0)}
	d.P = max(parts[0].P, parts[1].P)
	if d.Alternative == twoSided {
		d.P = min(2*parts[0].P, 2*parts[1].P, 1)
	}
	return d, nil
}

func (o Comparison) checkForPoints() error {
	forCurves := o.Partial != nil || o.PartialTPF != nil || o.Specificity != 0 || o.Sensitivity != 0 || o.At != 0
	if forCurves || o.Method != "" || o.Count != 0 {
		return errors.New("two operating points take only the options Pairing, Alternative, Margin and Level")
	}
	return nil
}

type pointComparer struct {
	calls   [2]calls // if paired, of the same rows in the same order
	paired  bool
	options Comparison
	level   float64
}

func (c *pointComparer) pairBy(ctx context.Context, p *pairing, a, b *Curve) error {
	curves, err := p.align(ctx, a, b)
	if err != nil {
		return err
	}
	if p.byCase && (curves[0].sample.clusters != nil || curves[1].sample.clusters != nil) {
		return errors.New("the points are of the same cases, but their rows do not match one to one; " +
			`give each case one score first, as in roc(s.ByCase("max")).At(threshold)`)
	}
	for side, curve := range curves {
		c.calls[side] = curve.sample.callsAt(c.calls[side].threshold)
	}
	// The rows are the same, so both sides get the sites of whichever has them.
	sites := casewise.SitesOf(curves[0].sample.validation())
	if sites.Count == 0 {
		sites = casewise.SitesOf(curves[1].sample.validation())
	}
	c.calls[0].countBySite(sites)
	c.calls[1].countBySite(sites)
	c.paired = true
	return nil
}

func (c *pointComparer) method() string {
	method := "Miettinen and Nurminen's score test and interval"
	if c.paired {
		method = "McNemar's test and Tango's score interval"
	}
	first, second := c.calls[0].sample, c.calls[1].sample
	if first.clusters != nil || second.clusters != nil {
		method += ", by case"
	}
	return method + cmp.Or(first.trainingRemark(), second.trainingRemark())
}

// difference compares the shares of a class's rows that are called rightly.
func (c *pointComparer) difference(class int) (*Difference, error) {
	right := rightIn(class)
	first, second := right.share(c.calls[0].total), right.share(c.calls[1].total)
	scoreOf := c.unpairedScore
	if c.paired {
		scoreOf = c.pairedScore
	}
	score, variance, df := scoreOf(class)
	// Test gives the p-value of an estimate that lies so many standard errors from the null value.
	margin := c.options.Margin
	d, err := Test(score(-margin)-margin, 0, 1, df, c.options)
	if err != nil {
		return nil, err
	}
	d.First, d.Second = first, second
	d.Difference, d.SE = first-second, math.Sqrt(variance)
	d.Low, d.High = score.Interval(d.Difference, dist.TQuantile((1+c.level)/2, df))
	d.NonInferior = margin > 0 && d.Low > -margin
	return d, nil
}

func (c *pointComparer) unpairedScore(class int) (score dist.Score, variance, df float64) {
	right := rightIn(class)
	first, second := c.calls[0].estimate(right, c.level).Proportion, c.calls[1].estimate(right, c.level).Proportion
	return dist.UnpairedScore(first, second), first.Variance() + second.Variance(), math.Inf(1)
}

// pairedScore gives Tango's score as many independent pairs as would have the difference's variance.
func (c *pointComparer) pairedScore(class int) (score dist.Score, variance, df float64) {
	first, second := c.calls[0], c.calls[1]
	var only [2]float64 // the rows that only the second calls rightly, and only the first
	for i, x := range first.sample.value {
		call := one(x >= first.threshold)
		if int(first.sample.class[i]) == class && call != one(second.sample.value[i] >= second.threshold) {
			only[one(call == class)]++
		}
	}
	rows := float64(first.sample.count[class])
	onlyFirst, onlySecond := only[1]/rows, only[0]/rows
	gap := onlyFirst - onlySecond
	perPair := onlyFirst + onlySecond - gap*gap
	pairs, df := rows, math.Inf(1)
	right := rightIn(class)
	influence := func(side int, n confusion) float64 {
		tally := right(n)
		return (float64(tally.Hits) - right.share(c.calls[side].total)*float64(tally.Rows)) / rows
	}
	variances := c.variances(influence)
	if cases := first.sample.cases()[class]; float64(cases) < rows {
		pairs, df = float64(cases), float64(max(cases-1, 1))
		if perPair > 0 && cases > 1 {
			pairs = min(perPair/(variances.difference*casewise.Bessel(cases)), rows)
		}
	}
	if fixed := perPair / pairs; fixed > 0 {
		variances.difference = fixed
		pairs *= fixed / c.widened(variances, right.share, df)
	}
	return dist.PairedScore(onlyFirst, onlySecond, pairs), perPair / pairs, df
}

// pairVariances are those of a figure at two points, and of its difference, for fixed classifiers.
type pairVariances struct {
	each       [2]float64
	difference float64
}

// variances adds up the squares of each case's influence on a figure.
func (c *pointComparer) variances(influence func(side int, n confusion) float64) (v pairVariances) {
	for side, calls := range c.calls {
		for number := range calls.cases() {
			x := influence(side, calls.ofCase(number))
			v.each[side] += x * x
			if c.paired && side == 0 {
				x -= influence(1, c.calls[1].ofCase(number))
				v.difference += x * x
			}
		}
	}
	if !c.paired {
		v.difference = v.each[0] + v.each[1]
	}
	return v
}

// widened returns the variance of a figure's difference, with what any cross-validation and
// its sites add. It is for an interval by Student's t with the given degrees of freedom.
func (c *pointComparer) widened(v pairVariances, figure func(confusion) float64, df float64) float64 {
	quantile := dist.TQuantile((1+c.level)/2, df)
	first, second := c.calls[0].training(figure), c.calls[1].training(figure)
	if c.paired {
		without := c.calls[0].withoutEachSite(figure)
		floats.Sub(without, c.calls[1].withoutEachSite(figure))
		spread := casewise.Jackknife(figure(c.calls[0].total)-figure(c.calls[1].total), without, len(without))
		return spread.Widen(v.difference, quantile, c.level) +
			data.PairedTrainingVariance(first, second, v.each[0], v.each[1], v.difference)
	}
	variance := first.Variance(v.each[0]) + second.Variance(v.each[1])
	for side, calls := range c.calls {
		variance += calls.spread(figure).Widen(v.each[side], quantile, c.level)
	}
	return variance
}

func (c calls) cases() int {
	if c.byCase != nil {
		return len(c.byCase)
	}
	return len(c.sample.value)
}

func (c calls) ofCase(number int) (n confusion) {
	if c.byCase != nil {
		return c.byCase[number]
	}
	n[c.sample.class[number]][one(c.sample.value[number] >= c.threshold)] = 1
	return n
}

// ratio compares the likelihood ratios of a call by the delta method on their logarithms
// (Nofuentes and del Castillo, Statistics in Medicine 26:4179, 2007).
func (c *pointComparer) ratio(measure string, call int) Ratio {
	nan := math.NaN()
	r := Ratio{Measure: measure, Low: nan, High: nan, P: nan}
	r.First, r.Second = c.calls[0].total.likelihoodRatio(call), c.calls[1].total.likelihoodRatio(call)
	r.Ratio = r.First / r.Second
	v := c.variances(func(side int, n confusion) float64 {
		total := c.calls[side].total
		onLogShare := func(class int) float64 {
			expected := total.given(class, call) * float64(n[class][0]+n[class][1])
			return (float64(n[class][call]) - expected) / float64(total[class][call])
		}
		return onLogShare(1) - onLogShare(0)
	})
	if !(v.difference > noVariance) { // as when a class never gets the call
		return r
	}
	df, bessel := math.Inf(1), 1.0
	if c.calls[0].byCase != nil || c.calls[1].byCase != nil {
		fewest := min(c.calls[0].sample.fewest(), c.calls[1].sample.fewest())
		df, bessel = float64(fewest-1), casewise.Bessel(fewest)
	}
	variance := bessel * c.widened(v, func(n confusion) float64 { return math.Log(n.likelihoodRatio(call)) }, df)
	factor := math.Exp(math.Sqrt(variance) * dist.TQuantile((1+c.level)/2, df))
	r.Low, r.High = r.Ratio/factor, r.Ratio*factor
	r.P = 2 * dist.T(-math.Abs(math.Log(r.Ratio))/math.Sqrt(variance), df)
	return r
}

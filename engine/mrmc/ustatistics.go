package mrmc

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// products are sums, for each two treatments, of one's successes times the
// other's. Each field sums over those two trials that have something in common.
type products struct {
	all          matrix    // nothing need be in common
	reader       matrix    // the reader
	ofClass      [2]matrix // the negative case; the positive case
	readerAndOne matrix    // the reader and the negative case, plus the reader and the positive case
	pair         matrix    // both cases
	everything   matrix    // the reader and both cases
}

// unrelated sums over the trials with nothing in common, by inclusion and exclusion.
func (p *products) unrelated(t, u int) float64 {
	one := p.reader[t][u] + p.ofClass[0][t][u] + p.ofClass[1][t][u]
	two := p.readerAndOne[t][u] + p.pair[t][u]
	return p.all[t][u] - one + two - p.everything[t][u]
}

// uStatistics hold the one-shot estimate of Gallas and Brown (Neural Networks
// 21:387, 2008). The covariance of two means is their product, less the mean
// product of successes that have no reader or case in common. It is unbiased for
// any design, and so can be negative.
type uStatistics struct {
	successes, trials products
	covariance        matrix
}

// newUStatistics takes readings with margins, and each case's class.
func newUStatistics(ctx context.Context, g grid, class []int) (*uStatistics, error) {
	ofPairs := slices.ContainsFunc(g[0], func(r *reading) bool { return r != nil && r.pairs != nil })
	if !ofPairs { // a trial has one case, and all count alike, whatever other rows they have
		class = make([]int, len(class))
	}
	successes := func(r *reading) (float64, []float64) { return r.value * r.weight, r.margins.successes }
	trials := func(r *reading) (float64, []float64) { return r.weight, r.margins.trials }
	s := &uStatistics{successes: g.marginProducts(class, successes), trials: g.marginProducts(class, trials)}
	if ofPairs {
		var err error
		if s.successes.everything, s.successes.pair, err = g.successProducts(ctx, class); err != nil {
			return nil, err
		}
		if s.trials.everything, s.trials.pair, err = g.trialProducts(ctx, len(class)); err != nil {
			return nil, err
		}
	}
	s.covariance = matrixOf(len(g), func(t, u int) float64 {
		if s.trials.unrelated(t, u) < 0.5 {
			return math.NaN()
		}
		return s.successes.all[t][u]/s.trials.all[t][u] - s.successes.unrelated(t, u)/s.trials.unrelated(t, u)
	})
	return s, nil
}

// marginProducts returns the sums that follow from each reading's total and its margins by case.
func (g grid) marginProducts(class []int, of func(*reading) (total float64, byCase []float64)) products {
	byReader := make([][]float64, len(g))
	byCase := make([][]float64, len(g))
	totals := make([]float64, len(g))
	for t, treatment := range g {
		byReader[t] = make([]float64, len(treatment))
		byCase[t] = make([]float64, len(class))
		for r, x := range treatment {
			if x == nil {
				continue
			}
			total, margin := of(x)
			byReader[t][r] = total
			totals[t] += total
			for k, number := range x.cases {
				byCase[t][number] += margin[k]
			}
		}
	}
	p := products{pair: newMatrix(len(g)), everything: newMatrix(len(g))}
	p.all = matrixOf(len(g), func(t, u int) float64 { return totals[t] * totals[u] })
	p.reader = matrixOf(len(g), func(t, u int) float64 { return floats.Dot(byReader[t], byReader[u]) })
	for c := range p.ofClass {
		p.ofClass[c] = matrixOf(len(g), func(t, u int) (sum float64) {
			for number, own := range class {
				if own == c {
					sum += byCase[t][number] * byCase[u][number]
				}
			}
			return sum
		})
	}
	p.readerAndOne = matrixOf(len(g), func(t, u int) (sum float64) {
		for r, x := range g[t] {
			if y := g[u][r]; x != nil && y != nil {
				_, a := of(x)
				_, b := of(y)
				sum += dotByCase(x.cases, a, y.cases, b)
			}
		}
		return sum
	})
	return p
}

// dotByCase sums the products of two readings' values on the cases that they share.
func dotByCase(casesOfA []int, a []float64, casesOfB []int, b []float64) (sum float64) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case casesOfA[i] < casesOfB[j]:
			i++
		case casesOfA[i] > casesOfB[j]:
			j++
		default:
			sum += a[i] * b[j]
			i++
			j++
		}
	}
	return sum
}

// estimate returns a contrast's variance. The degrees of freedom are
// Satterthwaite's, from the mean squares of readers, negative cases and positive
// cases, and no fewer than the least of those three has. This is iMRMC's rule.
func (s *uStatistics) estimate(c contrast) estimate {
	variance := s.covariance.of(c)
	spread, fewest := 0.0, math.Inf(1)
	for _, source := range [][2]matrix{
		{s.successes.reader, s.trials.reader},
		{s.successes.ofClass[0], s.trials.ofClass[0]},
		{s.successes.ofClass[1], s.trials.ofClass[1]},
	} {
		successes, trials := source[0], source[1]
		if trials[c.first][c.first] == 0 {
			continue // the trials involve one class
		}
		meanSquare := matrixOf(len(trials), func(t, u int) float64 {
			if trials[t][u] == 0 {
				return 0
			}
			return successes[t][u]/trials[t][u] - s.successes.all[t][u]/s.trials.all[t][u]
		}).of(c)
		effective := func(t int) float64 { return s.trials.all[t][t] / trials[t][t] }
		freedom := max(math.Round(min(effective(c.first), effective(c.second))-1), 1)
		spread += square(meanSquare/freedom) / freedom
		fewest = min(fewest, freedom)
	}
	return estimate{variance, max(square(variance)/spread, fewest)}
}

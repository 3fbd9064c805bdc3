package roc

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A confusion counts rows by their class, and then by their call.
type confusion [2][2]int

// A rate picks from a confusion the rows that it is a share of, and the hits among them.
type rate func(confusion) casewise.Tally

func rightIn(class int) rate {
	return func(n confusion) casewise.Tally {
		return casewise.Tally{Hits: n[class][class], Rows: n[class][0] + n[class][1]}
	}
}

func rightWhenCalled(call int) rate {
	return func(n confusion) casewise.Tally {
		return casewise.Tally{Hits: n[call][call], Rows: n[0][call] + n[1][call]}
	}
}

func rightOverall(n confusion) casewise.Tally {
	return casewise.Tally{Hits: n[0][0] + n[1][1], Rows: n[0][0] + n[0][1] + n[1][0] + n[1][1]}
}

// calls are what a threshold makes of a sample.
type calls struct {
	sample    *sample
	threshold float64
	total     confusion
	byCase    []confusion // nil when every row is its own case
	bySite    []confusion // empty unless the sample has sites
}

func (s *sample) callsAt(threshold float64) calls {
	c := calls{sample: s, threshold: threshold, total: s.confusion(s.value, threshold)}
	if s.clusters != nil {
		c.byCase = make([]confusion, s.clusters.Count)
		for i, x := range s.value {
			c.byCase[s.caseOf(i)][s.class[i]][one(x >= threshold)]++
		}
	}
	c.countBySite(casewise.SitesOf(s.validation()))
	return c
}

func (c *calls) countBySite(sites casewise.Sites) {
	c.bySite = make([]confusion, sites.Count)
	if sites.Count > 0 {
		for i, x := range c.sample.value {
			c.bySite[sites.Of(i)][c.sample.class[i]][one(x >= c.threshold)]++
		}
	}
}

// withoutEachSite returns a figure of the calls that are left when each site is taken out in turn.
func (c calls) withoutEachSite(figure func(confusion) float64) (figures []float64) {
	for _, here := range c.bySite {
		rest := c.total
		for class, byCall := range here {
			rest[class][0] -= byCall[0]
			rest[class][1] -= byCall[1]
		}
		figures = append(figures, figure(rest))
	}
	return figures
}

// spread returns a figure's variance over new sites.
func (c calls) spread(figure func(confusion) float64) casewise.Spread {
	return casewise.Jackknife(figure(c.total), c.withoutEachSite(figure), len(c.bySite))
}

func (s *sample) confusion(values []float64, threshold float64) (n confusion) {
	for i, x := range values {
		n[s.class[i]&1][one(x >= threshold)]++
	}
	return n
}

// validation returns scores that hold the sample's cross-validation, if it has one, and are otherwise empty.
func (s *sample) validation() data.Scores {
	if s.cv == nil {
		return data.Scores{}
	}
	return s.scores()
}

// fixedProportion returns a rate with its effective number of trials, for a fixed classifier.
func (c calls) fixedProportion(r rate, level float64) dist.Proportion {
	total := r(c.total)
	p := dist.Proportion{Share: float64(total.Hits) / float64(total.Rows), Trials: float64(total.Rows)}
	if c.byCase != nil {
		p.Trials = casewise.Trials(r.tallies(c.byCase), level)
	}
	return p
}

// training measures how far a figure of the calls depends on a cross-validation's training sets.
func (c calls) training(figure func(confusion) float64) data.Training {
	// A sample holds its refits, so this neither waits nor fails.
	t, _ := data.TrainingOf(context.Background(), c.sample.validation(), func(mixed data.Scores) float64 {
		return figure(c.sample.confusion(mixed.Value, c.threshold))
	})
	return t
}

func (r rate) share(n confusion) float64 {
	t := r(n)
	return float64(t.Hits) / float64(t.Rows)
}

func (r rate) tallies(groups []confusion) []casewise.Tally {
	tallies := make([]casewise.Tally, len(groups))
	for k, n := range groups {
		tallies[k] = r(n)
	}
	return tallies
}

// likelihoodRatio is how much likelier a call is for a positive row than for a negative one.
func (n confusion) likelihoodRatio(call int) float64 { return n.given(1, call) / n.given(0, call) }

// given returns the share of a class's rows that get a call.
func (n confusion) given(class, call int) float64 {
	return float64(n[class][call]) / float64(n[class][0]+n[class][1])
}

// estimate is fixedProportion with an allowance for any cross-validation and its sites.
func (c calls) estimate(r rate, level float64) casewise.Rate {
	share := func(s data.Scores) float64 { return r.share(c.sample.confusion(s.Value, c.threshold)) }
	fixed := c.fixedProportion(r, level)
	bySite := r.tallies(c.bySite)
	// A sample holds its refits, so this neither waits nor fails.
	estimate, _ := casewise.NewRate(context.Background(), fixed, bySite, c.sample.validation(), share, level)
	return estimate
}

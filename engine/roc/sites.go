package roc

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A site is one fold of a cross-validation by a column.
type site struct {
	rows   [2][]int // of each class
	weight float64  // van Elteren's, n m / (n + m) in cases; the weights add up to 1
}

func (s *sample) bySite() bool { return s != nil && s.cv != nil && s.cv.By != "" }

// sites returns the sites that have an area with a variance, and the names of the others.
func (s *sample) sites() (sites []site, tooSmall []string, err error) {
	all, cases := make([]site, s.folds), make([][2]float64, s.folds)
	counted := map[[2]int]bool{}
	for i, fold := range s.fold {
		class := s.class[i]
		all[fold].rows[class] = append(all[fold].rows[class], i)
		if key := [2]int{s.caseOf(i), int(class)}; s.clusters == nil || !counted[key] {
			cases[fold][class]++
			if s.clusters != nil {
				counted[key] = true
			}
		}
	}
	total := 0.0
	for fold, here := range all {
		switch n, m := cases[fold][0], cases[fold][1]; {
		case min(n, m) >= 2:
			here.weight = n * m / (n + m)
			sites = append(sites, here)
			total += here.weight
		case n+m > 0:
			tooSmall = append(tooSmall, s.cv.Names[fold])
		}
	}
	if sites == nil {
		return nil, nil, fmt.Errorf("no value of %s has two cases of each class, so there is no area within them; "+
			"use CV{Folds: 10}, or roc(s, ROC{Pooled: true}), whose area also holds the differences between them",
			s.cv.By)
	}
	for k := range sites {
		sites[k].weight /= total
	}
	return sites, tooSmall, nil
}

func areaWithin(sites []site, values []float64, ranker *Ranker) (area float64) {
	var byClass [2][]float64
	for _, here := range sites {
		for class, rows := range here.rows {
			byClass[class] = byClass[class][:0]
			for _, i := range rows {
				byClass[class] = append(byClass[class], values[i])
			}
		}
		area += here.weight * ranker.Between(byClass[0], byClass[1])
	}
	return min(area, 1)
}

// at returns the curve of each site's rows, taking its classifier as fixed.
func (s *sample) at(ctx context.Context, sites []site) ([]*Curve, error) {
	scores := s.scores()
	scores.Validation = nil
	curves := make([]*Curve, len(sites))
	for k, here := range sites {
		rows := slices.Sorted(slices.Values(slices.Concat(here.rows[0], here.rows[1])))
		var err error
		if curves[k], err = NewContext(ctx, scores.Subset(rows), Options{}); err != nil {
			return nil, err
		}
	}
	return curves, nil
}

// A siteMean gathers one figure of each site into their weighted mean.
type siteMean struct {
	values, weights []float64
	mean            float64
	within          float64 // the mean's variance over new cases from these sites, for fixed classifiers
}

func (m *siteMean) add(here site, value, se float64) {
	m.values = append(m.values, value)
	m.weights = append(m.weights, here.weight)
	m.mean += here.weight * value
	if se > 0 {
		m.within += here.weight * here.weight * se * se
	}
}

// spread returns the mean's variance over new sites, by the jackknife. That of a few sites may
// be small by chance, so it counts as at least the variance within sites. The degrees of freedom
// are those that give the wider of the two intervals, with Student's t on the sites' part alone.
func (m *siteMean) spread(training, level float64) (variance, freedom float64) {
	variance = m.within + training
	freedom = casewise.TrainingFreedom(1 + training/max(m.within, noVariance))
	others := float64(len(m.values) - 1)
	if others == 0 {
		return variance, freedom
	}
	without := make([]float64, len(m.values))
	for k, value := range m.values {
		without[k] = (m.mean - m.weights[k]*value) / (1 - m.weights[k])
	}
	between := casewise.Jackknife(m.mean, without, len(without)).Variance
	upper := (1 + level) / 2
	ofSites, ofCases := dist.TQuantile(upper, others), dist.TQuantile(upper, freedom)
	squaredHalfWidth := max(ofSites*ofSites*between+ofCases*ofCases*training, ofCases*ofCases*variance)
	variance = max(between+training, variance)
	if !(variance > noVariance) {
		return variance, others
	}
	// Solve for the reciprocal of the degrees of freedom, which lies between 0 and 1.
	tail := func(reciprocal float64) float64 { return dist.T(-math.Sqrt(squaredHalfWidth/variance), 1/reciprocal) }
	return variance, 1 / dist.Solve(tail, 1-upper, 0, 1)
}

// withinSites returns the weighted mean of the sites' curves, whose area is the weighted mean of their areas.
func (s *sample) withinSites(ctx context.Context, level float64) (*Curve, error) {
	sites, tooSmall, err := s.sites()
	if err != nil {
		return nil, err
	}
	curves, err := s.at(ctx, sites)
	if err != nil {
		return nil, err
	}
	t, err := s.training(ctx, sites)
	if err != nil {
		return nil, err
	}
	var areas siteMean
	for k, curve := range curves {
		areas.add(sites[k], curve.AUC, curve.SE)
	}
	variance, freedom := areas.spread(t.Variance(areas.within), level)
	s.cv.Inflation, s.cv.Freedom = 1, freedom
	if areas.within > noVariance {
		s.cv.Inflation = max(variance/areas.within, 1)
	}
	c := blank(KindWithinSites)
	c.setSample(s)
	c.setMeanTPF(curves, areas.weights)
	c.AUC, c.SE = min(areas.mean, 1), math.Sqrt(variance)
	c.Level, c.FoldAUC = level, s.foldAreas()
	c.Method = fmt.Sprintf("mean within %d values of %s, allowing for their spread", len(sites), s.cv.By)
	if variance > noVariance && c.AUC > 0 && c.AUC < 1 {
		c.setLimits(s.freedom())
	} else {
		c.setScoreInterval()
	}
	c.allowForReversal()
	if tooSmall != nil {
		c.note("The area leaves out %s %s, with fewer than two cases of a class.",
			s.cv.By, strings.Join(tooSmall, ", "))
	}
	switch len(sites) {
	case 1:
		c.note("Only one value of %s has an area, so the interval does not allow for differences between them.",
			s.cv.By)
	case 2, 3:
		c.note("So few values of %s say little about their spread, and the interval is wide. "+
			"Report each one too, with subgroups(s, %[1]q).", s.cv.By)
	}
	return c, nil
}

// estimateWithinSites is the sites' mean of a bootstrapped figure.
func (c *Curve) estimateWithinSites(ctx context.Context, m measure, options Resampling) (*Estimate, float64, error) {
	s := c.sample
	sites, _, err := s.sites()
	if err != nil {
		return nil, 0, err
	}
	curves, err := s.at(ctx, sites)
	if err != nil {
		return nil, 0, err
	}
	var figures, areas siteMean
	for k, curve := range curves {
		e, err := curve.interval(ctx, m, nil, options)
		if err != nil {
			return nil, 0, err
		}
		figures.add(sites[k], e.Value, e.SE)
		areas.add(sites[k], curve.AUC, curve.SE)
	}
	t, err := s.training(ctx, sites)
	if err != nil {
		return nil, 0, err
	}
	training := figures.within * t.Variance(areas.within) / max(areas.within, noVariance)
	variance, df := figures.spread(training, c.Level)
	e := &Estimate{Value: figures.mean, SE: math.Sqrt(variance), Level: c.Level}
	e.Measure = Labelled(m.name+" within sites", s.apparent)
	share := min(e.Value/m.most, 1)
	low, high := wilson(share, float64(s.fewest()), c.Level)
	if variance > noVariance && share > slack && share < 1-slack {
		from, to, _ := freedom(df).onLogitScale(share, e.SE/m.most, c.Level)
		low, high = min(low, from), max(high, to)
	}
	e.Low, e.High = low*m.most, high*m.most
	return e, df, nil
}

// checkPooled refuses a curve within sites to what needs one ranking of all the rows.
func (c *Curve) checkPooled() error {
	if c.Kind != KindWithinSites {
		return nil
	}
	return fmt.Errorf("this curve is a mean within each %s; take one of them with roc(s.Where(%[1]q, value)), "+
		"or all their rows as one with roc(s, ROC{Pooled: true})", c.sample.cv.By)
}

// Area returns the area that New would give to scores of two classes, without its interval.
func Area(s data.Scores) (float64, error) {
	var ranker Ranker
	if s.Validation == nil || s.Validation.By == "" {
		return ranker.AUC(s.Value, s.Truth), nil
	}
	record := *s.Validation
	s = s.Validated(record, data.Variants{}) // which leaves the refits alone
	rows, err := newSample(context.Background(), s)
	if err != nil {
		return 0, err
	}
	if !rows.bySite() {
		return ranker.AUC(s.Value, s.Truth), nil
	}
	sites, _, err := rows.sites()
	return areaWithin(sites, s.Value, &ranker), err
}

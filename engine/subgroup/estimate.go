package subgroup

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// An estimate is a group's figure, with what a test needs of it. All groups share a
// cross-validation's classifiers, so the training widens their intervals but not their differences.
type estimate struct {
	Figure
	centre, se float64   // on a scale where it is nearly normal
	freedom    float64   // of se
	influence  []float64 // of each case, in any unit; nil when every row is its own case
}

func noEstimate() estimate {
	return estimate{Figure: Figure{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}}
}

// curveOf pools the sites of a cross-validation only if none of them has an area of its own.
func curveOf(ctx context.Context, s data.Scores) (*roc.Curve, error) {
	curve, err := roc.NewContext(ctx, s, roc.Options{})
	if err != nil && s.Validation != nil && s.Validation.By != "" {
		return roc.NewContext(ctx, s, roc.Options{Pooled: true})
	}
	return curve, err
}

// areasOf estimates each group's AUC, on the logit scale.
func (a *Analysis) areasOf(ctx context.Context, d division) ([]estimate, error) {
	return parallel.Map(ctx, len(d.rows), func(ctx context.Context, k int) (estimate, error) {
		counts := a.counted("", "", d.rows[k])
		fewest := float64(min(counts.PositiveCases, counts.NegativeCases))
		if fewest == 0 {
			return noEstimate(), nil
		}
		scores := a.scores.Subset(d.rows[k])
		c, err := curveOf(ctx, scores)
		if err != nil {
			return estimate{}, err
		}
		e := estimate{Figure: Figure{Value: c.AUC, Low: c.Low, High: c.High}, freedom: fewest - 1}
		if scores.Validation != nil && scores.Validation.By == "" {
			scores.Validation = nil
			if c, err = curveOf(ctx, scores); err != nil {
				return estimate{}, err
			}
		}
		e.centre, e.se = onLogitScale(c, a.curve.AUC)
		if a.cases.Clustered() {
			e.influence = a.placements(d.rows[k])
		}
		return e, nil
	})
}

// onLogitScale returns an area and its standard error. A small group that happens to lack a badly ranked
// case has too small a variance, so the error is at least what the limit towards the overall area implies.
func onLogitScale(c *roc.Curve, overall float64) (centre, se float64) {
	halfPair := 0.5 / float64(c.Positives) / float64(c.Negatives)
	logit := func(area float64) float64 { return dist.Logit(min(max(area, halfPair), 1-halfPair)) }
	limit := c.Low
	if c.AUC < overall || c.AUC == 0 {
		limit = c.High
	}
	se = math.Abs(logit(c.AUC)-logit(limit)) / dist.NormalQuantile((1+level)/2)
	if own := c.SE / (c.AUC * (1 - c.AUC)); own > se && c.AUC > 0 && c.AUC < 1 {
		se = own
	}
	return logit(c.AUC), se
}

// placements returns each case's influence on the area of some rows (DeLong and others, Biometrics 44:837, 1988).
func (a *Analysis) placements(rows []int) []float64 {
	var sorted [2][]float64
	for _, i := range rows {
		class := a.scores.Truth[i]
		sorted[class] = append(sorted[class], a.scores.Value[i])
	}
	slices.Sort(sorted[0])
	slices.Sort(sorted[1])
	var ranker roc.Ranker
	area := ranker.Between(sorted[0], sorted[1])
	influence := make([]float64, a.cases.Count)
	for _, i := range rows {
		class, x := a.scores.Truth[i], a.scores.Value[i]
		others := sorted[1-class]
		notAbove := sort.Search(len(others), func(k int) bool { return others[k] > x })
		inOrder := float64(sort.SearchFloat64s(others, x)+notAbove) / float64(2*len(others))
		if class == 0 {
			inOrder = 1 - inOrder
		}
		influence[a.cases.Of(i)] += (inOrder - area) / float64(len(sorted[class]))
	}
	return influence
}

// ratesOf estimates, by class and then by group, the share of rows that a threshold calls rightly.
func (a *Analysis) ratesOf(ctx context.Context, d division, threshold float64) (rates [2][]estimate, err error) {
	for _, rows := range d.rows {
		var validated data.Scores
		if a.scores.Validation != nil {
			validated = a.scores.Subset(rows)
		}
		for class := range rates {
			e, err := a.rate(ctx, rows, validated, class, threshold)
			if err != nil {
				return rates, err
			}
			rates[class] = append(rates[class], e)
		}
	}
	return rates, nil
}

// calledRightly is 1 if a threshold gives a row its true class, and otherwise 0.
func calledRightly(s data.Scores, row int, threshold float64) int {
	if (s.Value[row] >= threshold) == (s.Truth[row] == 1) {
		return 1
	}
	return 0
}

// tally counts a class's rows and those called rightly: in all and, if cases have several rows, by case.
func (a *Analysis) tally(rows []int, class int, threshold float64) (total casewise.Tally, byCase []casewise.Tally) {
	if a.cases.Clustered() {
		byCase = make([]casewise.Tally, a.cases.Count)
	}
	for _, i := range rows {
		if a.scores.Truth[i] != class {
			continue
		}
		hit := calledRightly(a.scores, i, threshold)
		total.Rows++
		total.Hits += hit
		if byCase != nil {
			byCase[a.cases.Of(i)].Rows++
			byCase[a.cases.Of(i)].Hits += hit
		}
	}
	return total, byCase
}

// tallyBySite is tally for the sites of cross-validated scores, if they have any.
func tallyBySite(s data.Scores, class int, threshold float64) []casewise.Tally {
	sites := casewise.SitesOf(s)
	bySite := make([]casewise.Tally, sites.Count)
	for i, truth := range s.Truth {
		if sites.Count > 0 && truth == class {
			bySite[sites.Of(i)].Rows++
			bySite[sites.Of(i)].Hits += calledRightly(s, i, threshold)
		}
	}
	return bySite
}

// rate gives a share Wilson's interval. Its scale is the double arcsine of Freeman and Tukey
// (Annals of Mathematical Statistics 21:607, 1950), on which a test keeps its level near 1.
// The validated scores are those of the rows if they were cross-validated, and otherwise empty.
func (a *Analysis) rate(
	ctx context.Context, rows []int, validated data.Scores, class int, threshold float64,
) (estimate, error) {
	total, byCase := a.tally(rows, class, threshold)
	if total.Rows == 0 {
		return noEstimate(), nil
	}
	p := dist.Proportion{Share: float64(total.Hits) / float64(total.Rows), Trials: float64(total.Rows)}
	e := estimate{freedom: math.Inf(1)}
	if byCase != nil {
		p.Trials = casewise.Trials(byCase, level)
		for _, t := range byCase {
			e.influence = append(e.influence, float64(t.Hits)-p.Share*float64(t.Rows))
		}
	}
	e.Value = p.Share
	bySite := tallyBySite(validated, class, threshold)
	trained, err := casewise.NewRate(ctx, p, bySite, validated, func(s data.Scores) float64 {
		var right, all [2]float64
		for i, truth := range s.Truth {
			right[truth] += float64(calledRightly(s, i, threshold))
			all[truth]++
		}
		return right[class] / all[class]
	}, level)
	e.Low, e.High = trained.Limits(level)
	hits := p.Share * p.Trials
	e.centre = math.Asin(math.Sqrt(hits/(p.Trials+1))) + math.Asin(math.Sqrt((hits+1)/(p.Trials+1)))
	e.se = 1 / math.Sqrt(max(p.Trials-1, 1)) // their own n + 0.5 rejects up to 6.5% of the time in small groups
	return e, err
}

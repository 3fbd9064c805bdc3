package roc

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/results"
)

// Table returns each measure with its confidence interval and, where it is a share of the rows, their counts.
func (p *OperatingPoint) Table() (*frame.Frame, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	t := results.Table{Labels: []string{"measure"}, Figures: []string{"value", "low", "high", "right", "rows"}}
	none := [2]float64{math.NaN(), math.NaN()}
	of := func(right, wrong int) [2]float64 { return [2]float64{float64(right), float64(right + wrong)} }
	atPrevalence := func(right, wrong int) [2]float64 {
		if p.Stated {
			return none
		}
		return of(right, wrong)
	}
	add := func(measure string, value, low, high float64, counts [2]float64) {
		t.Add([]string{Labelled(measure, p.Apparent)}, value, low, high, counts[0], counts[1])
	}
	add("sensitivity", p.Sensitivity, p.SensitivityLow, p.SensitivityHigh, of(p.TP, p.FN))
	add("specificity", p.Specificity, p.SpecificityLow, p.SpecificityHigh, of(p.TN, p.FP))
	add("PPV", p.PPV, p.PPVLow, p.PPVHigh, atPrevalence(p.TP, p.FP))
	add("NPV", p.NPV, p.NPVLow, p.NPVHigh, atPrevalence(p.TN, p.FN))
	add("accuracy", p.Accuracy, p.AccuracyLow, p.AccuracyHigh, atPrevalence(p.TP+p.TN, p.FP+p.FN))
	add("LR+", p.PositiveLR, p.PositiveLRLow, p.PositiveLRHigh, none)
	add("LR-", p.NegativeLR, p.NegativeLRLow, p.NegativeLRHigh, none)
	t.Add([]string{"prevalence"}, p.Prevalence, math.NaN(), math.NaN(), math.NaN(), math.NaN())
	about := fmt.Sprintf("Positive at a score of %v or more, in %d cases. %.4g%% score intervals.",
		p.Threshold, p.Cases, 100*p.Level)
	return t.Frame(results.Title("operating point", p.Name, p.Apparent), append([]string{about}, p.Notes...)...)
}

// Table returns the comparison as one row or, for two operating points, as a row for each
// difference and each ratio of likelihood ratios.
func (d *Difference) Table() (*frame.Frame, error) {
	if d == nil || d.Level == 0 {
		return nil, errors.New("the result is empty; make one with compare")
	}
	t := results.Table{
		Labels:  []string{"first", "second", "measure", "contrast", "test"},
		Figures: []string{"first value", "second value", "estimate", "low", "high", "p"},
	}
	labels := func(measure, contrast, test string) []string {
		return []string{cmp.Or(d.Names[0], "first"), cmp.Or(d.Names[1], "second"), measure, contrast, test}
	}
	parts := []*Difference{d}
	if d.Sensitivity != nil && d.Specificity != nil {
		parts = []*Difference{d.Sensitivity, d.Specificity}
	}
	for _, part := range parts {
		t.Add(labels(part.Measure, "difference", part.claim()),
			part.First, part.Second, part.Difference, part.Low, part.High, part.P)
	}
	for _, r := range d.Ratios {
		t.Add(labels(Labelled(r.Measure, d.Apparent), "ratio", twoSided), r.First, r.Second, r.Ratio, r.Low, r.High,
			r.P)
	}
	subject := "unpaired comparison"
	if d.Paired {
		subject = "paired comparison"
	}
	about := fmt.Sprintf("%.4g%% confidence: %s.", 100*d.Level, d.Method)
	return t.Frame(results.Title(subject, "", d.Apparent), append([]string{about}, d.Notes...)...)
}

// claim words what the p-value tests.
func (d *Difference) claim() string {
	switch {
	case d.Margin > 0:
		return fmt.Sprint("non-inferior by ", d.Margin)
	case d.Alternative == twoSided:
		return twoSided
	}
	return "first " + d.Alternative
}

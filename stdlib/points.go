package stdlib

import (
	"context"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showEstimate(_ context.Context, e *roc.Estimate) (view.Page, error) {
	if e.Level == 0 {
		return nil, errUnmade("SensitivityInterval or its like")
	}
	var l figureList
	l.number(roc.Labelled(e.Measure, e.Apparent), e.Value, e.SE)
	l.interval(e.Level, e.Low, e.High)
	return view.Page{l.Figures, notesOf(e.Notes)}, nil
}

//cadxlab:show
func showOperatingPoint(_ context.Context, p *roc.OperatingPoint) (view.Page, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	of := func(right, wrong int) string { return fmt.Sprintf("%d of %d", right, right+wrong) }
	counts := [3]string{of(p.TP, p.FP), of(p.TN, p.FN), of(p.TP+p.TN, p.FP+p.FN)}
	origin := "as observed"
	if p.Stated {
		counts, origin = [3]string{}, "as stated"
	}
	table := view.Table{Header: []string{"", "rows", "value", intervalName(p.Level)}}
	add := func(name, rows string, value, low, high float64) {
		table.Add(view.Label(name), view.Label(rows), view.Value(value), view.Range(low, high))
	}
	add("Sensitivity", of(p.TP, p.FN), p.Sensitivity, p.SensitivityLow, p.SensitivityHigh)
	add("Specificity", of(p.TN, p.FP), p.Specificity, p.SpecificityLow, p.SpecificityHigh)
	add("PPV", counts[0], p.PPV, p.PPVLow, p.PPVHigh)
	add("NPV", counts[1], p.NPV, p.NPVLow, p.NPVHigh)
	add("Accuracy", counts[2], p.Accuracy, p.AccuracyLow, p.AccuracyHigh)
	add("LR+", "", p.PositiveLR, p.PositiveLRLow, p.PositiveLRHigh)
	add("LR-", "", p.NegativeLR, p.NegativeLRLow, p.NegativeLRHigh)
	heading := fmt.Sprintf("Positive at a score of %s or more, in %d cases", thresholdText(p.Threshold), p.Cases)
	if p.Apparent {
		heading += ": apparent figures"
	}
	return view.Page{
		view.Heading(named(p.Name, heading)),
		table,
		view.Note(fmt.Sprintf("PPV, NPV and accuracy hold at a prevalence of %.4g, %s.", p.Prevalence, origin)),
		notesOf(p.Notes),
	}, nil
}

// thresholdText writes a short threshold as it is. It says so if it rounds a long one, since the
// rounded value may call other rows positive.
func thresholdText(threshold float64) string {
	const longest = 8
	if exact := fmt.Sprint(threshold); len(exact) <= longest || threshold == math.Trunc(threshold) {
		return exact
	}
	return "about " + view.Number(threshold)
}

//cadxlab:plot
func plotOperatingPoint(_ context.Context, p *roc.OperatingPoint) (*figure.Chart, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	fpf, tpf := []float64{1 - p.Specificity}, []float64{p.Sensitivity}
	series := figure.Style{Series: 1}
	label := roc.Labelled(fmt.Sprintf("point at threshold %.4g", p.Threshold), p.Apparent)
	if p.Name == "" {
		label = capitalised(label)
	}
	return rocChart(
		figure.ErrorBars{X: fpf, Low: []float64{p.SensitivityLow}, High: []float64{p.SensitivityHigh}, Style: series},
		figure.ErrorBars{
			X: tpf, Low: []float64{1 - p.SpecificityHigh}, High: []float64{1 - p.SpecificityLow},
			Horizontal: true, Style: series,
		},
		figure.Points{X: fpf, Y: tpf, Style: figure.Style{Series: 1, Label: named(p.Name, label)}},
	), nil
}

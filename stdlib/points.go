package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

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
	origin := "that of these rows"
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

// named puts a result's name, if it has one, before a text.
func named(name, text string) string {
	if name == "" {
		return text
	}
	return name + ": " + text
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

// showPointDifference shows a comparison of two operating points.
func showPointDifference(d *roc.Difference) view.Page {
	first, second := cmp.Or(d.Names[0], "First"), cmp.Or(d.Names[1], "Second")
	differences := view.Table{
		Header: []string{"", first, second, "difference", intervalName(d.Level), hypothesis(d)},
	}
	for _, part := range []*roc.Difference{d.Sensitivity, d.Specificity} {
		differences.Add(view.Label(capitalised(part.Measure)), view.Value(part.First), view.Value(part.Second),
			view.Value(part.Difference), view.Range(part.Low, part.High), view.PValue(part.P))
	}
	ratios := view.Table{Header: []string{"", first, second, "ratio", intervalName(d.Level), "p, two-sided"}}
	for _, r := range d.Ratios {
		interval := view.Range(r.Low, r.High)
		if math.IsNaN(r.P) {
			interval = view.Label("")
		}
		ratios.Add(view.Label(r.Measure), view.Value(r.First), view.Value(r.Second), view.Value(r.Ratio),
			interval, view.PValue(r.P))
	}
	heading := "unpaired comparison of operating points"
	if d.Paired {
		heading = "paired comparison of operating points"
	}
	return view.Page{
		view.Heading(capitalised(roc.Labelled(heading, d.Apparent))), differences, view.Text(nonInferiority(d)), ratios,
		view.Note("Differences: " + d.Method + "."), notesOf(d.Notes),
	}
}

// nonInferiority words the verdicts of a comparison of points with a margin.
func nonInferiority(d *roc.Difference) string {
	if d.Margin == 0 {
		return ""
	}
	return fmt.Sprintf("Non-inferiority at a margin of %v, one-sided at %.4g%%: %s in sensitivity, "+
		"and %s in specificity.",
		d.Margin, 50*(1-d.Level), shownOrNot(d.Sensitivity.NonInferior), shownOrNot(d.Specificity.NonInferior))
}

func shownOrNot(shown bool) string {
	if shown {
		return "shown"
	}
	return "not shown"
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

//cadxlab:plot
func plotPrecisionRecall(_ context.Context, p *roc.PrecisionRecall) (*figure.Chart, error) {
	if p.Rows == 0 {
		return nil, errUnmade("PrecisionRecall")
	}
	label := named(p.Name, roc.Labelled(fmt.Sprintf("AP %.3f", p.AveragePrecision), p.Apparent))
	// Each precision holds from the recall before it, as the average counts it.
	x, y := append([]float64{0}, p.Recall...), append(slices.Clone(p.Precision), p.Prevalence)
	line := figure.Line{X: x, Y: y, Steps: true, Style: figure.Style{Label: label}}
	return unitChart("Recall (sensitivity)", "Precision (PPV)", figure.Horizontal(p.Prevalence, ""), line), nil
}

//cadxlab:show
func showPrecisionRecall(ctx context.Context, p *roc.PrecisionRecall) (view.Page, error) {
	chart, err := plotPrecisionRecall(ctx, p)
	return view.Page{view.Chart(chart), view.Figures{
		{capitalised(roc.Labelled("average precision", p.Apparent)), view.Number(p.AveragePrecision)},
		{"Prevalence", view.Number(p.Prevalence)},
		{"Data", fmt.Sprintf("%d rows of %d cases", p.Rows, p.Cases)},
	}, notesOf(p.Notes)}, err
}

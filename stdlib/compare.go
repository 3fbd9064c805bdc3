package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showDifference(_ context.Context, d *roc.Difference) (view.Page, error) {
	if d.Level == 0 {
		return nil, errUnmade("compare")
	}
	if d.Sensitivity != nil && d.Specificity != nil {
		return showPointDifference(d), nil
	}
	var l figureList
	l.number(cmp.Or(d.Names[0], "First"), d.First, 0)
	l.number(cmp.Or(d.Names[1], "Second"), d.Second, 0)
	l.number("Difference", d.Difference, d.SE)
	l.interval(d.Level, d.Low, d.High)
	if math.IsInf(d.DF, 0) || math.IsNaN(d.DF) {
		l.number("Z", d.Z, 0)
	} else if !math.IsNaN(d.Z) {
		l.text("t", view.Number(d.Z)+" on "+view.Number(d.DF)+" degrees of freedom")
	}
	l.p(hypothesis(d), d.P)
	if d.Margin > 0 {
		verdict := shownOrNot(d.NonInferior)
		verdict += fmt.Sprintf(", one-sided at %.4g%%", 50*(1-d.Level))
		l.text(fmt.Sprint("Non-inferiority at a margin of ", d.Margin), verdict)
	}
	l.p("p, equal a and b", d.PCurve)
	l.text("Method", d.Method)
	pairing := map[bool]string{true: "Paired", false: "Unpaired"}[d.Paired]
	return view.Page{view.Heading(pairing + " comparison of " + d.Measure), l.Figures, notesOf(d.Notes)}, nil
}

// hypothesis labels a difference's p-value with what it tests.
func hypothesis(d *roc.Difference) string {
	switch {
	case d.Margin > 0:
		return fmt.Sprintf("p, non-inferior by %v", d.Margin)
	case d.Alternative == "two-sided":
		return "p, two-sided"
	}
	return "p, first " + d.Alternative
}

func differenceTable(differences ...*roc.Difference) (*frame.Frame, error) {
	columns := []frame.Column{frame.Text("first", nil), frame.Text("second", nil), frame.Text("measure", nil)}
	for _, name := range []string{"difference", "SE", "low", "high", hypothesis(differences[0])} {
		columns = append(columns, frame.Numbers(name, nil))
	}
	for _, d := range differences {
		for j, text := range []string{d.Names[0], d.Names[1], d.Measure} {
			columns[j].Text = append(columns[j].Text, text)
		}
		for j, x := range []float64{d.Difference, d.SE, d.Low, d.High, d.P} {
			columns[3+j].Numbers = append(columns[3+j].Numbers, x)
		}
	}
	return frame.New(columns...)
}

//cadxlab:save
func saveDifference(ctx context.Context, path string, d *roc.Difference) error {
	if d.Level == 0 {
		return errUnmade("compare")
	}
	table, err := differenceTable(d)
	if d.Sensitivity != nil {
		table, err = d.Table()
	}
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}

//cadxlab:plot
func plotSignificance(_ context.Context, s *validate.Significance) (*figure.Chart, error) {
	null, err := histogramChart(s.Null, Histogram{})
	if err != nil {
		return nil, err
	}
	null.X.Label, null.Y.Label = "Cross-validated AUC with permuted labels", "Permutations"
	null.Layers = append(null.Layers, figure.Vertical(s.AUC, "True labels"))
	return null, nil
}

//cadxlab:show
func showSignificance(ctx context.Context, s *validate.Significance) (view.Page, error) {
	chart, err := plotSignificance(ctx, s)
	return view.Page{view.Chart(chart), view.Figures{
		{"Cross-validated AUC", view.Number(s.AUC)}, {"Permutations", fmt.Sprint(len(s.Null))}, {"p, one-sided", view.P(s.P)},
	}, notesOf(s.Scores.Notes)}, err
}

func overlayCurves(ctx context.Context, curves []*roc.Curve) (*figure.Chart, error) {
	charts := make([]*figure.Chart, len(curves))
	for i, c := range curves {
		var err error
		if charts[i], err = plotCurve(ctx, c); err != nil {
			return nil, err
		}
	}
	return figure.Overlay(charts...)
}

//cadxlab:plot
func plotSurface(ctx context.Context, s *roc.Surface) (*figure.Chart, error) {
	return overlayCurves(ctx, s.Pairs)
}

//cadxlab:show
func showSurface(ctx context.Context, s *roc.Surface) (view.Page, error) {
	chart, err := plotSurface(ctx, s)
	var l figureList
	l.number(roc.Labelled("Volume under the surface (chance is 1/6)", s.Apparent), s.Volume, s.SE)
	l.interval(s.Level, s.Low, s.High)
	l.number(roc.Labelled("Mean pairwise AUC", s.Apparent), s.MeanAUC, 0)
	l.text("Data", fmt.Sprintf("%d rows of %d cases", s.Rows, s.Cases))
	l.text("Method", s.Method)
	return view.Page{view.Chart(chart), l.Figures, notesOf(s.Notes)}, err
}

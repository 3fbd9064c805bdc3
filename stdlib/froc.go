package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// plotFROC draws the fraction found against the false marks per image.
//
//cadxlab:plot
func plotFROC(_ context.Context, c *froc.Curve) (*figure.Chart, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	chart := &figure.Chart{
		X: figure.Axis{Label: "False marks per image"},
		Y: figure.Axis{Label: "Sensitivity by " + c.By, Max: 1},
	}
	if c.Band != nil {
		band := figure.Band{X: c.Band.NLF, Low: c.Band.Low, High: c.Band.High, Style: figure.Style{Series: 1}}
		chart.Layers = append(chart.Layers, band)
	}
	found, all := c.Found, c.Lesions
	if c.By == "case" && len(c.LLF) > 0 {
		found, all = int(math.Round(c.LLF[len(c.LLF)-1]*float64(c.PositiveCases))), c.PositiveCases
	}
	label := c.Labelled(cmp.Or(c.Name, fmt.Sprintf("%d of %d %ss found", found, all, c.By)))
	const fewPoints = 12 // ratings, whose points matter singly
	style := figure.Style{Series: 1, Label: label}
	chart.Layers = append(chart.Layers, figure.Line{X: c.NLF, Y: c.LLF, Markers: len(c.NLF) <= fewPoints, Style: style})
	return chart, nil
}

//cadxlab:show
func showFROC(ctx context.Context, c *froc.Curve) (view.Page, error) {
	chart, err := plotFROC(ctx, c)
	if err != nil {
		return nil, err
	}
	summary, err := c.Summary(ctx)
	if err != nil {
		return nil, err
	}
	columns := summary.Columns()
	measures, values := columns[0].Text, columns[1].Numbers
	lows, highs := columns[3].Numbers, columns[4].Numbers
	estimates := view.Table{Header: []string{"measure", "value", fmt.Sprintf("%.4g%% interval", 100*c.Level)}}
	for i, measure := range measures {
		estimates.Add(view.Label(measure), view.Value(values[i]), view.Range(lows[i], highs[i]))
	}
	figures := view.Figures{
		{"images", fmt.Sprintf("%d, of which %d normal", c.Images, c.NormalImages)},
		{"cases", fmt.Sprintf("%d, of which %d with lesions", c.Cases, c.PositiveCases)},
		{"lesions found", fmt.Sprintf("%d of %d", c.Found, c.Lesions)},
		{"false marks", fmt.Sprintf("%d, or %s per image", c.FalseMarks,
			view.Number(float64(c.FalseMarks)/float64(c.Images)))},
		{"a hit", c.Hit},
	}
	if c.MaxMarks > 0 {
		figures = append(figures, [2]string{"most marks per image", strconv.Itoa(c.MaxMarks)})
	}
	page := view.Page{view.Heading(c.Labelled("FROC curve")), view.Chart(chart), figures, estimates,
		view.Note("The intervals resample patients, and take the detector as fixed.")}
	return append(page, notesOf(c.Notes)), nil
}

// saveFROC writes the curve's points as a table.
//
//cadxlab:save
func saveFROC(ctx context.Context, path string, c *froc.Curve) error {
	points, err := c.Points()
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, points)
}

//cadxlab:show
func showFROCEstimate(_ context.Context, e froc.Estimate) (view.Page, error) {
	return view.Page{view.Figures{
		{"sensitivity", view.Number(e.Value)},
		{"standard error", view.Number(e.SE)},
		{"interval", view.Interval(e.Low, e.High)},
	}}, nil
}

//cadxlab:show
func showRatings(_ context.Context, r *froc.Ratings) (view.Page, error) {
	return view.Page{view.Text(r.String())}, nil
}

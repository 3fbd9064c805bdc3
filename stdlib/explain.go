package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/explain"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showExplanation(ctx context.Context, e *explain.Explanation) (view.Page, error) {
	chart, err := plotExplanation(ctx, e)
	if err != nil {
		return nil, err
	}
	table := view.Table{Header: []string{"group", "importance", "features"}, Total: len(e.Groups)}
	for _, g := range e.Groups[:min(len(e.Groups), mostBars)] {
		table.Add(view.Label(g.Name), view.Value(g.Importance), view.Count(len(g.Features)))
	}
	return view.Page{
		view.Heading("Importance for the " + e.Scale), view.Chart(chart), table, notesOf(e.Notes),
		view.Note(fmt.Sprintf("A group is the named feature and those that are correlated with it. Its importance is "+
			"the mean size of its part in %d rows, by %s against %d reference rows. Row(i) explains one row.",
			len(e.Parts), e.Method, e.References)),
	}, nil
}

//cadxlab:plot
func plotExplanation(_ context.Context, e *explain.Explanation) (*figure.Chart, error) {
	if len(e.Groups) == 0 {
		return nil, errors.New("this explanation is empty; make one with explain")
	}
	var names []string
	var importance []float64
	for _, g := range e.Groups {
		name := g.Name
		if len(g.Features) > 1 {
			name += fmt.Sprintf(" (+%d)", len(g.Features)-1)
		}
		names, importance = append(names, name), append(importance, g.Importance)
	}
	return largestBars(names, importance, "Mean size of the part in the "+e.Scale)
}

// An explanationStep is one line of a row's explanation.
type explanationStep struct {
	feature, value string
	part           float64
}

// stepsOf returns the largest parts, and then the sum of the others.
func stepsOf(b *explain.Breakdown) (steps []explanationStep, err error) {
	const shown = 10
	if len(b.Parts) == 0 || len(b.Features) != len(b.Parts) || len(b.Values) != len(b.Parts) {
		return nil, errors.New("this explanation of a row is empty or has lost parts; get one from Row")
	}
	for j, part := range b.Parts {
		switch {
		case j < shown || len(b.Parts) == shown+1:
			steps = append(steps, explanationStep{b.Features[j], view.Number(b.Values[j]), part})
			if math.IsNaN(b.Values[j]) {
				steps[j].value = "missing"
			}
		case j == shown:
			steps = append(steps, explanationStep{fmt.Sprintf("%d other features", len(b.Parts)-shown), "", part})
		default:
			steps[shown].part += part
		}
	}
	return steps, nil
}

//cadxlab:show
func showBreakdown(ctx context.Context, b *explain.Breakdown) (view.Page, error) {
	chart, err := plotBreakdown(ctx, b)
	if err != nil {
		return nil, err
	}
	steps, _ := stepsOf(b)
	table := view.Table{Header: []string{"feature", "value", "part"}}
	table.Add(view.Label("baseline"), view.Label(""), view.Value(b.Baseline))
	for _, s := range steps {
		table.Add(view.Label(s.feature), view.Label(s.value), view.Value(s.part))
	}
	table.Add(view.Label("total"), view.Label(""), view.Value(b.Score))
	return view.Page{view.Heading("One row's " + b.Scale), view.Chart(chart), table}, nil
}

// plotBreakdown draws a waterfall, which climbs from the baseline to the score.
//
//cadxlab:plot
func plotBreakdown(_ context.Context, b *explain.Breakdown) (*figure.Chart, error) {
	steps, err := stepsOf(b)
	if err != nil {
		return nil, err
	}
	chart := &figure.Chart{X: figure.Axis{Label: "Parts of the " + b.Scale}, Legend: "below"}
	styles := map[bool]figure.Style{
		true:  {Label: "raises it", Series: 2, Color: "red", Width: 5},
		false: {Label: "lowers it", Series: 1, Color: "blue", Width: 5},
	}
	from := b.Baseline
	for _, s := range slices.Backward(steps) {
		label, y := s.feature, float64(len(chart.Y.Categories))
		if s.value != "" {
			label += " = " + s.value
		}
		chart.Y.Categories = append(chart.Y.Categories, shortened(label))
		bar := figure.Line{X: []float64{from, from + s.part}, Y: []float64{y, y}, Style: styles[s.part > 0]}
		chart.Layers = append(chart.Layers, bar)
		from += s.part
	}
	score := figure.Vertical(b.Score, "this row, "+view.Number(b.Score))
	score.Color = "black"
	chart.Layers = append(chart.Layers, figure.Vertical(b.Baseline, "baseline, "+view.Number(b.Baseline)), score)
	return roomy(chart)
}

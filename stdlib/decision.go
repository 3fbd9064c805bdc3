package stdlib

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/decision"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// DecisionCurve gives the net benefit of acting on each model at each threshold of risk,
// with confidence bands, beside treating everyone and no one. It takes probabilities of
// the same rows, or operating points for tests that say only yes or no, and may end with
// Decisions. The first is the model of interest: NetBenefit reads its curve, and the table
// has its gain over each other strategy.
//
//	model := Binormal{D: 2, A: 1.2, Prior: []float64{0.8, 0.2}}
//	train, test := simulate(model, 300, 1), simulate(model, 1000, 2)
//	both, one := trainLDA(train).Score(test), trainLDA(train.Select("x1")).Score(test)
//	curve := decisionCurve(both, one, Decisions{Names: []string{"Both features", "One"}})
//	fmt.Println(curve.NetBenefit(0.1))
//	curve
//
//cadxlab:verb decisionCurve
func decisionCurve(ctx context.Context, models ...any) (*decision.Curve, error) {
	var options decision.Options
	var scores []data.Scores
	var names []string
	for i, given := range models {
		switch x := given.(type) {
		case data.Scores:
			scores, names = append(scores, x), append(names, "")
		case []data.Scores:
			scores, names = append(scores, x...), append(names, make([]string, len(x))...)
		case *roc.OperatingPoint:
			calls, err := x.Calls()
			if err != nil {
				return nil, err
			}
			scores, names = append(scores, calls), append(names, x.Name)
		case decision.Options:
			if options = x; i < len(models)-1 {
				return nil, fmt.Errorf("Decisions is argument %d of %d; put it last", i+1, len(models))
			}
		default:
			return nil, fmt.Errorf("it got %s; pass scores, as from net.Score(test), or points, as from roc(s).At(4)",
				kindOf(given))
		}
	}
	if options.Names == nil {
		options.Names = names
	}
	return decision.New(ctx, scores, options)
}

//cadxlab:plot
func plotDecisionCurve(_ context.Context, c *decision.Curve) (*figure.Chart, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	x, top := c.Thresholds, c.Prevalence
	var layers []figure.Layer
	for k, m := range c.Models {
		top = max(top, slices.Max(m.High))
		layers = append(layers,
			figure.Band{X: x, Low: m.Low, High: m.High, Style: figure.Style{Series: k + 1}},
			figure.Line{X: x, Y: m.NetBenefit, Style: figure.Style{Series: k + 1, Label: m.Label()}})
	}
	const belowZero = 0.15 // of the height above it; a harmful strategy soon falls far below
	return &figure.Chart{
		X: figure.Axis{Label: "Threshold probability", Max: x[len(x)-1]},
		Y: figure.Axis{Label: "Net benefit", Min: -belowZero * top, Max: top},
		Layers: append(layers,
			figure.Line{X: x, Y: c.TreatAll.NetBenefit, Style: figure.Style{Color: "black", Width: 0.6,
				Label: "Treat all"}},
			figure.Horizontal(0, "Treat none")),
	}, nil
}

//cadxlab:show
func showDecisionCurve(ctx context.Context, c *decision.Curve) (view.Page, error) {
	chart, err := plotDecisionCurve(ctx, c)
	if err != nil {
		return nil, err
	}
	table, err := c.Table()
	if err != nil {
		return nil, err
	}
	shown := view.Table{Header: []string{"threshold", "strategy", "net benefit", "gain of " + c.Models[0].Name}}
	for _, k := range someThresholds(len(c.Thresholds)) {
		for _, s := range append(slices.Clip(c.Models), c.TreatAll) {
			shown.Add(view.Value(c.Thresholds[k]), view.Label(s.Label()),
				view.Estimate(s.NetBenefit[k], s.Low[k], s.High[k]),
				view.Estimate(s.Gain[k], s.GainLow[k], s.GainHigh[k]))
		}
	}
	return view.Page{view.Chart(chart), shown, notesOfTable(table)}, nil
}

// someThresholds picks the positions that a display lists: all of a few, and else those 5% to 50% of the way.
func someThresholds(count int) (positions []int) {
	const few = 10
	for k := range count {
		if count <= few {
			positions = append(positions, k)
		}
	}
	for _, share := range []float64{0.05, 0.1, 0.2, 0.5} {
		if count > few {
			positions = append(positions, int(share*float64(count)+0.5)-1)
		}
	}
	return slices.Compact(positions)
}

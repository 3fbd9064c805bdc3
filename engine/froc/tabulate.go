package froc

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// Tabulate returns a row for each curve: its counts, its sensitivities with their
// intervals at the usual rates of false marks, and its weighted AFROC area.
func Tabulate(ctx context.Context, curves []*Curve) (*frame.Frame, error) {
	rates, names := []float64{0.5, 1, 2, 4}, []string{"images", "cases", "lesions", "found", "false marks"}
	for _, rate := range rates {
		for _, figure := range []string{"sensitivity", "low", "high"} {
			names = append(names, fmt.Sprint(figure, " at ", rate))
		}
	}
	names = append(names, weightedArea)
	summaries := make([]frame.CurveSummary, len(curves))
	for i, c := range curves {
		if err := c.Check(); err != nil {
			return nil, err
		}
		estimates, err := c.estimate(ctx, rates, false)
		if err != nil {
			return nil, err
		}
		var row []float64
		for _, count := range []int{c.Images, c.Cases, c.Lesions, c.Found, c.FalseMarks} {
			row = append(row, float64(count))
		}
		for _, e := range estimates {
			row = append(row, e.Value, e.Low, e.High)
		}
		summaries[i] = frame.CurveSummary{
			Name:    c.Labelled(cmp.Or(c.Name, fmt.Sprint("curve ", i+1))),
			Figures: append(row, c.WeightedAFROC), Notes: c.Notes,
			Method: fmt.Sprintf("by %s; %.4g%% intervals; a hit: %s", c.By, 100*c.Level, c.Hit),
		}
	}
	return frame.OfCurves(names, summaries)
}

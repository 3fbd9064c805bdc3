package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// Summary returns a journal's table of curves: for each, its rows and cases,
// its area with standard error and interval, its sensitivity at 90% specificity
// and the reverse, and the method. For FROC curves it has the counts, the
// sensitivities at 0.5, 1, 2 and 4 false marks per image with their intervals, and
// the weighted AFROC area. Save it as CSV or XLSX.
//
//	d := example("wdbc")
//	summary(roc(d.Scores(d.Names()[0])).Named("Radius"), roc(d.Scores(d.Names()[1])).Named("Texture"))
//
//cadxlab:verb summary
func curveSummary(ctx context.Context, curves ...any) (*frame.Frame, error) {
	var rocs []*roc.Curve
	var frocs []*froc.Curve
	for _, given := range curves {
		switch c := given.(type) {
		case *roc.Curve:
			rocs = append(rocs, c)
		case []*roc.Curve:
			rocs = append(rocs, c...)
		case *froc.Curve:
			frocs = append(frocs, c)
		case []*froc.Curve:
			frocs = append(frocs, c...)
		default:
			return nil, fmt.Errorf("it got %s; pass curves from roc, or curves from froc", kindOf(given))
		}
	}
	switch {
	case frocs == nil:
		return rocSummary(rocs)
	case rocs == nil:
		return froc.Tabulate(ctx, frocs)
	}
	return nil, errors.New("ROC and FROC curves have different measures; summarise each kind apart")
}

func rocSummary(curves []*roc.Curve) (*frame.Frame, error) {
	if err := roc.CheckAll(curves); err != nil {
		return nil, err
	}
	const at = 0.9
	names := []string{
		"rows", "cases", "positives", "negatives", "AUC", "SE", "low", "high",
		"sensitivity at 90% specificity", "specificity at 90% sensitivity",
	}
	summaries := make([]frame.CurveSummary, len(curves))
	for i, c := range curves {
		sensitivity, _ := c.Sensitivity(at) // the curves are checked
		specificity, _ := c.Specificity(at)
		row := []float64{
			float64(c.Rows), float64(c.Cases), float64(c.Positives), float64(c.Negatives),
			c.AUC, c.SE, c.Low, c.High, sensitivity, specificity,
		}
		if c.Rows == 0 { // an exact curve has no counts
			copy(row, slices.Repeat([]float64{math.NaN()}, 4))
		}
		s := frame.CurveSummary{Name: c.Name, Method: c.Kind, Figures: row, Notes: c.Notes}
		namesake := func(other *roc.Curve) bool { return other.Name == c.Name && other.Kind != c.Kind }
		if c.Name != "" && slices.ContainsFunc(curves, namesake) {
			s.Name += ", " + c.Kind // a fit keeps its curve's name
		}
		if c.Method != "" {
			s.Method = fmt.Sprintf("%s; %s, %s", c.Kind, intervalName(c.Level), c.Method)
		}
		if c.Apparent {
			s.Name = strings.TrimSpace(s.Name + " (apparent)")
		}
		summaries[i] = s
	}
	return frame.OfCurves(names, summaries)
}

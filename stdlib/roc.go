package stdlib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// unitChart returns square axes from 0 to 1.
func unitChart(xLabel, yLabel string, layers ...figure.Layer) *figure.Chart {
	return &figure.Chart{X: figure.Axis{Label: xLabel, Max: 1}, Y: figure.Axis{Label: yLabel, Max: 1}, Square: true, Layers: layers}
}

func rocChart(layers ...figure.Layer) *figure.Chart {
	return unitChart("False-positive fraction (1 − specificity)", "True-positive fraction (sensitivity)",
		append([]figure.Layer{figure.Diagonal()}, layers...)...)
}

// markedPoints is the most operating points that are marked one by one.
const markedPoints = 12

//cadxlab:plot
func plotCurve(_ context.Context, c *roc.Curve) (*figure.Chart, error) {
	if err := roc.CheckAll([]*roc.Curve{c}); err != nil {
		return nil, err
	}
	var layers []figure.Layer
	series := figure.Style{Series: 1}
	if c.Band != nil {
		layers = append(layers, figure.Band{X: c.Band.FPF, Low: c.Band.Low, High: c.Band.High, Style: series})
	}
	if points := cmp.Or(c.Empirical(), c); points.Kind == roc.KindEmpirical && len(points.FPF) <= markedPoints+2 {
		last := len(points.FPF) - 1
		layers = append(layers, figure.Points{X: points.FPF[1:last], Y: points.TPF[1:last], Style: series})
	}
	series.Label = curveLabel(c)
	return rocChart(append(layers, figure.Line{X: c.FPF, Y: c.TPF, Style: series})...), nil
}

func curveLabel(c *roc.Curve) string {
	label, name := roc.Labelled("AUC ", c.Apparent)+areaText(c.AUC, c.Low, c.High), c.Name
	if name == "" && c.Kind != roc.KindEmpirical {
		name = strings.ToUpper(c.Kind[:min(1, len(c.Kind))]) + c.Kind[min(1, len(c.Kind)):]
	}
	if c.Name != "" && c.Kind == roc.KindWithinSites {
		name += ", " + c.Kind
	}
	if name == "" {
		return label
	}
	return name + ": " + label
}

// areaText writes a fraction and its interval as journals do, with three
// decimals or as many more as keep the ends apart and short of 1.
func areaText(value, low, high float64) string {
	decimals := 3
	for ; decimals < 6; decimals++ {
		if unit := math.Pow10(-decimals); !(value < 1 && 1-value <= unit/2) && !(low < high && high-low < unit) {
			break
		}
	}
	if !(low < high) {
		return fmt.Sprintf("%.*f", decimals, value)
	}
	return fmt.Sprintf("%.*f (%.*f–%.*f)", decimals, value, decimals, low, decimals, high)
}

// errUnmade refuses a result that a cell wrote as an empty struct.
func errUnmade(maker string) error { return fmt.Errorf("the result is empty; make one with %s", maker) }

func intervalName(level float64) string { return fmt.Sprintf("%.4g%% interval", 100*level) }

func notesOf(notes []string) (page view.Page) {
	for _, note := range notes {
		page = append(page, view.Note(note))
	}
	return page
}

// figureList gathers a result's figures, leaving out those that it does not have.
type figureList struct{ view.Figures }

func (l *figureList) text(name, value string) {
	if value != "" {
		l.Figures = append(l.Figures, view.Figures{{name, value}}...)
	}
}

func (l *figureList) number(name string, value, se float64) {
	switch {
	case se > 0:
		l.text(name, view.Number(value)+" (SE "+view.Number(se)+")")
	case !math.IsNaN(value):
		l.text(name, view.Number(value))
	}
}

func (l *figureList) interval(level, low, high float64) {
	if low < high {
		l.text(intervalName(level), view.Interval(low, high))
	}
}

func (l *figureList) p(name string, p float64) {
	if !math.IsNaN(p) {
		l.text(name, view.P(p))
	}
}

//cadxlab:show
func showCurve(ctx context.Context, c *roc.Curve) (view.Page, error) {
	chart, err := plotCurve(ctx, c)
	if err != nil {
		return nil, err
	}
	var l figureList
	l.number(roc.Labelled("AUC", c.Apparent), c.AUC, c.SE)
	l.interval(c.Level, c.Low, c.High)
	l.p("p against 0.5", c.P)
	if c.Kind == roc.KindProper {
		l.number("c", c.C, 0)
		l.number("Da", c.Da, 0)
	} else {
		l.number("a", c.A, c.SEA)
		l.number("b", c.B, c.SEB)
	}
	if c.Rows > 0 {
		l.text("Data", fmt.Sprintf("%d rows (%d positive, %d negative) of %d cases", c.Rows, c.Positives, c.Negatives, c.Cases))
	}
	if areas := slices.DeleteFunc(slices.Clone(c.FoldAUC), math.IsNaN); len(areas) > 1 {
		mean, sd := stat.MeanStdDev(areas, nil)
		l.text("AUC by fold", fmt.Sprintf("mean %s, SD %s, from %s, in %d folds with both classes",
			view.Number(mean), view.Number(sd), view.Interval(slices.Min(areas), slices.Max(areas)), len(areas)))
	}
	l.text("Method", c.Method)
	return view.Page{view.Chart(chart), l.Figures, notesOf(c.Notes)}, nil
}

//cadxlab:save
func saveCurve(ctx context.Context, path string, c *roc.Curve) error {
	if err := roc.CheckAll([]*roc.Curve{c}); err != nil {
		return err
	}
	columns := []frame.Column{frame.Numbers("fpf", c.FPF), frame.Numbers("tpf", c.TPF)}
	if c.Threshold != nil {
		columns = append(columns, frame.Numbers("threshold", c.Threshold))
	}
	if c.Apparent {
		columns = append(columns, frame.Text("estimate", slices.Repeat([]string{"apparent"}, len(c.FPF))))
	}
	points, err := frame.New(columns...)
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, points)
}

// Summary returns a journal's table of curves: for each, its rows and cases,
// its area with standard error and interval, its sensitivity at 90% specificity
// and the reverse, and the method. For FROC curves it has the counts, the
// sensitivities at 0.5, 1, 2 and 4 false marks an image with their intervals, and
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
	names := []string{"rows", "cases", "positives", "negatives", "AUC", "SE", "low", "high", "sensitivity at 90% specificity", "specificity at 90% sensitivity"}
	summaries := make([]frame.CurveSummary, len(curves))
	for i, c := range curves {
		sensitivity, _ := c.Sensitivity(at) // the curves are checked
		specificity, _ := c.Specificity(at)
		row := []float64{float64(c.Rows), float64(c.Cases), float64(c.Positives), float64(c.Negatives), c.AUC, c.SE, c.Low, c.High, sensitivity, specificity}
		if c.Rows == 0 { // an exact curve has no counts
			copy(row, slices.Repeat([]float64{math.NaN()}, 4))
		}
		s := frame.CurveSummary{Name: c.Name, Method: c.Kind, Figures: row, Notes: c.Notes}
		if c.Name != "" && slices.ContainsFunc(curves, func(other *roc.Curve) bool { return other.Name == c.Name && other.Kind != c.Kind }) {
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

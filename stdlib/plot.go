package stdlib

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/plot"

	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// Plot draws results on one pair of axes, each in a colour of its own. It takes
// curves, charts and anything else that has a plot, or slices of them. Slices of
// numbers are drawn as by line: plot(y) or plot(x, y). A Figure at the end does
// what With does.
//
//	x := linspace(0, 1, 50)
//	seen := scatter([]float64{0.2, 0.7}, []float64{0.3, 0.6}).Named("Seen")
//	plot(line(x, x).Named("Model"), seen).With(Figure{Title: "Fit"})
//
//cadxlab:verb plot
func overlay(ctx context.Context, results ...any) (*figure.Chart, error) {
	return combine(ctx, figure.Overlay, results)
}

// Panels sets plots side by side in one figure, lettered A, B, C and so on. It
// takes what plot takes. Figure's Columns sets how many stand in a row.
//
//	x := linspace(0, 1, 50)
//	panels(line(x, x), histogram(x)).With(Figure{WidthMM: 170})
//
//cadxlab:verb panels
func panels(ctx context.Context, results ...any) (*figure.Chart, error) {
	return combine(ctx, figure.Panels, results)
}

func combine(
	ctx context.Context,
	join func(...*figure.Chart) (*figure.Chart, error),
	results []any,
) (*figure.Chart, error) {
	var options figure.Figure
	if n := len(results); n > 0 {
		if last, ok := results[n-1].(figure.Figure); ok {
			options, results = last, results[:n-1]
		}
	}
	charts, err := chartsOf(ctx, results)
	if err != nil {
		return nil, err
	}
	chart, err := join(charts...)
	if err != nil {
		return nil, err
	}
	return chart.With(options)
}

func chartsOf(ctx context.Context, results []any) (charts []*figure.Chart, err error) {
	if len(results) == 0 {
		return nil, errors.New("there is nothing to plot")
	}
	if y, err := numbersOf(results[len(results)-1]); err == nil && len(results) <= 2 {
		x := results[0]
		if len(results) == 1 {
			x, _ = linspace(0, float64(len(y)-1), len(y)) // line reports an empty y
		}
		chart, err := lineChart(x, y, Series{})
		return []*figure.Chart{chart}, err
	}
	for _, result := range results {
		more, err := chartsOfOne(ctx, result)
		if err != nil {
			return nil, err
		}
		charts = append(charts, more...)
	}
	return charts, nil
}

func chartsOfOne(ctx context.Context, result any) (charts []*figure.Chart, err error) {
	result = withoutCaption(result)
	if draw, argument, ok := handlerFor(plotters(), result); ok {
		chart, err := draw(ctx, argument)
		return []*figure.Chart{chart}, err
	}
	list := reflect.ValueOf(result)
	if _, err := numbersOf(result); err == nil || list.Kind() != reflect.Slice {
		return nil, fmt.Errorf("%s has no plot here; pass curves or charts, such as roc(s), line(x, y) or histogram(x)",
			kindOf(result))
	}
	for i := range list.Len() {
		more, err := chartsOfOne(ctx, list.Index(i).Interface())
		if err != nil {
			return nil, err
		}
		charts = append(charts, more...)
	}
	return charts, ctx.Err()
}

//cadxlab:plot
func plotChart(_ context.Context, chart *figure.Chart) (*figure.Chart, error) { return chart, nil }

//cadxlab:plot
func plotGonum(_ context.Context, p *plot.Plot) (*figure.Chart, error) { return figure.FromPlot(p) }

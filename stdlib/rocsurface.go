package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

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

package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// Compare tests the difference between two ROC curves, two FROC curves or two
// operating points: the first less the second. ROC curves and points are paired
// when they hold the same source rows, or the same cases of one file with a row
// each, and unpaired when they share nothing. Otherwise Pairing must say which.
// Scores stand for their curve. For two points, the result's Sensitivity and
// Specificity each hold a difference, with a score interval and McNemar's test if
// paired, and Ratios compares their likelihood ratios.
//
//	d := simulate(Binormal{D: 2, A: 1, B: 1}, 200, 1)
//	first, second := roc(d.Scores("x1")), roc(d.Scores("x2"))
//	show(compare(first, second))
//	show(compare(first, second, Comparison{Partial: []float64{0, 0.2}}))
//	compare(first.At(0.5), second.At(0.5), Comparison{Margin: 0.1}).Sensitivity
//
//cadxlab:verb compare
func compareCurves(ctx context.Context, first, second any, options roc.Comparison) (*roc.Difference, error) {
	a, firstIsFROC := first.(*froc.Curve)
	if b, ok := second.(*froc.Curve); ok && firstIsFROC {
		return froc.Compare(ctx, a, b, options)
	}
	p, firstIsPoint := first.(*roc.OperatingPoint)
	if q, ok := second.(*roc.OperatingPoint); ok && firstIsPoint {
		return roc.ComparePoints(ctx, p, q, options)
	}
	var curves [2]*roc.Curve
	for i, given := range []any{first, second} {
		var err error
		switch x := given.(type) {
		case *roc.Curve:
			curves[i] = x
		case data.Scores:
			curves[i], err = roc.NewContext(ctx, x, roc.Options{})
		default:
			err = fmt.Errorf("it got %s and %s; pass two curves from roc, two from froc, or two points from At",
				kindOf(first), kindOf(second))
		}
		if err != nil {
			return nil, err
		}
	}
	return roc.Compare(ctx, curves[0], curves[1], options)
}

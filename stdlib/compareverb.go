package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// Compare tests the difference between two ROC curves, or two FROC curves: the
// first less the second. ROC curves are paired when they hold the same source
// rows, or the same cases of one file with a row each, and unpaired when they
// share nothing. Otherwise Pairing must say which. Scores stand for their curve.
//
//	d := simulate(Binormal{D: 2, A: 1, B: 1}, 200, 1)
//	first, second := roc(d.Scores("x1")), roc(d.Scores("x2"))
//	show(compare(first, second))
//	compare(first, second, Comparison{Partial: []float64{0, 0.2}})
//
//cadxlab:verb compare
func compareCurves(ctx context.Context, first, second any, options roc.Comparison) (*roc.Difference, error) {
	a, firstIsFROC := first.(*froc.Curve)
	if b, ok := second.(*froc.Curve); ok && firstIsFROC {
		return froc.Compare(ctx, a, b, options)
	}
	var curves [2]*roc.Curve
	for i, given := range []any{first, second} {
		var err error
		switch x := given.(type) {
		case *roc.Curve:
			curves[i] = x
		case data.Scores:
			curves[i], err = roc.New(x, roc.Options{})
		default:
			err = fmt.Errorf("it got %s and %s; pass two curves from roc, or two from froc", kindOf(first), kindOf(second))
		}
		if err != nil {
			return nil, err
		}
	}
	return roc.Compare(ctx, curves[0], curves[1], options)
}

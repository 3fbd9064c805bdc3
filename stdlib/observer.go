package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotObserver(ctx context.Context, o *simulate.Observer) (*figure.Chart, error) {
	switch features := len(o.Names()); {
	case features == 0:
		return nil, data.ErrUntrained
	case features > 2:
		return nil, fmt.Errorf("an observer of %d features has no picture; plot its ROC()", features)
	}
	return ownChart(ctx, o)
}

//cadxlab:show
func showObserver(_ context.Context, o *simulate.Observer) (view.Page, error) {
	if o.Names() == nil {
		return nil, data.ErrUntrained
	}
	page := view.Page{view.Heading("The " + o.String())}
	if len(o.Classes()) > 2 {
		return page, nil
	}
	snr, err := o.SNR()
	if err != nil {
		return nil, err
	}
	curve, err := o.ROC()
	if err != nil {
		return nil, err
	}
	return append(page, view.Figures{{"AUC", view.Number(curve.AUC)}, {"Signal-to-noise ratio", view.Number(snr)}}), nil
}

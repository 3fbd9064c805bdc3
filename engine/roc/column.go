package roc

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// Outline returns what a table shows and saves of the curve. Its points are the curve's own.
//
//cadxlab:hide
func (c *Curve) Outline() column.Outline {
	return column.Outline{AUC: c.AUC, SE: c.SE, Low: c.Low, High: c.High, FPF: c.FPF, TPF: c.TPF}
}

// Curves returns a column of ROC curves.
//
//cadxlab:method Curves
func Curves(f *frame.Frame, name string) ([]*Curve, error) {
	c, err := f.Find(name)
	if err != nil {
		return nil, err
	}
	if c.Kind != column.CurveKind {
		return nil, fmt.Errorf("column %q holds %v, not ROC curves", c.Name, c.Kind)
	}
	curves := make([]*Curve, len(c.Curves))
	for row, held := range c.Curves {
		curves[row], _ = held.(*Curve) // a missing one is nil
	}
	return curves, nil
}

package figure

import (
	"errors"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

// FromPlot wraps a plot that was made with gonum/plot itself.
func FromPlot(p *plot.Plot) (*Chart, error) {
	if p == nil || p.TextHandler == nil {
		return nil, errors.New("the plot is not set up; make it with plot.New()")
	}
	return &Chart{foreign: p}, nil
}

func drawForeign(c *Chart, on draw.Canvas) {
	p := *c.foreign
	override(&p.Title.Text, c.Title)
	adapt(&p.X, c.X)
	adapt(&p.Y, c.Y)
	on.Push()
	defer on.Pop()
	p.Draw(on)
}

// adapt applies what With changed to a gonum axis.
func adapt(axis *plot.Axis, changes Axis) {
	override(&axis.Label.Text, changes.Label)
	if changes.Min != changes.Max {
		axis.Min, axis.Max = changes.Min, changes.Max
	}
	if changes.Log {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
}

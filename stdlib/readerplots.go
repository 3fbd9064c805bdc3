package stdlib

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// plotReaderStudy draws each reader faintly, behind the mean of each treatment.
//
//cadxlab:plot
func plotReaderStudy(_ context.Context, s *mrmc.Study) (*figure.Chart, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	switch parts := s.Parts(); {
	case len(parts) == 2 && s.Measure == mrmc.Specificity:
		return readerPoints(parts[1], parts[0]), nil
	case len(parts) == 2:
		return readerPoints(parts[0], parts[1]), nil
	case s.Measure == mrmc.Sensitivity || s.Measure == mrmc.Specificity:
		return readerValues(s), nil
	}
	return readerCurves(s)
}

func readerCurves(s *mrmc.Study) (*figure.Chart, error) {
	var readers, means []figure.Layer
	for i, t := range s.Treatments {
		curves := slices.DeleteFunc(slices.Clone(t.Curves), func(c *roc.Curve) bool { return c == nil })
		average, err := roc.AverageTPF(curves...)
		if err != nil {
			return nil, err
		}
		each := figure.Line{Style: figure.Style{Series: i + 1, Faint: true}}
		for _, c := range curves {
			each.X = append(append(each.X, c.FPF...), math.NaN())
			each.Y = append(append(each.Y, c.TPF...), math.NaN())
		}
		if !t.Algorithm {
			readers = append(readers, each)
		}
		label := treatmentName(t.Name) + ": " + shortMeasure(s.Measure) + " " + areaText(t.Mean, t.Low, t.High)
		style := figure.Style{Series: i + 1, Label: label, Width: 1.3}
		means = append(means, figure.Line{X: average.FPF, Y: average.TPF, Style: style})
	}
	if s.Measure == mrmc.WeightedAFROC {
		return unitChart("Fraction of normal cases with a false mark", "Weighted fraction of lesions found",
			append(readers, means...)...), nil
	}
	return rocChart(append(readers, means...)...), nil
}

// shortMeasure names a measure in a legend, without its range or specificity.
func shortMeasure(measure string) string {
	measure, _, _ = strings.Cut(measure, ",")
	measure, _, _ = strings.Cut(measure, " at ")
	return strings.Replace(measure, mrmc.WeightedAFROC, "area", 1)
}

// readerPoints draws operating points, with both intervals of each treatment's mean.
func readerPoints(sensitivity, specificity *mrmc.Study) *figure.Chart {
	var readers, means []figure.Layer
	for i, y := range sensitivity.Treatments {
		x := specificity.Treatments[i]
		each := figure.Points{Style: figure.Style{Series: i + 1, Faint: true}}
		for r, tpf := range y.ByReader {
			if fpf := 1 - x.ByReader[r]; !math.IsNaN(fpf + tpf) {
				each.X, each.Y = append(each.X, fpf), append(each.Y, tpf)
			}
		}
		if !y.Algorithm && each.X != nil {
			readers = append(readers, each)
		}
		style := figure.Style{Series: i + 1}
		fpf, tpf := []float64{1 - x.Mean}, []float64{y.Mean}
		means = append(means,
			figure.ErrorBars{X: fpf, Low: []float64{y.Low}, High: []float64{y.High}, Style: style},
			figure.ErrorBars{
				X: tpf, Low: []float64{1 - x.High}, High: []float64{1 - x.Low}, Horizontal: true, Style: style,
			},
		)
		style.Label = fmt.Sprintf("%s: sensitivity %.3f, specificity %.3f", treatmentName(y.Name), y.Mean, x.Mean)
		style.Width = 1.4
		means = append(means, figure.Points{X: fpf, Y: tpf, Style: style})
	}
	return rocChart(append(readers, means...)...)
}

// readerValues joins each reader's values across treatments, beside the means and their intervals.
func readerValues(s *mrmc.Study) *figure.Chart {
	chart := &figure.Chart{
		X: figure.Axis{Min: -0.5, Max: float64(len(s.Treatments)) - 0.5},
		Y: figure.Axis{Label: capitalised(s.Measure), Max: 1},
	}
	for r := range s.Readers {
		line := figure.Line{Markers: true, Style: figure.Style{Color: "grey", Faint: true}}
		for i, t := range s.Treatments {
			if !t.Algorithm && !math.IsNaN(t.ByReader[r]) {
				line.X, line.Y = append(line.X, float64(i)), append(line.Y, t.ByReader[r])
			}
		}
		if line.X != nil {
			chart.Layers = append(chart.Layers, line)
		}
	}
	for i, t := range s.Treatments {
		at, style := []float64{float64(i)}, figure.Style{Series: i + 1}
		chart.X.Categories = append(chart.X.Categories, treatmentName(t.Name))
		bar := figure.ErrorBars{X: at, Low: []float64{t.Low}, High: []float64{t.High}, Style: style}
		style.Label = treatmentName(t.Name) + ": " + areaText(t.Mean, t.Low, t.High)
		style.Width = 1.4
		chart.Layers = append(chart.Layers, bar, figure.Points{X: at, Y: []float64{t.Mean}, Style: style})
	}
	return chart
}

// plotReaderDesign gives each reader a row, with a strip for each treatment that
// covers the cases read.
//
//cadxlab:plot
func plotReaderDesign(_ context.Context, d *mrmc.Design) (*figure.Chart, error) {
	p := d.Pattern()
	if len(p.Read) == 0 {
		return nil, errUnmade("mrmc")
	}
	cases := len(p.Read[0][0])
	slices.Reverse(p.Readers) // the first is at the top
	chart := &figure.Chart{
		X:      figure.Axis{Label: fmt.Sprintf("Cases: %d negative, then %d positive", p.Negatives, cases-p.Negatives)},
		Y:      figure.Axis{Label: "Reader", Min: -0.5, Max: float64(len(p.Readers)) - 0.5, Categories: p.Readers},
		Legend: "below",
	}
	chart.X.Max = float64(cases)
	const filled = 0.8 // of a reader's row
	height := filled / float64(len(p.Treatments))
	for t, readers := range p.Read {
		strips := figure.Boxes{Style: figure.Style{Series: t + 1, Label: treatmentName(p.Treatments[t])}}
		for r, read := range readers {
			top := float64(len(readers)-1-r) + filled/2 - float64(t)*height
			for from, to := range runsOf(read) {
				strips.Add(float64(from), float64(to), top-height, top)
			}
		}
		chart.Layers = append(chart.Layers, strips)
	}
	if p.Negatives > 0 && p.Negatives < cases {
		chart.Layers = append(chart.Layers, figure.Vertical(float64(p.Negatives), ""))
	}
	return chart, nil
}

// runsOf yields the start and the end of each run of true values.
func runsOf(values []bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for i := 0; i <= len(values); i++ {
			if i < len(values) && values[i] {
				continue
			}
			if i > from && !yield(from, i) {
				return
			}
			from = i + 1
		}
	}
}

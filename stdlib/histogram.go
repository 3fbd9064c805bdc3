package stdlib

import (
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// Histogram says how values are counted and drawn.
//
//cadxlab:options Histogram
type Histogram struct {
	Bins    int    // of equal width; by default their width is a round number
	Density bool   // scale each histogram to an area of 1
	Label   string // in the legend
	Color   string // as in Series
}

// Histogram counts a slice of numbers in bins, each of which holds its lower edge.
// Of Scores it draws a histogram for each class, in the same bins.
//
//	histogram([]float64{1.2, 1.9, 2.1, 2.2, 3.5}, Histogram{Bins: 3})
//
//cadxlab:verb histogram
func histogramChart(values any, options Histogram) (*figure.Chart, error) {
	chart := figure.Chart{Y: figure.Axis{Label: "Count"}}
	sets, labels := make([][]float64, 1), []string{options.Label}
	var err error
	if s, ok := values.(data.Scores); ok {
		chart.X.Label = "Score"
		sets, labels, err = byClass(s)
	} else {
		sets[0], err = numbersOf(values)
	}
	if err != nil {
		return nil, err
	}
	histograms, err := figure.Bin(options.Bins, sets...)
	if err != nil {
		return nil, err
	}
	var layers []figure.Layer
	for i, h := range histograms {
		if options.Density {
			chart.Y.Label = "Density"
			for j := range h.Counts {
				h.Counts[j] /= float64(max(len(sets[i]), 1)) * (h.Edges[j+1] - h.Edges[j])
			}
		}
		h.Style = figure.Style{Label: labels[i], Color: options.Color}
		layers = append(layers, h)
	}
	return newChart(chart, layers...)
}

func byClass(s data.Scores) (sets [][]float64, names []string, err error) {
	if err := s.Check(); err != nil {
		return nil, nil, err
	}
	sets = make([][]float64, slices.Max(s.Truth)+1)
	for i, class := range s.Truth {
		sets[class] = append(sets[class], s.Value[i])
	}
	names = slices.Clone(s.Classes)
	for class := len(names); class < len(sets); class++ {
		names = append(names, fmt.Sprint("class ", class))
	}
	return sets, names, nil
}

package figure_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/stdlib/figure"
)

func Example() {
	chart := &figure.Chart{
		X:      figure.Axis{Label: "False-positive fraction", Max: 1},
		Y:      figure.Axis{Label: "True-positive fraction", Max: 1},
		Square: true,
		Layers: []figure.Layer{
			figure.Diagonal(),
			figure.Line{X: []float64{0, 0.2, 1}, Y: []float64{0, 0.8, 1}, Style: figure.Style{Label: "Reader"}},
		},
	}
	svg, err := figure.SVG(chart)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chart)
	fmt.Println(bytes.Contains(svg, []byte(">Reader</text>")))
	// Output:
	// Plot (True-positive fraction against False-positive fraction)
	//   diagonal
	//   Reader: line of 3 points
	// true
}

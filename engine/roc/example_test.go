package roc_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// The positive has the higher score in 8 of the 9 pairs of a negative and a positive row.
func Example() {
	s := data.Scores{Value: []float64{1, 2, 3, 4, 5, 6}, Truth: []int{0, 0, 1, 0, 1, 1}}
	curve, err := roc.New(s, roc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	point, err := curve.At(3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AUC %.3f\n", curve.AUC)
	fmt.Printf("sensitivity %.3f, specificity %.3f\n", point.Sensitivity, point.Specificity)
	// Output:
	// AUC 0.889
	// sensitivity 1.000, specificity 0.667
}

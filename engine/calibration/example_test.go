package calibration_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
)

// The model predicts 4 events among these rows, and 3 occur.
func Example() {
	s := data.Scores{
		Value: []float64{0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9},
		Truth: []int{0, 0, 1, 0, 0, 1, 0, 1},
	}
	report, err := calibration.Assess(context.Background(), s, calibration.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("observed/expected %.2f, Brier score %.3f\n", report.ObservedExpected, report.Brier)
	// Output: observed/expected 0.75, Brier score 0.225
}

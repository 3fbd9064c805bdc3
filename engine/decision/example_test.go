package decision_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/decision"
)

// At a threshold of 0.2, the model treats both positives and one negative: (2 - 1/4) / 5.
func Example() {
	s := data.Scores{Value: []float64{0.05, 0.1, 0.3, 0.6, 0.9}, Truth: []int{0, 0, 0, 1, 1}}
	curve, err := decision.New(context.Background(), []data.Scores{s}, decision.Options{Thresholds: []float64{0.2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("model %.2f, treat all %.2f\n", curve.Models[0].NetBenefit[0], curve.TreatAll.NetBenefit[0])
	// Output: model 0.35, treat all 0.25
}

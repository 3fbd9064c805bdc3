package mrmc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/mrmc"
)

// Three groups of readers each read a third of the cases.
func Example() {
	ctx := context.Background()
	model := mrmc.RoeMetz{AUC: []float64{0.9, 0.8}, Readers: 12, Negatives: 90, Positives: 90, Groups: 3}
	ratings, err := mrmc.Simulate(ctx, model, 1)
	if err != nil {
		log.Fatal(err)
	}
	study, err := mrmc.Analyse(ctx, ratings, mrmc.Readers{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(study.Design)
	fmt.Println("the interval holds the true gain:", study.Low < 0.1 && 0.1 < study.High)
	// Output:
	// split-plot; 1440 of 4320 possible reads
	// the interval holds the true gain: true
}

package simulate_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/simulate"
)

// With equal variances and means 1 apart, the ideal observer's AUC is Φ(1/√2).
func Example() {
	observer, err := simulate.Ideal(simulate.Binormal{A: 1})
	if err != nil {
		log.Fatal(err)
	}
	curve, err := observer.ROC()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AUC %.4f\n", curve.AUC)
	// Output: AUC 0.7602
}

package classify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
)

// One of four rows without the sign is positive, and three of four with it. So the log-odds
// are ln(1/3) without it, and the log odds ratio is ln 9.
func Example() {
	d, err := data.New(data.Parts{
		Names:    []string{"spiculated"},
		Features: [][]float64{{0, 0, 0, 0, 1, 1, 1, 1}},
		Truth:    []int{0, 0, 0, 1, 0, 1, 1, 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	model, err := classify.TrainLogistic(context.Background(), d, classify.Logistic{})
	if err != nil {
		log.Fatal(err)
	}
	coefficients, err := model.Coefficients(1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", coefficients)
	// Output: [-1.099 2.197]
}

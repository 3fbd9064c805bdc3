package npga_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/npga"
)

// One negative row lies among the positives, so no threshold is right on every row.
// The front holds the best trade-offs between the two kinds of error.
func Example() {
	d, err := data.New(data.Parts{
		Names:    []string{"size"},
		Features: [][]float64{{1, 2, 3, 4, 5, 6, 7, 8}},
		Truth:    []int{0, 0, 0, 1, 0, 1, 1, 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	front, err := npga.Train(context.Background(), d, npga.Rules{}, npga.Options{Population: 50, Generations: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range front.Points {
		fmt.Println("sensitivity", point.Sensitivity, "specificity", point.Specificity)
	}
	// Output:
	// sensitivity 0.75 specificity 1
	// sensitivity 1 specificity 0.75
}

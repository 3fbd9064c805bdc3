package baseline_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/baseline"
	"github.com/cadxlab/cadxlab/engine/data"
)

// The first patient has two rows, but her age counts once.
func Example() {
	d, err := data.New(data.Parts{
		Names:    []string{"age"},
		Features: [][]float64{{70.5, 70.5, 49.5}},
		Truth:    []int{1, 1, 0},
		Case:     []string{"a", "a", "b"},
	})
	if err != nil {
		log.Fatal(err)
	}
	description, err := baseline.Describe(d, baseline.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(description.Groups, description.Cases, description.Variables[0].Summaries[0].Mean)
	// Output: [All 0 1] [2 1 1] 60
}

package parameters_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/parameters"
)

func Example() {
	cells := []dsl.Cell{{Source: "repeats := 10\nsizes := []int{100}\ntrials := repeats * len(sizes)"}}
	settings, err := parameters.Parse([]string{"repeats=500", "sizes=[160, 1000]"})
	if err != nil {
		log.Fatal(err)
	}
	cells, _, err = parameters.Apply(dsl.NewSession(dsl.Library{}), cells, []int{0}, settings)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cells[0].Source)
	// Output:
	// repeats := 500
	// sizes := []int{160, 1000}
	// trials := repeats * len(sizes)
}

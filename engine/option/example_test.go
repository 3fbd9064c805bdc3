package option_test

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/option"
)

func ExampleOr() {
	type Search struct {
		Crossover float64 `zero:"honoured"` // 0.3 by default
	}
	for _, search := range []Search{{}, {Crossover: 0.5}, {Crossover: option.Zero}} {
		fmt.Println(option.Or(search.Crossover, 0.3))
	}
	// Output:
	// 0.3
	// 0.5
	// 0
}

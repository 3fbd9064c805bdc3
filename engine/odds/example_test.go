package odds_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/odds"
)

// The odds are 3 to 1 with the sign, and 1 to 3 without it.
func Example() {
	d, err := data.New(data.Parts{
		Names:    []string{"spiculated"},
		Features: [][]float64{{0, 0, 0, 0, 1, 1, 1, 1}},
		Truth:    []int{0, 0, 0, 1, 0, 1, 1, 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	r, err := odds.Fit(context.Background(), d, odds.Options{})
	if err != nil {
		log.Fatal(err)
	}
	term := r.Terms[0]
	fmt.Printf("%s: %.1f (%.2f to %.0f)\n", term.Name, term.Ratio, term.Low, term.High)
	// Output: spiculated: 9.0 (0.37 to 221)
}

package selection_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// The first two of 20 features separate the classes, and the others are noise.
func Example() {
	ctx := context.Background()
	d, err := simulate.Sample(ctx, simulate.Features{Total: 20, Good: 2, AzGood: 0.85}, 400, 1)
	if err != nil {
		log.Fatal(err)
	}
	selected, err := selection.Select(ctx, d, selection.Options{Count: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(slices.Values(selected.Features)))
	fmt.Printf("nested AUC %.1f\n", selected.AUC)
	// Output:
	// [x1 x2]
	// nested AUC 0.9
}

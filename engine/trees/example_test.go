package trees_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/trees"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	fit, held, _ := d.Split(0.7, 1)
	forest, _ := trees.TrainForest(ctx, fit, trees.Forest{Trees: 100})
	s, _ := forest.Score(ctx, held)
	fmt.Println(forest.Trees, s.Len() == held.Len())
	// Output: 100 true
}

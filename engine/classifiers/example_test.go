package classifiers_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	trainer, _ := classifiers.Trainer("boosting", classifiers.Settings{Quick: true})
	c, _ := trainer(ctx, d)
	fmt.Printf("%T\n", c)
	// Output: *trees.Ensemble
}

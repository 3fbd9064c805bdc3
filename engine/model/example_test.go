package model_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	l, _ := classify.TrainLDA(ctx, d)
	text, _ := model.Marshal(l)
	fmt.Println(model.HeaderOf(text))
	// Output: {cadxlab-linear 1}
}

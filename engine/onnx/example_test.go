package onnx_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/onnx"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	l, _ := classify.TrainLDA(ctx, d)
	file, err := onnx.Encode(l) // ready for os.WriteFile
	fmt.Println(len(file) > 0, err)
	// Output: true <nil>
}

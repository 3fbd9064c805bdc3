package modelfile_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/modelfile"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	l, _ := classify.TrainLDA(ctx, d)
	text, _ := l.MarshalJSON()
	loaded, _ := modelfile.Decode(text)
	fmt.Println(loaded.Classes())
	// Output: [benign malignant]
}

package pipeline_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	lda, _ := classifiers.Trainer("lda", classifiers.Settings{})
	m, _ := pipeline.Train(ctx, d, pipeline.Prepare{MaxCorrelation: 0.9}, lda)
	fmt.Println(m.Names()[:3])
	// Output: [mean radius mean texture mean smoothness]
}

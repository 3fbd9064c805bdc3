package explain_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/explain"
	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	ctx := context.Background()
	d, _ := table.Example(ctx, "wdbc")
	l, _ := classify.TrainLogistic(ctx, d, classify.Logistic{Penalty: "lasso", Lambda: 0.05})
	e, _ := explain.Explain(ctx, l, d, explain.Options{})
	fmt.Println(e.Top(1), "explains the", e.Scale)
	// Output: [mean concave points] explains the probability of malignant
}

package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/validate"
)

// Cross-validate a Bayesian network on the Wisconsin breast cancer data.
func Example() {
	ctx := context.Background()
	wdbc, err := table.Example(ctx, "wdbc")
	if err != nil {
		log.Fatal(err)
	}
	trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		return bann.Train(ctx, d, bann.Options{})
	}
	scores, err := validate.CrossValidate(ctx, wdbc, trainer, validate.CV{Folds: 3})
	if err != nil {
		log.Fatal(err)
	}
	curve, err := roc.New(scores, roc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(curve.AUC >= 0.99)
	// Output: true
}

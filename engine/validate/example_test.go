package validate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/validate"
)

// Cross-validate a linear discriminant on the Wisconsin breast cancer data.
func Example() {
	ctx := context.Background()
	wdbc, err := table.Example(ctx, "wdbc")
	if err != nil {
		log.Fatal(err)
	}
	trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		return classify.TrainLDA(ctx, d)
	}
	scores, err := validate.CrossValidate(ctx, wdbc, trainer, validate.CV{Folds: 5})
	if err != nil {
		log.Fatal(err)
	}
	curve, err := roc.NewContext(ctx, scores, roc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d scores, AUC %.2f\n", scores.Len(), curve.AUC)
	// Output: 569 scores, AUC 0.99
}

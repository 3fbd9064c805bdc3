package selection

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
)

// builtIn returns the trainer that a Classifier option names. A search trains
// thousands of classifiers, so it gets the quicker form of each.
func builtIn(name string, hidden, seed int, searching bool) data.Trainer {
	trainer, err := classifiers.Trainer(name, classifiers.Settings{Hidden: hidden, Seed: seed, Quick: searching})
	if err != nil {
		return func(context.Context, *data.Dataset) (data.Classifier, error) { return nil, err }
	}
	return trainer
}

package selection

import (
	"cmp"
	"context"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
)

// builtIn returns the trainer that a Classifier option names. A search trains
// thousands of networks, so there "bann" uses the quicker evidence method.
func builtIn(name string, hidden, seed int, searching bool) data.Trainer {
	return func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		switch name {
		case classifierLogistic:
			return classify.TrainLogistic(ctx, d, classify.Logistic{})
		case "ann":
			return classify.TrainANN(ctx, d, classify.ANN{Hidden: cmp.Or(hidden, 2), Seed: seed})
		case "bann":
			options := bann.Options{Hidden: hidden, Seed: seed}
			if searching {
				options.Method, options.Hidden = "evidence", cmp.Or(hidden, 3)
			}
			return bann.Train(ctx, d, options)
		}
		return classify.TrainLDA(ctx, d)
	}
}

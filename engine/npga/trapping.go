package npga

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// TrappedBelow is how far below the best run's training area a trapped run ends.
const TrappedBelow = 0.05

// Restarts are the outcomes of backpropagation from many random starts.
//
//cadxlab:type Restarts
type Restarts struct {
	Trapped     float64   // the fraction of runs whose training AUC is more than 0.05 below the best
	AUC         []float64 // each run's training AUC
	Best, Worst *classify.Perceptron
}

// RestartANN trains a conventional network from the given number of random starts, and
// reports how often it stops in a local minimum.
//
//	restartANN(simulate(XOR{}, 200, 1), 50, ANN{Hidden: 2}).Trapped
//
//cadxlab:verb restartANN
func RestartANN(ctx context.Context, d *data.Dataset, runs int, options classify.ANN) (*Restarts, error) {
	const maxRuns = 100_000
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	if classes := len(d.Classes()); classes > 2 {
		return nil, fmt.Errorf("runs are compared by ROC area, which is for two classes, but the data has %d", classes)
	}
	if runs < 2 || runs > maxRuns {
		return nil, fmt.Errorf("there are %d runs, but must be between 2 and %d", runs, maxRuns)
	}
	task := parallel.Begin(ctx, "restartANN", runs)
	defer task.End()
	r := &Restarts{AUC: make([]float64, runs)}
	networkModel, err := parallel.Map(ctx, runs, func(ctx context.Context, run int) (*classify.Perceptron, error) {
		defer task.Advance(1)
		own := options
		own.Seed = int(seed.Mix(options.Seed, "restartANN", run))
		network, err := classify.TrainANN(ctx, d, own)
		if err != nil {
			return nil, err
		}
		s, err := network.Score(ctx, d)
		r.AUC[run] = new(roc.Ranker).AUC(s.Value, s.Truth)
		return network, err
	})
	if err != nil {
		return nil, err
	}
	best, trapped := slices.Max(r.AUC), 0
	for _, area := range r.AUC {
		if area < best-TrappedBelow {
			trapped++
		}
	}
	r.Trapped = float64(trapped) / float64(runs)
	r.Best = networkModel[slices.Index(r.AUC, best)]
	r.Worst = networkModel[slices.Index(r.AUC, slices.Min(r.AUC))]
	return r, nil
}

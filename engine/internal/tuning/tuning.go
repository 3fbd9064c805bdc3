// Package tuning holds what classifiers share when they choose a setting in inner folds.
package tuning

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// DefaultFolds is the usual number of inner folds.
const DefaultFolds = 5

// Folds deals the cases into at most the given number of folds, and returns each row's
// fold and that number. It is 0 if some fold would leave a class with no training row.
func Folds(ids []string, truth []int, folds, seed int) ([]int, int) {
	cases := data.GroupCases(ids, truth)
	folds = min(folds, len(cases.Class))
	fold, err := cases.Folds(folds, seed)
	if err != nil {
		return nil, 0
	}
	const none, several = -1, -2
	only := slices.Repeat([]int{none}, slices.Max(truth)+1) // the one fold that holds each class
	for i, class := range truth {
		if only[class] == none {
			only[class] = fold[i]
		} else if only[class] != fold[i] {
			only[class] = several
		}
	}
	if slices.Max(only) >= 0 {
		return nil, 0
	}
	return fold, folds
}

// Choose returns a step of a path, from each step's mean log loss on held-out rows. It is
// the mean step, each weighted by the square root of its held-out likelihood. With many
// rows that is a step of all but the least loss. With few, it varies far less than that
// step does, and is seldom the first, whose model is empty.
func Choose(losses []float64, rows int) int {
	least := slices.Min(losses)
	var sum, total float64
	for step, loss := range losses {
		weight := math.Exp((least - loss) * float64(rows) / 2)
		sum += weight * float64(step)
		total += weight
	}
	return int(math.Round(sum / total))
}

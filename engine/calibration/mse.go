package calibration

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// MSE returns the mean squared difference between two sets of scores of the same
// rows. Where both have a Posterior, it averages over all classes too.
//
//	model := Binormal{D: 2, A: 1}
//	test := simulate(model, 1000, 2)
//	mse(trainLDA(simulate(model, 100, 1)).Score(test), ideal(model).Score(test))
//
//cadxlab:verb mse
func MSE(a, b data.Scores) (float64, error) {
	if err := checkSameRows(a, b); err != nil {
		return 0, err
	}
	x, y := a.Value, b.Value
	if a.Posterior != nil && b.Posterior != nil {
		x, y = slices.Concat(a.Posterior...), slices.Concat(b.Posterior...)
		if len(x) != len(y) {
			return 0, errors.New("the scores have different numbers of classes")
		}
	}
	sum := 0.0
	for i := range x {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return 0, errors.New("a score is missing or infinite")
	}
	return sum / float64(len(x)), nil
}

func checkSameRows(a, b data.Scores) error {
	const remedy = "score one dataset with both classifiers"
	simulated := strings.HasPrefix(a.Source, simulate.Simulated) && strings.HasPrefix(b.Source, simulate.Simulated)
	switch {
	case len(a.Value) == 0 || len(b.Value) == 0:
		return errors.New("there are no scores")
	case len(a.Value) != len(b.Value):
		return fmt.Errorf("there are %d scores on one side and %d on the other; %s", len(a.Value), len(b.Value), remedy)
	case simulated && a.Source != b.Source:
		return fmt.Errorf("the scores are of different rows, %s and %s; %s", a.Source, b.Source, remedy)
	case a.Source != "" && a.Source == b.Source && !slices.Equal(a.Row, b.Row),
		a.Truth != nil && b.Truth != nil && !slices.Equal(a.Truth, b.Truth):
		return errors.New("the scores are of different rows, or in different orders; " + remedy)
	}
	return nil
}

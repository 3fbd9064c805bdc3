package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
)

func rounded(values any) string { return fmt.Sprintf("%.6f", values) }

// oddsModel gives each class the weight 1, size, size² and so on.
func oddsModel(train *Dataset) LogitModel {
	logits := func(_ context.Context, features [][]float64) (logits []float64, err error) {
		for _, size := range features[0] {
			for class := range train.Classes() {
				logits = append(logits, 7+float64(class)*math.Log(size))
			}
		}
		return logits, nil
	}
	return LogitModel{Inputs: LearnInputs(train), Labels: LearnLabels(train), Logits: logits}
}

func sized(sizes ...float64) *Dataset {
	return must(New(Parts{Features: [][]float64{sizes}, Truth: make([]int, len(sizes))}))
}

func TestALogitModelOfTwoClasses(t *testing.T) {
	model := oddsModel(must(FromRows([][]float64{{1}, {2}, {3}, {4}}, []int{0, 0, 0, 1})))
	s := must(model.Score(t.Context(), sized(1, 3)))
	expect(t, rounded([]float64{0.5, 0.75})+" [0.75 0.25]", rounded(s.Value), s.Prior)
	// The prior odds are 1/3, so the likelihood ratios are three times the odds.
	want := [][]float64{{0, math.Log(3)}, {0, math.Log(9)}}
	expect(t, rounded(want), rounded(must(model.LogLR(t.Context(), sized(1, 3)))))
	expect(t, rounded([]float64{0.75, 0.9}), rounded(must(s.Rescale(0.5)).Value))

	posterior := must(model.Posterior(t.Context(), sized(1, 3)))
	expect(t, rounded(s.Value), rounded(must(model.Labels.Scores(sized(1, 3), posterior)).Value))
	expectError(t, "row 2", errorOf(model.Score(t.Context(), sized(1, -1))))
	if _, err := (LogitModel{}).Score(t.Context(), sized(1)); !errors.Is(err, ErrUntrained) {
		t.Errorf("an empty model gave %v", err)
	}
}

func TestALogitModelOfThreeClasses(t *testing.T) {
	model := oddsModel(must(FromRows([][]float64{{1}, {2}, {3}, {4}}, []int{0, 0, 1, 2})))
	s := must(model.Score(t.Context(), sized(2)))
	expect(t, rounded([][]float64{{1.0 / 7, 2.0 / 7, 4.0 / 7}}), rounded(s.Posterior))
	expect(t, "[0 1 2] "+rounded(2.0/7), s.Classes, rounded(s.Value[0]))
	expect(t, "[truth score P(0) P(1) P(2)]", must(s.Table()).Names())

	// The shares change by 1/2, 1 and 2.
	rescaled := must(s.Rescale(0.25, 0.25, 0.5))
	expect(t, rounded([][]float64{{1.0 / 21, 4.0 / 21, 16.0 / 21}}), rounded(rescaled.Posterior))
	expect(t, rounded(2.0/7), rounded(s.Posterior[0][1]))
	expectError(t, "add up to", errorOf(s.Rescale(0.5, 0.5, 0.5)))
	expectError(t, "2 shares for 3 classes", errorOf(s.Rescale(0.5, 0.5)))
}

func TestOnlyProbabilitiesAreRescaled(t *testing.T) {
	s := must(NewScores([]float64{0.5, 3}, []int{0, 1}))
	expectError(t, "set their Prior", errorOf(s.Rescale(0.1)))
	s.Prior = []float64{0.5, 0.5}
	expectError(t, "row 2 is 3", errorOf(s.Rescale(0.1)))
}

package data

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestByCaseMergesRows(t *testing.T) {
	s := Scores{Value: []float64{1, 9, 2, 6, 3}, Truth: []int{0, 0, 1, 0, 0}, Case: []string{"a", "b", "a", "a", "b"}}
	for rule, want := range map[string]string{"max": "[6 9]", "min": "[1 3]", "mean": "[3 6]", "median": "[2 6]"} {
		merged, err := s.ByCase(rule)
		if got := fmt.Sprint(merged.Value, merged.Truth, merged.Case, err); got != want+" [1 0] [a b] <nil>" {
			t.Errorf("%s gave %s", rule, got)
		}
	}
}

func TestVersusConditionsOnTwoClasses(t *testing.T) {
	s := Scores{
		Value: []float64{0.25, 0.5, 0.125}, Truth: []int{0, 1, 2}, Classes: []string{"normal", "benign", "malignant"},
		Posterior: [][]float64{{0.5, 0.25, 0.25}, {0, 0.75, 0.25}, {0.5, 0.125, 0.375}},
	}
	two, err := s.Versus("malignant", "benign")
	if got := fmt.Sprint(two.Value, two.Truth, two.Classes, err); got != "[0.25 0.75] [0 1] [benign malignant] <nil>" {
		t.Error(got)
	}
}

func TestNewScoresChecksItsInput(t *testing.T) {
	if s, err := NewScores([]float64{1, 2}, []int{-1, 1}); fmt.Sprint(s.Truth, err) != "[0 1] <nil>" {
		t.Error(s, err)
	}
	if _, err := NewScores([]float64{1, math.NaN()}, []int{0, 1}); !strings.Contains(fmt.Sprint(err), "row 2") {
		t.Error(err)
	}
}

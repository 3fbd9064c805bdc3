package validate

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A witness scores a row with its own number, or with -1 if it was trained on that row's case.
type witness struct{ trained []string }

func (w witness) Score(_ context.Context, d *data.Dataset) (data.Scores, error) {
	s := data.ScoresOf(d, make([]float64, d.Len()))
	for i, id := range s.Case {
		s.Value[i] = float64(s.Row[i])
		if slices.Contains(w.trained, id) {
			s.Value[i] = -1
		}
	}
	return s, nil
}

func TestEachRowGetsItsOwnScoreFromOtherCases(t *testing.T) {
	ctx := t.Context()
	trainer := func(_ context.Context, d *data.Dataset) (data.Classifier, error) {
		return witness{d.Parts().Case}, nil
	}
	property.Check(t, func(t *rapid.T) {
		p := data.Parts{Truth: []int{0, 0, 1, 1}, Case: []string{"a", "b", "c", "d"}}
		for range rapid.IntRange(0, 40).Draw(t, "further rows") {
			p.Truth = append(p.Truth, rapid.IntRange(0, 1).Draw(t, "class"))
			p.Case = append(p.Case, strconv.Itoa(rapid.IntRange(0, 15).Draw(t, "case")))
		}
		p.Features = [][]float64{make([]float64, len(p.Truth))}
		d := must(data.New(p))
		options := CV{
			Folds: rapid.IntRange(2, d.Cases()).Draw(t, "folds"), Seed: rapid.Int().Draw(t, "seed"),
			TrainAll: true,
		}
		s, err := CrossValidate(ctx, d, trainer, options)
		if err != nil {
			t.Skip(err) // a class lies in one fold
		}
		for row, x := range s.Value {
			if x != float64(row) {
				t.Fatalf("row %d has the score %v", row, x)
			}
		}
		permuted := exchangeable(s, false).permute(p.Truth, seed.New(options.Seed, "test"))
		positives := func(truth []int) int {
			return len(slices.DeleteFunc(data.GroupCases(p.Case, truth).Class, func(class int) bool {
				return class == 0
			}))
		}
		if positives(permuted) != positives(p.Truth) {
			t.Fatalf("%v became %v", p.Truth, permuted)
		}
	})
}

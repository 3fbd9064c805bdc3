package data

import (
	"context"
	"errors"
	"testing"
)

func valued(values ...float64) Scores {
	return Scores{Value: values, Truth: []int{0, 1, 0, 1}, Case: []string{"a", "b", "c", "d"}}
}

// crossValidated has two folds of two rows. Each refit lowers a fold's scores by 1, 2, 3 or 6.
func crossValidated(refitted *int) Scores {
	folds := []int{0, 0, 1, 1}
	refits := func(ctx context.Context) (*Refits, error) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		*refitted++
		return &Refits{
			Fold:            folds,
			Usual:           valued(10, 20, 30, 40),
			WithoutNext:     valued(9, 19, 27, 37),
			WithoutPrevious: valued(8, 18, 24, 34),
		}, nil
	}
	variants := Variants{Repeats: []Scores{valued(1, 2, 3, 4)}, Refits: refits}
	return valued(10, 20, 30, 40).Validated(Validation{Fold: folds}, variants)
}

func meanScore(s Scores) float64 {
	mean, _ := MeanAndSD(s.Value)
	return mean
}

// The shifts 1, 2, 3 and 6 have the sample variance 14/3, of which (folds-1)/folds counts.
func TestTrainingVarianceIsThatOfTheShifts(t *testing.T) {
	var refitted int
	s := crossValidated(&refitted)
	training := must(TrainingOf(t.Context(), s, meanScore))
	expect(t, rounded(7.0/3), rounded(training.Variance(1)))
	expect(t, "1.5", training.Variance(0.5))          // at most three times the fixed variance
	expect(t, "2", training.Unmeasured().Variance(1)) // Nadeau and Bengio: the fixed variance times folds/(folds-1)

	untrained := must(TrainingOf(t.Context(), valued(1, 2, 3, 4), meanScore))
	tripled := must(TrainingOf(t.Context(), s, func(s Scores) float64 { return 3 * meanScore(s) }))
	expect(t, "0 0", untrained.Variance(1), PairedTrainingVariance(training, training, 1, 1, 1))
	expect(t, rounded(4*7.0/3), rounded(PairedTrainingVariance(training, tripled, 9, 9, 9)))
	expect(t, rounded(7.0/3), rounded(PairedTrainingVariance(training, untrained, 9, 9, 9)))
	expect(t, "10", PairedTrainingVariance(training.Unmeasured(), tripled, 9, 9, 5))
	expect(t, "1", refitted)
}

func TestAnInterruptedRefitIsTriedAgain(t *testing.T) {
	s := crossValidated(new(int))
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := TrainingOf(interrupted, s, meanScore); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
	expect(t, rounded(7.0/3), rounded(must(TrainingOf(t.Context(), s, meanScore)).Variance(1)))
}

func TestChosenScoresKeepTheirFoldsRepeatsAndRefits(t *testing.T) {
	chosen := must(crossValidated(new(int)).Where("truth", "1"))
	variants := chosen.Variants()
	refits := must(variants.Refits(t.Context()))
	expect(t, "[0 1] [2 4]", chosen.Validation.Fold, variants.Repeats[0].Value)
	expect(t, "[0 1] [20 40] [19 37]", refits.Fold, refits.Usual.Value, refits.WithoutNext.Value)
	expect(t, "[18 34]", refits.WithoutPrevious.Value)
	expect(t, "[1 2]", must(must(chosen.Table()).Column("fold")))
}

func TestEditedScoresLoseTheirRefits(t *testing.T) {
	s := crossValidated(new(int))
	edited := s.Clone()
	edited.Value[0] = 11
	expect(t, "10 2", s.Value[0], must(TrainingOf(t.Context(), edited, meanScore)).Variance(1))
}

func TestACutoffHasSeenItsScores(t *testing.T) {
	s := must(lesions().Scores("size"))
	seen := SeenInScores(s.Subset([]int{0, 2}))
	expect(t, "[true true true false false false]", seen.AmongScores(s))

	bare := valued(1, 2, 3, 4)
	bare.Case = nil
	expect(t, "[true true true true] []", SeenInScores(bare).AmongScores(bare), seen.AmongScores(bare))
}

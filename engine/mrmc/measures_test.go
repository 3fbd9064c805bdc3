package mrmc

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// The areas are those published with RJafroc for the study of Zanca and others (2009).
func TestWeightedAFROC(t *testing.T) {
	marksPath := sharedtest.Path(t, "data/roc/froc_dataset04_marks.csv")
	truthPath := sharedtest.Path(t, "data/roc/froc_dataset04_truth.csv")
	marks := must(froc.LoadRatings(t.Context(), marksPath, truthPath, froc.RatingTable{}))
	s := must(AnalyseMarks(t.Context(), marks, Readers{}))
	for i, published := range []string{
		"0.7792667 0.7248917 0.7036250 0.8050917",
		"0.7870000 0.7269000 0.7226167 0.8037833",
		"0.7296917 0.7157583 0.6723083 0.7726583",
		"0.8101333 0.7431167 0.6943583 0.8294083",
		"0.7488000 0.6822750 0.6551750 0.7712500",
	} {
		printed(t, published, s.Treatments[i].ByReader...)
		printed(t, published, must(s.Treatments[i].Curves[0].Partial(0, 1)), s.Treatments[i].Curves[1].AUC,
			s.Treatments[i].Curves[2].AUC, s.Treatments[i].Curves[3].AUC)
	}
	s = must(AnalyseMarks(t.Context(), must(marks.Where("treatment", "1")), Readers{Algorithm: "5"}))
	printed(t, "0.805092 0.735928", s.Treatments[0].Mean, s.Treatments[1].Mean)
}

func TestTheJackknifeOfMarksLeavesOutWholePatients(t *testing.T) {
	readings := drawMarks(seed.New(1, "patients"), 1, 8, 8, func(int, int) bool { return true })[:1]
	for i := range readings[0].Targets {
		target := &readings[0].Targets[i]
		target.Patient = target.Image[len(target.Image)-1:] // so that some have a normal image and a lesion
	}
	var without []float64
	for patient := range 10 {
		left := readings[0]
		left.Targets = slices.DeleteFunc(slices.Clone(left.Targets), func(x froc.Target) bool {
			return x.Patient == fmt.Sprint(patient)
		})
		var successes []float64
		for _, x := range trialsUnder("0", []froc.Reading{left}) {
			successes = append(successes, x.success)
		}
		without = append(without, mean(successes))
	}
	want := 0.0
	for _, x := range without {
		want += 0.9 * square(x-mean(without))
	}
	options := Readers{Fixed: FixedReaders}
	if err := options.resolve(); err != nil {
		t.Fatal(err)
	}
	s := must(analyseTargets(t.Context(), readings, options))
	printed(t, fmt.Sprintf("%.10f", want), square(s.Treatments[0].SE))
}

func TestRatingsWithTwoValuesAreCalls(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{}, 1))
	call := func(old, _, _ float64) float64 { return math.Copysign(1, old) }
	want := must(Analyse(t.Context(), d, Readers{Threshold: option.Zero}))
	right := 0.0
	for i, rating := range must(d.Column("rating"))[:500] {
		if i%100 >= 50 && rating >= 0 {
			right++
		}
	}
	printed(t, fmt.Sprintf("%.10f", right/250), want.Treatments[0].Mean)
	reversed := changed(d, func(old, _, _ float64) float64 { return -call(old, 0, 0) })
	for _, got := range []*Study{
		must(Analyse(t.Context(), changed(d, call), Readers{})),
		must(Analyse(t.Context(), reversed, Readers{Positive: []string{"-1"}, Measure: Specificity})),
	} {
		printed(t, fmt.Sprintf("%.10f %.10f", want.P, want.Specificity.P), got.Sensitivity.P, got.Specificity.P)
	}
	mixed := changed(d, func(old, _, treatment float64) float64 {
		if treatment == 1 {
			return call(old, 0, 0)
		}
		return old
	})
	refuses(t, "treatment 1 have only two values", mixed, Readers{})
	refuses(t, "only two values", changed(d, call), Readers{Specificity: 0.9})
	refuses(t, "set Threshold", d, Readers{Measure: Sensitivity})
	refuses(t, "gives every rating the same call", d, Readers{Threshold: 101})
}

// withAlgorithm returns a study in which reader 1 is an algorithm, with the same scores under both treatments.
func withAlgorithm(t *testing.T, model RoeMetz) (all, readers *data.Dataset, algorithm data.Scores) {
	d := must(Simulate(t.Context(), model, 1))
	algorithm = must(must(must(d.Where("reader", "1")).Where("treatment", "1")).Scores("rating"))
	next := 0
	all = changed(d, func(old, reader, _ float64) float64 {
		if reader != 1 {
			return old
		}
		next++
		return algorithm.Value[(next-1)%algorithm.Len()]
	})
	return all, must(d.Except("reader", "1")), algorithm
}

func TestAnAlgorithmLeavesTheReadersOwnComparisonAlone(t *testing.T) {
	all, readers, algorithm := withAlgorithm(t, RoeMetz{})
	for _, options := range []Readers{{}, {Threshold: 1}, {Covariance: UStatistics}} {
		want := must(Analyse(t.Context(), readers, options)).Differences[0]
		inTable, apart := options, options
		inTable.Algorithm, apart.AlgorithmScores = "1", algorithm
		first, second := must(Analyse(t.Context(), all, inTable)), must(Analyse(t.Context(), readers, apart))
		got := first.Differences[2]
		printed(t, fmt.Sprintf("%.10f %.10f %.10f", want.Low, want.P, second.Low), got.Low, got.P, first.Low)
	}
}

func TestAnAlgorithmIsComparedOnTheSameCases(t *testing.T) {
	_, readers, algorithm := withAlgorithm(t, RoeMetz{})
	some := algorithm.Subset(seed.New(1, "scored").Perm(100)[:60])
	cases := must(readers.Scores("rating")).Case
	var rows []int
	for i, name := range cases {
		if slices.Contains(some.Case, name) {
			rows = append(rows, i)
		}
	}
	want := must(Analyse(t.Context(), readers.Subset(rows), Readers{AlgorithmScores: algorithm}))
	got := must(Analyse(t.Context(), readers, Readers{AlgorithmScores: some}))
	printed(t, fmt.Sprintf("%.10f %.10f 60", want.Difference, want.Low), got.Difference, got.Low, float64(got.Cases))
}

func TestAnAlgorithmMustBeFixedAndTestedOnNewCases(t *testing.T) {
	_, readers, algorithm := withAlgorithm(t, RoeMetz{Ratings: 5})
	validated := algorithm
	apparent := algorithm
	mixed := algorithm
	scaled := algorithm.Clone()
	validated.Validation = &data.Validation{Fold: make([]int, 100)}
	apparent.Seen = slices.Repeat([]bool{true}, 100)
	mixed.Seen = slices.Repeat([]bool{true, false}, 50)
	for i := range scaled.Value {
		scaled.Value[i] /= 5
	}
	refuses(t, "cross-validated", readers, Readers{AlgorithmScores: validated})
	refuses(t, "trained on these cases", readers, Readers{AlgorithmScores: apparent})
	refuses(t, "has seen the cases of 50", readers, Readers{AlgorithmScores: mixed})
	refuses(t, "set AlgorithmThreshold", readers, Readers{AlgorithmScores: scaled, Threshold: 3})
	want := must(Analyse(t.Context(), readers, Readers{AlgorithmScores: algorithm, Threshold: 3}))
	got := must(Analyse(t.Context(), readers, Readers{AlgorithmScores: scaled, Threshold: 3, AlgorithmThreshold: 0.55}))
	printed(t, fmt.Sprintf("%.10f", want.Low), got.Low)
}

package validate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type scorer func(*data.Dataset) data.Scores

func (f scorer) Score(_ context.Context, d *data.Dataset) (data.Scores, error) { return f(d), nil }

func discriminant(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

// drawn has normal features, higher by shift in the first rows, which are positive.
func drawn(seedValue, rows, positives, features int, shift float64) data.Parts {
	random := seed.New(seedValue, "drawn")
	p := data.Parts{Features: make([][]float64, features), Truth: make([]int, rows)}
	site := data.Column{Name: "site"}
	for i := range rows {
		if i < positives {
			p.Truth[i] = 1
		}
		for j := range p.Features {
			p.Features[j] = append(p.Features[j], random.NormFloat64()+shift*float64(p.Truth[i]))
		}
		site.Text = append(site.Text, strconv.Itoa(i%(2+2*p.Truth[i])%3)) // sites differ in prevalence
	}
	p.Kept = []data.Column{site}
	return p
}

func area(s data.Scores) float64 { return must(roc.New(s, roc.Options{})).AUC }

// prevalence ignores the features and scores the training share of positives,
// pulled towards one half. Naive pooling gives it an area of 0 by leave-one-out.
func prevalence(pull float64, withPrior bool) data.Trainer {
	return func(_ context.Context, train *data.Dataset) (data.Classifier, error) {
		share := float64(train.Counts()[1]) / float64(train.Len())
		return scorer(func(d *data.Dataset) data.Scores {
			s := data.ScoresOf(d, slices.Repeat([]float64{share + pull*(0.5-share)}, d.Len()))
			if withPrior {
				s.Prior = []float64{1 - share, share}
			}
			return s
		}), nil
	}
}

func TestTrainingSetsDoNotGiveTheClassAway(t *testing.T) {
	for _, positives := range []int{4, 17} {
		d := must(data.New(drawn(1, 43, positives, 1, 0)))
		for _, options := range []CV{{}, {Folds: 43}, {Folds: 2}, {By: "site"}} {
			for _, withPrior := range []bool{true, false} {
				for _, pull := range []float64{0, 0.5} {
					got := area(must(CrossValidate(t.Context(), d, prevalence(pull, withPrior), options)))
					if got != 0.5 {
						t.Errorf("%d positives, %+v, prior %v, pull %v: area %v",
							positives, options, withPrior, pull, got)
					}
				}
			}
		}
	}
	d := must(data.New(drawn(1, 43, 17, 1, 0)))
	if got := area(must(CrossValidate(t.Context(), d, prevalence(0, false), CV{Folds: 43, TrainAll: true}))); got != 0 {
		t.Errorf("naive pooling gave %v, so this test shows nothing", got)
	}
}

func TestIntervalsHoldOnNoise(t *testing.T) {
	const runs = 400
	excluded, sum := 0, 0.0
	for run := range runs {
		c := curveOf(t, must(data.New(drawn(run, 80, 35, 3, 0))), discriminant, CV{Seed: run})
		sum += c.AUC
		if c.Low > 0.5 || c.High < 0.5 {
			excluded++
		}
	}
	if excluded > runs*7/100 || math.Abs(sum/runs-0.5) > 0.03 {
		t.Errorf("%d of %d intervals exclude 0.5, and the mean area is %v", excluded, runs, sum/runs)
	}
}

// With one feature whose class means are nearly equal, leaving a case out
// reverses the discriminant against that very case.
func TestLeaveOneOutDoesNotCallNoiseWorseThanChance(t *testing.T) {
	const runs = 100
	excluded, reversed := 0, 0
	for run := range runs {
		c := curveOf(t, must(data.New(drawn(run, 60, 30, 1, 0))), discriminant, CV{Folds: 60})
		if c.Low > 0.5 || c.High < 0.5 || c.P < 0.05 {
			excluded++
		}
		if c.AUC < 0.2 {
			reversed++
			high := must(c.Bootstrap(t.Context(), 100, run)).High
			if high < 0.5 || math.IsNaN(c.P) != (len(c.Notes) > 0) {
				t.Errorf("area %v: the bootstrap's upper limit is %v, with notes %q", c.AUC, high, c.Notes)
			}
		}
	}
	if excluded > runs*7/100 || reversed == 0 {
		t.Errorf("%d of %d intervals exclude 0.5, and %d areas are below 0.2", excluded, runs, reversed)
	}
}

func TestUnevenCasesCostLittleTrainingData(t *testing.T) {
	p := drawn(1, 200, 80, 1, 0)
	for i := range p.Truth {
		p.Case = append(p.Case, strconv.Itoa(max(i, 13)/2)) // the first case has 14 rows, the others 2
	}
	d := must(data.New(p))
	for _, folds := range []int{5, 10, 94} {
		plan := must(newPlan(d, CV{Folds: folds}))
		for fold := range folds {
			outside, _ := data.Partition(plan.fold, fold)
			if all, kept := len(outside), len(plan.trim(outside, fold)); all-kept > 6 {
				t.Fatalf("fold %d of %d trains on %d of its %d rows", fold, folds, kept, all)
			}
		}
	}
}

func TestACaseIsNeverOnBothSides(t *testing.T) {
	p := drawn(1, 90, 30, 1, 0)
	for i := range p.Truth {
		p.Case = append(p.Case, strconv.Itoa(i/3))
	}
	d := must(data.New(p))
	counting := func(_ context.Context, train *data.Dataset) (data.Classifier, error) {
		return scorer(func(d *data.Dataset) data.Scores {
			s := data.ScoresOf(d, make([]float64, d.Len()))
			for i, id := range s.Case {
				s.Value[i] = float64(slices.Index(train.Parts().Case, id))
			}
			return s
		}), nil
	}
	s := must(CrossValidate(t.Context(), d, counting, CV{Folds: 5}))
	if slices.Max(s.Value) >= 0 || !slices.Equal(s.Truth, p.Truth) || !slices.Equal(s.Case, p.Case) {
		t.Errorf("scores %+v", s)
	}
	_, err := CrossValidate(t.Context(), d, counting, CV{By: "site"})
	if err == nil || !strings.Contains(err.Error(), "both trained and tested") {
		t.Errorf("a case at two sites gave %v", err)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	d := must(data.New(drawn(1, 20, 8, 1, 0)))
	failing := func(context.Context, *data.Dataset) (data.Classifier, error) { return nil, errors.New("no luck") }
	empty := func(context.Context, *data.Dataset) (data.Classifier, error) { return nil, nil }
	unplaced := drawn(1, 20, 8, 1, 0)
	unplaced.Kept = []data.Column{{Name: "site", Text: slices.Repeat([]string{"A", "B", "", "A"}, 5)}}
	for want, test := range map[string]struct {
		d       *data.Dataset
		trainer data.Trainer
		options CV
	}{
		"has no fold":    {must(data.New(unplaced)), discriminant, CV{By: "site"}},
		"only one class": {must(data.New(drawn(1, 20, 0, 1, 0))), discriminant, CV{}},
		"more cases":     {must(data.New(drawn(1, 20, 1, 1, 0))), discriminant, CV{}},
		"empty":          {nil, discriminant, CV{}},
		"trainer is nil": {d, nil, CV{}},
		"Folds is 21":    {d, discriminant, CV{Folds: 21}},
		`"site"`:         {d, discriminant, CV{By: "sit"}},
		"1: no luck":     {d, failing, CV{}},
		"no classifier":  {d, empty, CV{}},
	} {
		_, err := CrossValidate(t.Context(), test.d, test.trainer, test.options)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPermutationFindsSignalAndHoldsItsLevel(t *testing.T) {
	d, options := must(data.New(drawn(1, 40, 20, 2, 1.5))), Permutation{Count: 19, Folds: 4}
	alone := must(PermutationTest(parallel.WithWorkers(t.Context(), 1), d, discriminant, options))
	shared := must(PermutationTest(parallel.WithWorkers(t.Context(), 3), d, discriminant, options))
	if alone.P != 0.05 || !slices.Equal(alone.Null, shared.Null) {
		t.Errorf("p %v; null areas %v and %v", alone.P, alone.Null, shared.Null)
	}
	// Every row stands three times in its case. Permuting rows instead of cases would reject far too often.
	const runs = 200
	rejected := 0
	for run := range runs {
		p := drawn(run, 24, 12, 2, 0)
		for i := range p.Truth {
			p.Case = append(p.Case, strconv.Itoa(i))
		}
		once := must(data.New(p))
		thrice := once.Subset(slices.Repeat(once.Parts().Row, 3))
		options := Permutation{Count: 9, Folds: 3, Seed: run}
		if must(PermutationTest(t.Context(), thrice, discriminant, options)).P <= 0.1 {
			rejected++
		}
	}
	if limit := 3 * math.Sqrt(runs*0.1*0.9); math.Abs(float64(rejected)-runs*0.1) > limit {
		t.Errorf("%d of %d tests rejected at 10%%", rejected, runs)
	}
}

// The classifier has one likelihood ratio for all rows, so only its training prevalence could tell them apart.
func TestFoldsAreMovedToTheOverallPrevalence(t *testing.T) {
	const ratio = 2
	trainer := func(_ context.Context, d *data.Dataset) (data.Classifier, error) {
		prevalence := float64(d.Counts()[1]) / float64(d.Len())
		risk := ratio * prevalence / (ratio*prevalence + 1 - prevalence)
		return scorer(func(d *data.Dataset) data.Scores {
			prior := []float64{1 - prevalence, prevalence}
			return data.Scores{Value: slices.Repeat([]float64{risk}, d.Len()), Prior: prior}
		}), nil
	}
	d := must(data.New(drawn(1, 20, 5, 1, 0)))
	for row, got := range must(CrossValidate(t.Context(), d, trainer, CV{Folds: 20, TrainAll: true})).Value {
		if want := ratio * 0.25 / (ratio*0.25 + 0.75); math.Abs(got-want) > 1e-12 {
			t.Fatalf("row %d scores %v, want %v", row, got, want)
		}
	}
}

// The classes' finite training scores have the means 2 and 10.
func TestScoresWithoutAPriorAreCentredBetweenTheClasses(t *testing.T) {
	values := []float64{5, 10, math.Inf(1)}
	centre(values, data.Scores{Value: []float64{1, 2, 3, math.Inf(-1), 10}, Truth: []int{0, 0, 0, 0, 1}})
	if want := []float64{5 - 6, 10 - 6, math.Inf(1)}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
}

// Class 0 is apart from the others, which are tied: the pairs' areas are 1, 1 and 0.5.
func TestThreeClassesHaveTheMeanOfTheirPairwiseAreas(t *testing.T) {
	s := data.Scores{Value: []float64{1, 1, 2, 2, 2, 2}, Truth: []int{0, 0, 1, 1, 2, 2}}
	s.Classes = []string{"a", "b", "c"}
	if got := must(meanArea(s)); got != 2.5/3 {
		t.Errorf("got %v, want 2.5/3", got)
	}
}

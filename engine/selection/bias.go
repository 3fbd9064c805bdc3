package selection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Experiment sets the size of selectionBias.
//
//cadxlab:options BiasExperiment
type Experiment struct {
	Trials    int // the number of training sets; by default 100
	TestCases int // in each trial's independent test set; by default 1,000
	Seed      int
}

// A Bias is the outcome of selecting and training on the same simulated rows.
//
//cadxlab:type SelectionBias
type Bias struct {
	Train, Test     float64   // the mean AUC on the training rows, and on independent ones
	TrainSE, TestSE float64   // their standard errors
	Ideal           float64   // the AUC of the ideal observer on the truly best features
	Optimal         float64   // the fraction of trials that chose only good features
	Frequency       []float64 // the fraction of trials that chose each feature
	Trials, Good    int
}

// MeasureBias repeats the experiment of Kupinski and Giger (Med Phys 26:2176, 1999). Each trial
// draws the given number of cases from a model, takes the count features with the largest AUCs,
// and combines them with a linear discriminant that is trained on the same cases.
//
//	selectionBias(Features{Total: 30, Good: 4, AzGood: 0.68, AzRest: 0.6}, 4, 80)
//
//cadxlab:verb selectionBias
func MeasureBias(ctx context.Context, model simulate.Features, count, cases int, e Experiment) (*Bias, error) {
	const maxTrials = 10_000_000
	areas, err := model.Areas()
	e.Trials = cmp.Or(e.Trials, 100)
	e.TestCases = cmp.Or(e.TestCases, 1000)
	switch {
	case err != nil:
		return nil, err
	case count < 1 || count > model.Total:
		return nil, fmt.Errorf("the count of features is %d, but must be between 1 and Total, %d", count, model.Total)
	case e.Trials < 2 || e.Trials > maxTrials:
		return nil, fmt.Errorf("Trials is %d, but must be between 2 and %d", e.Trials, maxTrials)
	case e.TestCases < 2:
		return nil, fmt.Errorf("TestCases is %d, but must be at least 2", e.TestCases)
	}
	if err := memory.Reserve(float64(e.Trials) * 8 * float64(count+8)); err != nil {
		return nil, fmt.Errorf("Trials is %d: %w", e.Trials, err)
	}
	task := parallel.Begin(ctx, "selectionBias", e.Trials)
	defer task.End()
	trials, err := parallel.Map(ctx, e.Trials, func(ctx context.Context, i int) (trial, error) {
		defer task.Advance(1)
		return e.run(ctx, model, count, cases, i)
	})
	if err != nil {
		return nil, err
	}
	b := &Bias{
		Ideal:     mergedArea(areas, count),
		Frequency: make([]float64, model.Total),
		Trials:    e.Trials,
		Good:      model.Good,
	}
	var train, test tally
	for _, t := range trials {
		train.add(merit{value: t.train})
		test.add(merit{value: t.test})
		for _, feature := range t.chosen {
			b.Frequency[feature]++
		}
		if t.chosen[count-1] < model.Good {
			b.Optimal++
		}
	}
	n := float64(e.Trials)
	for j := range b.Frequency {
		b.Frequency[j] /= n
	}
	b.Train = train.mean
	b.TrainSE = train.sd() / math.Sqrt(n)
	b.Test = test.mean
	b.TestSE = test.sd() / math.Sqrt(n)
	b.Optimal /= n
	return b, nil
}

type trial struct {
	chosen      []int // in rising order
	train, test float64
}

func (e Experiment) run(ctx context.Context, model simulate.Features, count, cases, number int) (t trial, err error) {
	draw := func(model simulate.Features, rows int, name string) (*data.Dataset, error) {
		return simulate.Sample(ctx, model, rows, int(seed.Mix(e.Seed, name, number)))
	}
	train, err := draw(model, cases, "selectionBias")
	if err != nil {
		return t, err
	}
	var ranker roc.Ranker
	parts := train.Parts()
	areas := make([]float64, model.Total)
	for j, feature := range parts.Features {
		areas[j] = ranker.AUC(feature, parts.Truth)
	}
	// Ties go at random, or else they would favour the good features, which come first.
	ranked := seed.New(e.Seed, "selectionBias ties", number).Perm(model.Total)
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(areas[b], areas[a]) })
	t.chosen = slices.Sorted(slices.Values(ranked[:count]))

	// The features are independent, so the test set needs only the chosen ones.
	narrow := model
	narrow.Total = count
	narrow.Good, _ = slices.BinarySearch(t.chosen, model.Good)
	test, err := draw(narrow, e.TestCases, "selectionBias test")
	if err != nil {
		return t, err
	}
	parts = train.WithFeatures(t.chosen).Parts()
	parts.Names = test.Names()
	if train, err = data.New(parts); err != nil {
		return t, err
	}
	lda, err := classify.TrainLDA(ctx, train)
	if err != nil {
		return t, err
	}
	area := func(d *data.Dataset) (float64, error) {
		s, err := lda.Score(ctx, d)
		return ranker.AUC(s.Value, s.Truth), err
	}
	if t.train, err = area(train); err == nil {
		t.test, err = area(test)
	}
	return t, err
}

// mergedArea is the area of the best sum of the count best independent features,
// whose squared normal deviates add.
func mergedArea(areas []float64, count int) float64 {
	squares := make([]float64, len(areas))
	for j, area := range areas {
		squares[j] = math.Pow(distuv.UnitNormal.Quantile(area), 2)
	}
	slices.Sort(squares)
	return distuv.UnitNormal.CDF(math.Sqrt(sum(squares[len(squares)-count:])))
}

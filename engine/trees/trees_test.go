package trees

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var trainers = map[string]func(context.Context, *data.Dataset) (*Ensemble, error){
	"forest": func(ctx context.Context, d *data.Dataset) (*Ensemble, error) {
		return TrainForest(ctx, d, Forest{Trees: 60})
	},
	"boosting": func(ctx context.Context, d *data.Dataset) (*Ensemble, error) {
		return TrainBoosting(ctx, d, Boosting{})
	},
}

// gini is a side's impurity times its rows.
func gini(counts []float64) float64 {
	var rows, squares float64
	for _, count := range counts {
		rows, squares = rows+count, squares+count*count
	}
	return rows - squares/rows
}

// impurity is that of the two sides of a threshold, or +Inf if one is empty.
func impurity(values []float64, truth []int, classes int, threshold float64) float64 {
	sides := [2][]float64{make([]float64, classes), make([]float64, classes)}
	for i, x := range values {
		sides[one(x > threshold)][truth[i]]++
	}
	if total := gini(sides[0]) + gini(sides[1]); !math.IsNaN(total) {
		return total
	}
	return math.Inf(1)
}

// plainBuilder has every row once.
func plainBuilder(b *bins, truth []int, classes int) *builder {
	w := newBuilder(b, classes-1)
	w.minLeaf, w.features = 1, slices.Clone(b.varying)
	w.random = seed.New(0, "test")
	for row, class := range truth {
		w.sample = append(w.sample, int32(row))
		for k := range w.tallies {
			w.tallies[k] = append(w.tallies[k], newTally(int32(one(class == k+1)), 1))
		}
	}
	return w
}

func TestTheFirstSplitIsTheBestByGini(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		rows, classes := rapid.IntRange(2, 300).Draw(t, "rows"), rapid.IntRange(2, 4).Draw(t, "classes")
		most, random := rapid.SampledFrom([]int{32, 64, 256}).Draw(t, "bins"), seed.New(rapid.Int().Draw(t, "seed"), "")
		features, truth := make([][]float64, 3), make([]int, rows)
		for i := range truth {
			truth[i] = random.IntN(classes)
			for j := range features {
				features[j] = append(features[j], float64(random.IntN(most)-9))
			}
		}
		want := math.Inf(1)
		for _, values := range features {
			for threshold := range most {
				want = min(want, impurity(values, truth, classes, float64(threshold-9)))
			}
		}
		w := plainBuilder(must(newBins(ctx, features, most)), truth, classes)
		w.maxDepth, w.perNode = 1, 3
		root, counts := must(w.grow(ctx)).Nodes[0], make([]float64, classes)
		for _, class := range truth {
			counts[class]++
		}
		got := gini(counts)
		want = min(want, got)
		if root.Feature != Leaf {
			got = impurity(features[root.Feature], truth, classes, root.Threshold)
		}
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("the impurity is %v, and the least is %v", got, want)
		}
	})
}

func TestSubtractingHistogramsChangesNoTree(t *testing.T) {
	ctx := t.Context()
	p := must(simulate.Sample(ctx, simulate.Binormal{D: 6, A: 1}, 5000, 1)).Parts()
	b := must(newBins(ctx, p.Features, 32))
	shared, direct := plainBuilder(b, p.Truth, 2), plainBuilder(b, p.Truth, 2)
	shared.maxDepth, direct.maxDepth = 4, 4
	shared.minLeaf, direct.minLeaf = 50, 50
	direct.perNode = 6
	if got, want := must(shared.grow(ctx)), must(direct.grow(ctx)); !slices.Equal(got.Nodes, want.Nodes) {
		t.Errorf("got %v, want %v", got.Nodes, want.Nodes)
	}
}

// With one yes-or-no feature, a round moves each side by Rate G / (H + 1).
func TestARoundOfBoostingIsANewtonStep(t *testing.T) {
	x, truth := make([]float64, 100), make([]int, 100)
	for i := range x {
		x[i], truth[i] = float64(i/50), one(i < 10 || i >= 70) // 10 of 50, then 30 of 50
	}
	d := must(data.New(data.Parts{Features: [][]float64{x}, Truth: truth}))
	s := must(must(TrainBoosting(t.Context(), d, Boosting{Rounds: 1, Rate: 0.5, Sample: 1})).Score(t.Context(), d))
	want := math.Log(0.4/0.6) + 0.5*(30-50*0.4)/(50*0.4*0.6+1)
	if math.Abs(s.LogOdds[99]-want) > 1e-5 {
		t.Errorf("the log-odds are %v, want %v", s.LogOdds[99], want)
	}
}

func TestHeldOutAreasNearTheIdealObservers(t *testing.T) {
	ctx := t.Context()
	fit := must(simulate.Sample(ctx, simulate.XOR{}, 2000, 1))
	held := must(simulate.Sample(ctx, simulate.XOR{}, 2000, 2))
	area := func(c data.Classifier) float64 {
		return new(roc.Ranker).AUC(must(c.Score(ctx, held)).Value, held.Truth())
	}
	for name, train := range trainers {
		if got, best := area(must(train(ctx, fit))), area(must(simulate.Ideal(simulate.XOR{}))); got < best-0.03 {
			t.Errorf("%s has the AUC %v, and the ideal observer %v", name, got, best)
		}
	}
}

// awkward has three classes along one feature, which has gaps and wild values, beside its
// duplicate, a constant and a feature that is never present.
func awkward() *data.Dataset {
	p := data.Parts{Features: make([][]float64, 4), Impute: true}
	for i := range 300 {
		x := float64(i)
		if odd, ok := map[int]float64{0: -math.MaxFloat64, 150: math.NaN(), 299: math.MaxFloat64}[i]; ok {
			x = odd
		}
		for j, value := range []float64{x, x, 7, math.NaN()} {
			p.Features[j] = append(p.Features[j], value)
		}
		p.Truth = append(p.Truth, i/100)
	}
	return must(data.New(p))
}

func TestAwkwardColumnsAndThreeClasses(t *testing.T) {
	d := awkward()
	for name, train := range trainers {
		e := must(train(t.Context(), d))
		posterior := must(e.Posterior(t.Context(), d))
		for _, row := range []int{0, 50, 140, 150, 250, 299} {
			if p := posterior[row][row/100]; p < 0.9 || p >= 1 {
				t.Errorf("%s gives row %d the probabilities %v", name, row, posterior[row])
			}
		}
		if e.Gain[2] != 0 || e.Gain[3] != 0 {
			t.Errorf("%s has the gains %v", name, e.Gain)
		}
		if flat := must(train(t.Context(), must(d.Select("x3")))); len(flat.Notes()) == 0 {
			t.Errorf("%s does not say that it found no split", name)
		}
	}
}

// If copies of a row fell on both sides of an inner fold, boosting would learn the noise.
func TestCopiesOfARowDoNotMakeBoostingConfident(t *testing.T) {
	ctx := t.Context()
	noise := must(simulate.Sample(ctx, simulate.Binormal{D: 10}, 80, 1))
	p := noise.Subset(slices.Repeat(noise.Parts().Row, 5)).Parts()
	for _, row := range p.Row {
		p.Case = append(p.Case, strconv.Itoa(row))
	}
	e := must(TrainBoosting(ctx, must(data.New(p)), Boosting{}))
	if e.Rounds > 30 || e.InnerLoss < 0.6 {
		t.Errorf("it took %d rounds, to an inner loss of %v", e.Rounds, e.InnerLoss)
	}
}

func TestResultsDoNotDependOnTheWorkers(t *testing.T) {
	d := must(simulate.Sample(t.Context(), simulate.Binormal{D: 20, A: 1}, 150, 1))
	for name, train := range trainers {
		scores := func(workers int) []float64 {
			ctx := parallel.WithWorkers(t.Context(), workers)
			return must(must(train(ctx, d)).Score(ctx, d)).Value
		}
		if !slices.Equal(scores(1), scores(4)) {
			t.Errorf("%s differs between one worker and four", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, d := t.Context(), awkward()
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"Trees":    failure(TrainForest(ctx, d, Forest{Trees: -1})),
		"Features": failure(TrainForest(ctx, d, Forest{Features: 5})),
		"Rate":     failure(TrainBoosting(ctx, d, Boosting{Rate: math.NaN()})),
		"Sample":   failure(TrainBoosting(ctx, d, Boosting{Sample: 2})),
		"empty":    failure(new(Ensemble).Score(ctx, d)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	stopped, stop := context.WithCancel(ctx)
	stop()
	for name, train := range trainers {
		if _, err := train(stopped, d); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: an interrupt gave %v", name, err)
		}
	}
}

// With K classes, each output takes (K - 1)/K of its Newton step (Friedman, 2001).
func TestARoundOfBoostingWithThreeClasses(t *testing.T) {
	counts := [2][]int{{30, 20, 10}, {10, 20, 30}} // of each class, at each value of the feature
	p := data.Parts{Features: make([][]float64, 1)}
	for x, byClass := range counts {
		for class, count := range byClass {
			p.Features[0] = append(p.Features[0], slices.Repeat([]float64{float64(x)}, count)...)
			p.Truth = append(p.Truth, slices.Repeat([]int{class}, count)...)
		}
	}
	d := must(data.New(p))
	model := must(TrainBoosting(t.Context(), d, Boosting{Rounds: 1, Rate: 0.5, Sample: 1}))
	first := must(model.Posterior(t.Context(), d))[0]
	step := 0.5 * 2 / 3 * (30 - 20) / (60*2.0/9 + 1) // up for class 0, and down for class 2
	if got := math.Log(first[0] / first[2]); math.Abs(got-2*step) > 1e-5 {
		t.Errorf("the log-odds are %v, want %v", got, 2*step)
	}
}

// A tree has seen 1 - 1/e of the cases, and guesses the others. If it drew rows, it would see nearly every case.
func TestAForestResamplesWholeCases(t *testing.T) {
	const cases, copies = 100, 5
	random := seed.New(1, "cases")
	p := data.Parts{Features: make([][]float64, 1)}
	for number := range cases {
		p.Features[0] = append(p.Features[0], slices.Repeat([]float64{random.Float64()}, copies)...)
		p.Truth = append(p.Truth, slices.Repeat([]int{number % 2}, copies)...)
		p.Case = append(p.Case, slices.Repeat([]string{strconv.Itoa(number)}, copies)...)
	}
	d := must(data.New(p))
	forest := must(TrainForest(t.Context(), d, Forest{Trees: 200, MinLeaf: 1}))
	got := 0.0 // the mean probability of a row's own class
	for i, posterior := range must(forest.Posterior(t.Context(), d)) {
		got += posterior[p.Truth[i]] / (cases * copies)
	}
	if want := 1 - 0.5/math.E; math.Abs(got-want) > 0.05 {
		t.Errorf("got %v, want %v", got, want)
	}
}

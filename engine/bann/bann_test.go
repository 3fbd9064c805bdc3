package bann

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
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

func paperModel() simulate.Model { return simulate.Binormal{D: 5, A: 1 / math.Sqrt(5), B: 0.5} }

func threeClasses(share float64) simulate.Model {
	return simulate.Gaussians{
		Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}, Prior: []float64{1 - 2*share, share, share},
	}
}

func sample(t *testing.T, model simulate.Model, rows, seed int) *data.Dataset {
	return must(simulate.Sample(t.Context(), model, rows, seed))
}

// drawn has standard normal features, and classes drawn from the given log-odds.
func drawn(rows, features, seedValue int, logit func(x []float64) float64) *data.Dataset {
	random := seed.New(seedValue, "test")
	x := make([][]float64, rows)
	labels := make([]int, rows)
	for i := range x {
		for range features {
			x[i] = append(x[i], random.NormFloat64())
		}
		if random.Float64() < dist.Logistic(logit(x[i])) {
			labels[i] = 1
		}
	}
	return must(data.FromRows(x, labels))
}

// altered rebuilds each row.
func altered(d *data.Dataset, change func(x []float64) []float64) *data.Dataset {
	rows := d.Rows()
	for i, x := range rows {
		rows[i] = change(x)
	}
	return must(data.FromRows(rows, d.Truth()))
}

func TestErrorAgainstTheIdealObserver(t *testing.T) {
	same := func(x []float64) []float64 { return x }
	skewed := func(x []float64) []float64 {
		return []float64{math.Exp(x[0]), -math.Exp(x[1]), math.Sinh(x[2]), x[3], x[4]}
	}
	for _, c := range []struct {
		model      simulate.Model
		change     func([]float64) []float64
		method     string
		rows, sets int
		most       float64
	}{
		{paperModel(), same, Sampling, 160, 20, 0.017},
		{paperModel(), same, Sampling, 1000, 8, 0.0025},
		{paperModel(), same, Evidence, 160, 40, 0.103},
		{paperModel(), same, Evidence, 1000, 40, 0.009},
		{paperModel(), skewed, Sampling, 1000, 3, 0.005},
		{simulate.XOR{}, same, Sampling, 200, 5, 0.012},
		{simulate.XOR{}, same, Evidence, 200, 5, 0.02},
		{threeClasses(0.25), same, Sampling, 600, 3, 0.002},
		{threeClasses(0.25), same, Evidence, 600, 3, 0.003},
	} {
		test, mean := sample(t, c.model, 2000, 0), 0.0
		truth := must(must(simulate.Ideal(c.model)).Score(t.Context(), test))
		for set := range c.sets {
			train := altered(sample(t, c.model, c.rows, set), c.change)
			n := must(Train(t.Context(), train, Options{Method: c.method, Seed: set}))
			mean += must(calibration.MSE(must(n.Score(t.Context(), altered(test, c.change))), truth)) / float64(c.sets)
		}
		if !(mean <= c.most) {
			t.Errorf("%v, %s, %d rows: the error is %.5f, want at most %v", c.model, c.method, c.rows, mean, c.most)
		}
	}
}

// The ratios are compared along the range that the three-class paper plots.
func TestRareClassRatiosBeatIndependentOutputs(t *testing.T) {
	model := threeClasses(0.005)
	axis := must(simulate.Lattice(floats.Span(make([]float64, 81), -6, 10)))
	truth := must(must(simulate.Ideal(model)).LogLR(t.Context(), axis))
	median := func(options Options) float64 {
		var misses []float64
		for set := range 5 {
			n := must(Train(t.Context(), sample(t, model, 3000, set), options))
			for i, row := range must(n.LogLR(t.Context(), axis)) {
				misses = append(misses, math.Abs(row[1]-truth[i][1]), math.Abs(row[2]-truth[i][2]))
			}
		}
		slices.Sort(misses)
		return misses[len(misses)/2]
	}
	if ours, papers := median(Options{}), median(Options{Outputs: Independent}); !(ours < papers) {
		t.Errorf("the median error is %v, and %v with independent outputs", ours, papers)
	}
}

func TestRelevanceAndIntervals(t *testing.T) {
	logit := func(x []float64) float64 { return 2*x[0] - x[1] }
	var covered, rows float64
	for set := range 5 {
		n, test := must(Train(t.Context(), drawn(600, 8, set, logit), Options{})), drawn(300, 8, 99, logit)
		if r := n.Relevance; math.Abs(r[0]-2) > 0.6 || math.Abs(r[1]-1) > 0.4 || slices.Max(r[2:]) > 0.3 {
			t.Errorf("the relevances are %.2f, want 2, 1 and zeros", r)
		}
		intervals := must(n.Interval(t.Context(), test, Credible{}))
		for i, x := range test.Rows() {
			rows++
			if intervals.Low[i] < dist.Logistic(logit(x)) && dist.Logistic(logit(x)) < intervals.High[i] {
				covered++
			}
		}
	}
	if covered/rows < 0.9 {
		t.Errorf("95%% intervals cover %.3f of the true probabilities", covered/rows)
	}
}

func TestAwkwardDataGivesSensibleScores(t *testing.T) {
	base := func(rows, seed int) *data.Dataset { return sample(t, simulate.Binormal{D: 2, A: 1.5}, rows, seed) }
	change := func(f func([]float64) []float64) func(int, int) *data.Dataset {
		return func(rows, seed int) *data.Dataset { return altered(base(rows, seed), f) }
	}
	from := func(model simulate.Model) func(int, int) *data.Dataset {
		return func(rows, seed int) *data.Dataset { return sample(t, model, rows, seed) }
	}
	// Only the training set, of seed 1, has the far values. The feature alone has an area of 0.92.
	outlying := func(far float64, count int) func(int, int) *data.Dataset {
		return func(rows, seed int) *data.Dataset {
			p := sample(t, simulate.Binormal{A: 2}, rows, seed).Parts()
			for i := 0; i < count && seed == 1; i++ {
				p.Features[0][1+i*(rows/count)] = far
			}
			return must(data.New(p))
		}
	}
	for name, c := range map[string]struct {
		make func(rows, seed int) *data.Dataset
		rows int
	}{
		"separable":  {from(simulate.Binormal{D: 2, A: 10}), 100},
		"four rows":  {from(simulate.Binormal{D: 2, A: 10}), 4},
		"duplicated": {change(func(x []float64) []float64 { return slices.Repeat(x, 4) }), 300},
		"scaled": {
			change(func(x []float64) []float64 { return []float64{1e9 * x[0], 1e9 + 1e-3*x[1]} }), 300,
		},
		"constant":           {change(func(x []float64) []float64 { return append(x, 3) }), 300},
		"outlier":            {outlying(1e6, 1), 300},
		"fill value":         {outlying(9.97e36, 1), 300},
		"outlier among many": {outlying(1e6, 1), 3000},
		"codes":              {outlying(-999, 30), 300},
		"wide":               {from(simulate.Features{Total: 60, Good: 60, AzGood: 0.7}), 20},
		"rare":               {from(simulate.Binormal{D: 2, A: 2, Prior: []float64{0.997, 0.003}}), 1000},
		"missing": {func(rows, seed int) *data.Dataset {
			p := base(rows, seed).Parts()
			for i := 0; i < rows; i += 7 {
				p.Features[i%2][i] = math.NaN()
			}
			p.Impute = true
			return must(data.New(p))
		}, 300},
	} {
		for _, method := range []string{Sampling, Evidence} {
			n := must(Train(t.Context(), c.make(c.rows, 1), Options{Method: method}))
			s := must(n.Score(t.Context(), c.make(4000, 2)))
			report, base := must(calibration.Assess(t.Context(), s, calibration.Options{})), s.Prior[0]*s.Prior[1]
			if area := must(roc.New(s, roc.Options{})).AUC; area < 0.85 || report.Brier > 1.2*base {
				t.Errorf("%s, %s: the area is %.3f and the Brier score %.4f, against %.4f for a constant",
					name, method, area, report.Brier, base)
			}
			if _, err := n.MarshalJSON(); err != nil {
				t.Errorf("%s, %s: %v", name, method, err)
			}
		}
	}
}

func TestResultsDependOnTheSeedButNotOnWorkers(t *testing.T) {
	d := sample(t, simulate.Binormal{D: 30, A: 0.3}, 300, 1)
	for _, method := range []string{Sampling, Evidence} {
		train := func(workers, seed int) *Network {
			return must(Train(parallel.WithWorkers(t.Context(), workers), d, Options{Method: method, Seed: seed}))
		}
		if one := train(1, 0); !reflect.DeepEqual(one, train(3, 0)) || reflect.DeepEqual(one.draws, train(2, 1).draws) {
			t.Errorf("%s depends on the workers, or not on the seed", method)
		}
	}
}

func TestScoringMatchesColumnsByName(t *testing.T) {
	d := sample(t, simulate.Binormal{D: 3, A: 1}, 100, 1)
	n := must(Train(t.Context(), must(d.Select("x3", "x1")), Options{}))
	a, b := must(n.Score(t.Context(), d)), must(n.Score(t.Context(), must(d.Select("x3", "x1"))))
	if !slices.Equal(a.Value, b.Value) {
		t.Error("the order of the columns changes the scores")
	}
	_, err := n.Score(t.Context(), must(d.Select("x1", "x2")))
	if err == nil || !strings.Contains(err.Error(), `"x3"`) {
		t.Errorf("a missing column gives %v", err)
	}
}

func TestRefusals(t *testing.T) {
	d := sample(t, paperModel(), 20, 1)
	for want, options := range map[string]Options{
		`"evidence"?`: {Method: "evidense"}, "Hidden": {Hidden: -1}, "at most 2000": {Method: Evidence, Hidden: 286},
		"Effort": {Effort: math.NaN()}, "belong to": {Method: Sampling, Outputs: Independent},
	} {
		if _, err := Train(t.Context(), d, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", options, err, want)
		}
	}
	if _, err := (*Network)(nil).LogLR(t.Context(), d); !errors.Is(err, data.ErrUntrained) {
		t.Errorf("a nil network gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, d, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gives %v", err)
	}
}

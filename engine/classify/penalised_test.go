package classify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// wideWaves are 40 rows of 60 correlated features, which a peer can rebuild from the formula.
func wideWaves(classes int) *data.Dataset {
	rows, labels := make([][]float64, 40), make([]int, 40)
	for i := range rows {
		for j := 1; j <= 60; j++ {
			x := math.Sin(float64((i+1)*(i+j)*j)) + math.Sin(1.7*float64(i)) + indicator(j%7 == 0)*float64(i%3)
			rows[i] = append(rows[i], float64(j)*x)
		}
		if i%7 != 0 {
			labels[i] = min(i%3, classes-1)
		}
	}
	return must(data.FromRows(rows, labels))
}

func TestPenalisedFitsMatchGlmnet(t *testing.T) {
	lasso, elastic := Logistic{Penalty: "lasso", Lambda: 0.03}, Logistic{Penalty: "elastic", Lambda: 0.03}
	ridge := Logistic{Penalty: "ridge", Lambda: 0.5}
	for _, c := range []struct {
		classes int
		options Logistic
		want    []float64 // the first rows' probabilities of class 1
	}{
		{2, lasso, []float64{0.210027251, 0.698924563, 0.904230167}},
		{2, elastic, []float64{0.0915067589, 0.752695894, 0.950527263}},
		{2, ridge, []float64{0.282476572, 0.673221321, 0.818084415}},
		{3, lasso, []float64{0.140550032, 0.646398778, 0.141134181}},
		{3, elastic, []float64{0.0786148242, 0.761687362, 0.0608434142}},
		{3, ridge, []float64{0.171079606, 0.511994637, 0.136029013}},
	} {
		d := wideWaves(c.classes)
		s := must(must(TrainLogistic(t.Context(), d, c.options)).Score(t.Context(), d))
		near(t, c.options.Penalty+strconv.Itoa(c.classes), s.Value[:3], c.want, 2e-6)
	}
}

// At a minimum, a weight's slope balances its penalty, or is within it if the weight is 0.
func TestEveryStepOfAPathIsAMinimum(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		rows := rapid.SampledFrom([]int{12, 20, 30, 40, 520}).Draw(t, "rows")
		width := rapid.IntRange(1, 20).Draw(t, "features")
		population := simulate.Binormal{D: width, A: 2}
		p := must(simulate.Sample(ctx, population, rows, rapid.Int().Draw(t, "seed"))).Parts()
		gaps := slices.Clone(p.Features[0])
		gaps[1] = math.NaN()
		p.Features = append(p.Features, p.Features[0], make([]float64, rows), gaps)
		p.Names, p.Impute = nil, true
		d := must(data.New(p))
		penalty := rapid.SampledFrom([]string{"ridge", "lasso", "elastic"}).Draw(t, "penalty")
		path := must(must(TrainLogistic(ctx, d, Logistic{Penalty: penalty, KeepWild: true})).Path())
		l := must(path.At(rapid.IntRange(0, len(path.Lambda)-1).Draw(t, "step")))
		chances, standard := must(l.Score(ctx, d)).Value, must(l.inputs.Standardise(d))
		for j, w := range must(l.Standardised(1)) {
			pull := -l.Lambda * (1 - l.Alpha) * w
			for i, z := range standard[j] {
				pull += (float64(p.Truth[i]) - chances[i]) * z / float64(rows)
			}
			miss := math.Abs(pull - math.Copysign(l.Lambda*l.Alpha, w))
			if w == 0 {
				miss = math.Abs(pull) - l.Lambda*l.Alpha
			}
			if miss > 1e-5 {
				t.Fatalf("weight %d is %v, and its slope is off by %v", j, w, miss)
			}
		}
	})
}

// A wide ridge is fitted by conjugate gradients, and a Decay by Newton's method.
func TestAWideRidgeIsTheFitWithThatDecay(t *testing.T) {
	ctx := t.Context()
	for _, c := range []struct {
		rows          int
		noise, lambda float64 // little noise makes the features nearly alike
	}{
		{70, 1, 3}, {70, 0.01, 1e-7}, {200, 0.3, 1e-3}, {200, 0.001, 1e-5}, {600, 0.1, 1e-9},
	} {
		const width, families = manyWeights + 20, 6
		p := must(simulate.Sample(ctx, simulate.Binormal{D: families, A: 1}, c.rows, 1)).Parts()
		random := seed.New(1, "copies")
		for j := families; j < width; j++ {
			feature := slices.Clone(p.Features[j%families])
			for i := range feature {
				feature[i] += c.noise * random.NormFloat64()
			}
			p.Features = append(p.Features, feature)
		}
		p.Names = nil
		d := must(data.New(p))
		logOdds := func(options Logistic) []float64 {
			return must(must(TrainLogistic(ctx, d, options)).Score(ctx, d)).LogOdds
		}
		got := logOdds(Logistic{Penalty: "ridge", Lambda: c.lambda, KeepWild: true})
		want := logOdds(Logistic{Decay: c.lambda * float64(c.rows), KeepWild: true})
		near(t, fmt.Sprint(c), got, want, 1e-4)
	}
}

func logLoss(s data.Scores) (mean float64) {
	for i, class := range s.Truth {
		mean += math.Log1p(math.Exp(s.LogOdds[i]*float64(1-2*class))) / float64(s.Len())
	}
	return mean
}

// A coin has a log loss of 0.69. Untuned, these fits have several times that.
func TestTunedFitsAreNotOverconfident(t *testing.T) {
	ctx, population := t.Context(), simulate.Features{Total: 80, Good: 8, AzGood: 0.68}
	held := must(simulate.Sample(ctx, population, 1000, 0))
	for name, train := range linearTrainers {
		var single, repeated float64
		const sets = 4
		for set := 1; set <= sets; set++ {
			d := must(simulate.Sample(ctx, population, 70, set))
			single += logLoss(must(must(train(ctx, d)).Score(ctx, held))) / sets
			repeated += logLoss(must(must(train(ctx, fiveRowsEach(d))).Score(ctx, held))) / sets
		}
		if single > 0.68 || repeated > single+0.03 {
			t.Errorf("%s has the log loss %v, and %v with five rows per case", name, single, repeated)
		}
	}
}

// fiveRowsEach makes each row a case of five rows, which differ by a little noise.
func fiveRowsEach(d *data.Dataset) *data.Dataset {
	p, random := d.Subset(slices.Repeat(d.Parts().Row, 5)).Parts(), seed.New(1, "noise")
	for i, row := range p.Row {
		p.Case = append(p.Case, strconv.Itoa(row))
		for _, feature := range p.Features {
			feature[i] += 0.2 * random.NormFloat64()
		}
	}
	return must(data.New(p))
}

func TestPenaltyOptionsAreChecked(t *testing.T) {
	d := wideWaves(2)
	for _, options := range []Logistic{
		{Penalty: "laso"}, {Lambda: 1}, {Penalty: "lasso", Lambda: -1}, {Penalty: "lasso", Decay: 1},
		{Penalty: "lasso", Alpha: 0.5}, {Penalty: "elastic", Alpha: 2}, {Penalty: "ridge", Folds: 1},
	} {
		if _, err := TrainLogistic(t.Context(), d, options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for name, train := range linearTrainers {
		if _, err := train(stopped, d); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: an interrupt gave %v", name, err)
		}
	}
}

func TestAPathsTableHasEachStepsCoefficients(t *testing.T) {
	path := must(must(TrainLogistic(t.Context(), waves(2, false), Logistic{Penalty: "lasso"})).Path())
	step := len(path.Lambda) - 1
	coefficients := must(must(path.At(step)).Coefficients(1))
	sharedtest.CheckRow(t, must(path.Table()), step, map[string]float64{
		"lambda": path.Lambda[step], "features": 2,
		"intercept": coefficients[0], "x1": coefficients[1], "x2": coefficients[2],
	})
}

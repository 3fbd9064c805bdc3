package bann

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// correlatedLines fills a tile with the same correlated values at every call.
func correlatedLines(tile simd.Tile, _, rows int) {
	random := seed.New(1, "lines")
	for i := range rows {
		common := random.NormFloat64()
		for line := 1; line < tile.Lines(); line++ {
			tile.Line(line)[i] = float32(0.7*random.NormFloat64() + 0.7*common*float64(line%3-1))
		}
	}
}

func wideRows(t *testing.T, features, classes int, truth []int) *mlp.WideRows {
	shape := mlp.Shape{Inputs: features, Direct: 1 + 2*features, Tanh: 2, Hyperbola: 1}.WithClasses(classes, true)
	return mlp.NewWideRows(shape, must(mlp.NewBatches(t.Context(), shape, correlatedLines, truth)))
}

func TestWideGradientMatchesFiniteDifferences(t *testing.T) {
	const h = 4e-3
	c := newWideChain(wideRows(t, 260, 3, []int{0, 1, 2, 2, 1, 0, 0, 1}), seed.New(1, "test"))
	c.drawNormals(c.current.position)
	loss := func() float64 {
		if err := c.evaluate(t.Context(), &c.current); err != nil {
			t.Fatal(err)
		}
		return c.current.loss
	}
	check := func(name string, move func(by float64), gradient func() float64) {
		move(h)
		above := loss()
		move(-2 * h)
		want := (above - loss()) / (2 * h)
		move(h)
		if loss(); !(math.Abs(gradient()-want) < 2e-3*max(1, math.Abs(want))) {
			t.Errorf("the gradient by %s is %v, want %v", name, gradient(), want)
		}
	}
	position, gradient := c.current.position, c.current.gradient
	for i := range position.others {
		check("another variable",
			func(by float64) { position.others[i] += by },
			func() float64 { return gradient.others[i] })
	}
	for _, j := range []int{0, 259} {
		for part := range parts {
			*mlp.At(position.blocks, c.rows.FanOut()+part, j) = 3 // so that the feature matters
		}
		for line := range c.rows.FanOut() + parts {
			check("a feature's variable",
				func(by float64) { *mlp.At(position.blocks, line, j) += float32(by) },
				func() float64 { return float64(*mlp.At(gradient.blocks, line, j)) })
		}
	}
}

// Geweke's (2004) test: if classes are drawn from the network and the chain moves in
// turn, every variable keeps its prior. A move with a wrong Metropolis ratio shifts it.
func TestWideChainKeepsTheJointDistribution(t *testing.T) {
	const features, iterations = 3, 8000
	truth, random := make([]int, 5), seed.New(1, "test")
	c := newWideChain(wideRows(t, features, 2, truth), random)
	c.drawNormals(c.current.position)
	c.setMasses(0)
	moments := make([]mlp.Moments, len(c.mass)+features*(c.rows.FanOut()+parts))
	for range iterations {
		c.setWeights(c.current.w, c.current.position)
		logs := must(mlp.LogMean(t.Context(), c.rows.Shape, [][]float32{c.weights()}, correlatedLines, len(truth)))
		for i := range truth {
			truth[i] = 0
			if random.Float64() < math.Exp(logs[2*i+1]) {
				truth[i] = 1
			}
		}
		c.loss = mlp.NewWideLoss(wideRows(t, features, 2, truth), simd.Best())
		c.swapper = mlp.NewSwapper(c.loss)
		if err := c.swapFeatures(t.Context()); err != nil {
			t.Fatal(err)
		}
		must(trajectory(t.Context(), c, random, 0.15, 8))
		values := slices.Clone(c.current.position.others)
		for line := range c.rows.FanOut() + parts {
			for j := range features {
				values = append(values, float64(*mlp.At(c.current.position.blocks, line, j)))
			}
		}
		for i, x := range values {
			moments[i].Add(x)
		}
	}
	for i, m := range moments {
		if sd := math.Sqrt(m.Scatter / m.Count); math.Abs(m.Mean) > 0.15 || math.Abs(sd-1) > 0.1 {
			t.Errorf("variable %d has mean %.3f and deviation %.3f", i, m.Mean, sd)
		}
	}
}

// The two features that matter lie among constant, duplicated and missing columns.
func TestWideTableGivesUpItsFewFeatures(t *testing.T) {
	table := func(rows, seedValue int) *data.Dataset {
		p := drawn(rows, 300, seedValue, func(x []float64) float64 { return 3*x[7] - 3*x[280] }).Parts()
		clear(p.Features[0])
		p.Features[1] = p.Features[2]
		for i := range rows {
			p.Features[3][i] = math.NaN()
			p.Features[4+i%3][i] = math.NaN()
		}
		p.Impute = true
		return must(data.New(p))
	}
	n := must(Train(t.Context(), table(100, 1), Options{}))
	s := must(n.Score(t.Context(), table(1000, 2)))

	// The ideal observer's log loss is about 0.28, and a constant's 0.69.
	logLoss := must(calibration.Assess(t.Context(), s, calibration.Options{})).LogLoss
	second := min(n.Relevance[7], n.Relevance[280])
	n.Relevance[7], n.Relevance[280] = 0, 0
	if !n.Converged || logLoss > 0.36 || second < 3*slices.Max(n.Relevance) {
		t.Errorf("R-hat is %v, the log loss %v, and the second and third relevances %v and %v",
			n.RHat, logLoss, second, slices.Max(n.Relevance))
	}
}

func TestWideFitDependsOnNoWorkersAndSurvivesSaving(t *testing.T) {
	d := sample(t, simulate.Features{Total: 50, Good: 5, AzGood: 0.8}, 20, 1)
	train := func(workers int) *Network {
		return must(Train(parallel.WithWorkers(t.Context(), workers), d, Options{Effort: 0.3}))
	}
	n, loaded := train(1), new(Network)
	if !reflect.DeepEqual(n, train(3)) {
		t.Error("the fit depends on the workers")
	}
	if err := loaded.UnmarshalJSON(must(n.MarshalJSON())); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(must(n.Score(t.Context(), d)).Value, must(loaded.Score(t.Context(), d)).Value) {
		t.Error("the loaded network scores otherwise")
	}
}

func TestInterruptStopsAWideChain(t *testing.T) {
	c := newWideChain(wideRows(t, 60, 2, []int{0, 1}), seed.New(1, "test"))
	ctx, cancel := context.WithCancel(t.Context())
	if err := c.iterate(ctx, 0); err != nil {
		t.Fatal(err)
	}
	cancel()
	before := c.evaluations()
	if err := c.iterate(ctx, 1); !errors.Is(err, context.Canceled) || c.evaluations() != before {
		t.Errorf("an interrupt gives %v after %d more gradients", err, c.evaluations()-before)
	}
}

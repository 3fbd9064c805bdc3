package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
)

func discriminant(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

// A noiseTrial cross-validates a trainer on features that say nothing of the class.
type noiseTrial struct {
	name                              string
	trainer                           data.Trainer
	cases, positives, features, folds int
	runs                              int
}

func noiseStudy(b *B) {
	logistic := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		return classify.TrainLogistic(ctx, d, classify.Logistic{})
	}
	ranks := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		c, err := logistic(ctx, d)
		return withoutPrior{c}, err
	}
	printNoise(b,
		noiseTrial{"LDA", discriminant, 100, 50, 1, 10, 2000}, noiseTrial{"LDA", discriminant, 100, 50, 2, 10, 2000},
		noiseTrial{"LDA", discriminant, 100, 50, 5, 10, 2000}, noiseTrial{"LDA", discriminant, 100, 50, 30, 10, 1000},
		noiseTrial{"LDA", discriminant, 1000, 500, 1, 10, 1000}, noiseTrial{"LDA", discriminant, 400, 200, 5, 10, 1000},
		noiseTrial{"LDA", discriminant, 60, 7, 5, 10, 2000}, noiseTrial{"LDA", discriminant, 100, 50, 5, 5, 2000},
		noiseTrial{"LDA", discriminant, 60, 30, 1, 60, 1000}, noiseTrial{"LDA", discriminant, 60, 30, 5, 60, 1000},
		noiseTrial{"logistic", logistic, 100, 35, 5, 10, 1000}, noiseTrial{"logistic", logistic, 40, 20, 5, 40, 500},
		noiseTrial{"logistic, no Prior", ranks, 40, 12, 5, 40, 500},
	)
}

func networkNoiseStudy(b *B) {
	by := func(method string) data.Trainer {
		return func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
			return bann.Train(ctx, d, bann.Options{Method: method})
		}
	}
	printNoise(b,
		noiseTrial{"BANN", by(""), 100, 50, 5, 10, 200}, noiseTrial{"BANN", by(""), 40, 20, 5, 40, 100},
		noiseTrial{"BANN, evidence", by("evidence"), 100, 50, 5, 10, 200}, noiseTrial{"BANN, evidence", by("evidence"), 40, 20, 5, 40, 100},
	)
}

func printNoise(b *B, trials ...noiseTrial) {
	b.tableHead("classifier", "cases", "positive", "features", "folds", "runs", "mean AUC", "excludes 0.5, %", "from above, %", "DeLong alone, %")
	for _, t := range trials {
		var areas []float64
		var above, naive float64
		excluded := percentOf(fmt.Sprint(t.name, t.cases, t.features, t.folds), t.runs, func(random *rand.Rand, run int) bool {
			s := must(validate.CrossValidate(b.Ctx, t.noise(random), t.trainer, validate.CV{Folds: t.folds, Seed: run}))
			c := must(roc.New(s, roc.Options{}))
			areas, s.Validation = append(areas, c.AUC), nil
			if c.Low > 0.5 {
				above += 100 / float64(t.runs)
			}
			if must(roc.New(s, roc.Options{})).P < 0.05 {
				naive += 100 / float64(t.runs)
			}
			return c.Low > 0.5 || c.High < 0.5
		})
		mean, sd := stat.MeanStdDev(areas, nil)
		b.Printf("| %s | %d | %d | %d | %d | %d | %.3f ± %.3f | %s | %.1f | %.1f |",
			t.name, t.cases, t.positives, t.features, t.folds, t.runs, mean, sd/math.Sqrt(float64(t.runs)), excluded, above, naive)
	}
}

func (t noiseTrial) noise(random *rand.Rand) *data.Dataset {
	p := data.Parts{Features: make([][]float64, t.features), Truth: make([]int, t.cases)}
	for i := range t.positives {
		p.Truth[i] = 1
	}
	for j := range p.Features {
		for range t.cases {
			p.Features[j] = append(p.Features[j], random.NormFloat64())
		}
	}
	return must(data.New(p))
}

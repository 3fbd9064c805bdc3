package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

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
	printSignal(b)
}

// printSignal reports how often the interval holds the true area of the
// discriminant that all 200 cases train, and how often two equally good
// discriminants are found to differ.
func printSignal(b *B) {
	const runs = 500
	b.Printf("")
	b.tableHead("features", "ideal AUC", "coverage, %", "compare rejects, %")
	for _, features := range []int{2, 30} {
		for _, ideal := range []float64{0.5, 0.7, 0.9} {
			trial, shift := noiseTrial{cases: 200, positives: 100, features: features}, distuv.UnitNormal.Quantile(ideal)*math.Sqrt(2/float64(features))
			curve := func(d *data.Dataset) *roc.Curve {
				return must(roc.New(must(validate.CrossValidate(b.Ctx, d, discriminant, validate.CV{})), roc.Options{}))
			}
			covered := percentOf(fmt.Sprint("signal", features, ideal), runs, func(random *rand.Rand, _ int) bool {
				d, fresh := trial.draw(random, shift), noiseTrial{cases: 4000, positives: 2000, features: features}.draw(random, shift)
				c, truth := curve(d), must(roc.New(must(must(discriminant(b.Ctx, d)).Score(b.Ctx, fresh)), roc.Options{})).AUC
				return c.Low <= truth && truth <= c.High
			})
			rejected := percentOf(fmt.Sprint("pair", features, ideal), runs, func(random *rand.Rand, _ int) bool {
				return must(roc.Compare(b.Ctx, curve(trial.draw(random, shift)), curve(trial.draw(random, shift)), roc.Comparison{Pairing: "paired"})).P < 0.05
			})
			b.tableRow(fmt.Sprint(features), fmt.Sprint(ideal), covered, rejected)
		}
	}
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
			s := must(validate.CrossValidate(b.Ctx, t.draw(random, 0), t.trainer, validate.CV{Folds: t.folds, Seed: run}))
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

// draw raises every feature of the positive cases by shift.
func (t noiseTrial) draw(random *rand.Rand, shift float64) *data.Dataset {
	p := data.Parts{Features: make([][]float64, t.features), Truth: make([]int, t.cases)}
	for i := range t.positives {
		p.Truth[i] = 1
	}
	for j := range p.Features {
		for _, class := range p.Truth {
			p.Features[j] = append(p.Features[j], random.NormFloat64()+shift*float64(class))
		}
	}
	return must(data.New(p))
}

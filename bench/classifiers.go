package main

import (
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(classifierJobs) }

// classifierJobs cross-validate each baseline, with its own tuning, on a simulated radiomics table.
func classifierJobs() []Workload {
	trainer := func(name string) data.Trainer { return must(classifiers.Trainer(name, classifiers.Settings{})) }
	inCell := func(call string) string { return "func(d *Dataset) Classifier { return " + call + " }" }
	return sized(
		crossValidationJob("forest", "a forest of 500 trees",
			trainer("forest"), inCell("trainForest(d)"),
			R("classifiers.R", "forest", "tall=FALSE")),
		crossValidationJob("boosting", "boosting, as five models that tune their rounds",
			trainer("boosting"), inCell("trainBoosting(d)"),
			Python("classifiers.py", "lightgbm", "tall=false"), Python("classifiers.py", "tuned_lightgbm")),
		crossValidationJob("ridge", "tuned ridge regression",
			trainer("ridge"), inCell(`trainLogistic(d, Logistic{Penalty: "ridge"})`),
			Python("classifiers.py", "ridge", "tall=false")),
		crossValidationJob("pipeline", "a correlation filter and the tuned LASSO",
			must(pipeline.New(pipeline.Prepare{MaxCorrelation: 0.9}, trainer("lasso"))),
			"pipeline(Prepare{MaxCorrelation: 0.9}, "+inCell(`trainLogistic(d, Logistic{Penalty: "lasso"})`)+")",
			Python("classifiers.py", "filtered_lasso"), R("classifiers.R", "filtered_lasso")),
	)
}

const radiomicsFeatures = 400

func crossValidationJob(name, about string, trainer data.Trainer, trainerInCell string, peers ...Peer) job {
	const file, folds = "radiomics.csv", 5
	return job{
		name:  "classifiers/" + name,
		about: fmt.Sprintf("five folds of %s, on %%d rows of %d features", about, radiomicsFeatures),
		sizes: []int{150, 1000},
		files: func(b *B, n int) {
			d := drawRadiomics(n)
			writeLabelled(b, file, d)
			inFolds(d, folds).write("00.table")
		},
		prepare: func(b *B, _ int) func() {
			d := must(table.Load(b.Ctx, file, table.Options{Truth: "truth"}))
			return func() {
				s := must(validate.CrossValidate(b.Ctx, d, trainer, validate.CV{Folds: folds}))
				b.Report("AUC", must(roc.Area(s)))
			}
		},
		setup: fmt.Sprintf(`rows := load(%q, Table{Truth: "truth"})`, file),
		cell:  fmt.Sprintf("s := crossValidate(rows, %s, CV{Folds: %d})", trainerInCell, folds),
		peers: peers,
	}
}

// drawRadiomics draws features in families that measure one hidden property each, with
// more or less noise. Five of the properties bear on the class.
func drawRadiomics(rows int) *data.Dataset {
	const family, informative = 10, 5
	random := seed.New(1, "radiomics")
	p := data.Parts{Features: make([][]float64, radiomicsFeatures)}
	for range rows {
		logOdds := -0.4
		for first := 0; first < radiomicsFeatures; first += family {
			property := random.NormFloat64()
			if first < informative*family {
				logOdds += 0.7 * property
			}
			for k := range family {
				measured := property + 0.1*float64(1+k)*random.NormFloat64()
				p.Features[first+k] = append(p.Features[first+k], math.Round(1e5*measured)/1e5)
			}
		}
		p.Truth = append(p.Truth, int(random.Float64()+inverseLogit(logOdds)))
	}
	return must(data.New(p))
}

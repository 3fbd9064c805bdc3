package main

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// A learner is one way to train, from Go and from a cell whose data is train.
type learner struct {
	cell  string
	train func(b *B, d *data.Dataset) data.Classifier
}

func bayesian(method string) learner {
	return learner{fmt.Sprintf("trainBANN(train, BANN{Method: %q})", method), func(b *B, d *data.Dataset) data.Classifier {
		return must(bann.Train(b.Ctx, d, bann.Options{Method: method}))
	}}
}

func networkWorkloads() []Workload {
	sampling, evidence := bayesian(bann.Sampling), bayesian(bann.Evidence)
	plain := learner{"trainANN(train, ANN{Hidden: 10, Decay: 1, Iterations: 1000})", func(b *B, d *data.Dataset) data.Classifier {
		return must(classify.TrainANN(b.Ctx, d, classify.ANN{Hidden: 10, Decay: 1, Iterations: 1000}))
	}}
	lda := learner{"trainLDA(train)", func(b *B, d *data.Dataset) data.Classifier { return must(classify.TrainLDA(b.Ctx, d)) }}
	logistic := learner{"trainLogistic(train)", func(b *B, d *data.Dataset) data.Classifier {
		return must(classify.TrainLogistic(b.Ctx, d, classify.Logistic{}))
	}}
	// Sampling is held against the other Bayesian network; the rest against every peer.
	strict := usual(1000, func(n int) Workload { return fitWorkload("bann/evidence", evidence, n, 5, 8, "mackay", "mlp") })
	strict.Targets = map[string]float64{"numpy MacKay": 28.6}
	ann := fitWorkload("bann/ann", plain, 1000, 5, 8, "mlp")
	ann.Peers = append(ann.Peers, R("bann.R", "network", "n=1000", "fits=8"))
	return append([]Workload{
		{Name: "bann/gradient", About: "one gradient over 1,024 rows, 5 inputs and 10 hidden units", Go: gradientPaths},
		usual(1000, func(n int) Workload { return fitWorkload("bann/default", sampling, n, 5, 8, "mackay") }),
		fitWorkload("bann/default-small", sampling, 160, 5, 6, "mackay"),
		strict,
		fitWorkload("bann/evidence-small", evidence, 160, 5, 6, "mackay", "mlp"),
		ann,
		usual(10_000, func(n int) Workload { return fitWorkload("bann/ann-large", plain, n, 20, 1, "mlp") }),
		linearWorkload("lda", lda, 500), usual(100_000, func(n int) Workload { return linearWorkload("lda", lda, n) }),
		linearWorkload("logistic", logistic, 500), usual(100_000, func(n int) Workload { return linearWorkload("logistic", logistic, n) }),
		calibrationWorkload(1000), usual(1_000_000, calibrationWorkload),
	}, networkStudies()...)
}

// paperModel has a signal-to-noise ratio of 1.26 at any number of features.
func paperModel(features int) simulate.Binormal {
	return simulate.Binormal{D: features, A: 1 / math.Sqrt(float64(features)), B: 0.5}
}

func paperModelCell(features int) string {
	return fmt.Sprintf("model := Binormal{D: %d, A: %v, B: 0.5}\n", features, paperModel(features).A)
}

func idealError(b *B, c data.Classifier, model simulate.Model, seed int) float64 {
	test := must(simulate.Sample(b.Ctx, model, 4000, seed))
	return must(calibration.MSE(must(c.Score(b.Ctx, test)), must(must(simulate.Ideal(model)).Score(b.Ctx, test))))
}

func fitWorkload(name string, l learner, rows, features, fits int, peers ...string) Workload {
	w := Workload{
		Name: name, About: fmt.Sprintf("one fit to %d rows of %d features", rows, features), Units: fits,
		Go: func(b *B) {
			sets, fitted := make([]*data.Dataset, fits), make([]data.Classifier, fits)
			for i := range sets {
				sets[i] = must(simulate.Sample(b.Ctx, paperModel(features), rows, i))
			}
			b.Time(func() {
				for i, d := range sets {
					fitted[i] = l.train(b, d)
				}
			})
			mean := 0.0
			for i, c := range fitted {
				mean += idealError(b, c, paperModel(features), i) / float64(fits)
			}
			b.Report("mse", mean)
		},
		Setup: paperModelCell(features) + fmt.Sprintf("var sets []*Dataset\nfor i := range %d { sets = append(sets, simulate(model, %d, i)) }", fits, rows),
		Cell:  fmt.Sprintf("for _, train := range sets { %s }", l.cell),
	}
	for _, peer := range peers {
		w.Peers = append(w.Peers, Python("bann.py", "networks", fmt.Sprint("n=", rows), fmt.Sprint("d=", features), fmt.Sprint("fits=", fits), "peer="+peer))
	}
	return w
}

func linearWorkload(method string, l learner, rows int) Workload {
	const features = 30
	return Workload{
		Name: fmt.Sprintf("bann/%s-%d", method, rows), About: fmt.Sprintf("fit and score %d rows of %d features", rows, features),
		Go: func(b *B) {
			d := must(simulate.Sample(b.Ctx, paperModel(features), rows, 1))
			b.Time(func() { must(l.train(b, d).Score(b.Ctx, d)) })
		},
		Setup: paperModelCell(features) + fmt.Sprintf("train := simulate(model, %d, 1)", rows),
		Cell:  l.cell + ".Score(train).Value[0]",
		Peers: []Peer{Python("bann.py", "linear", fmt.Sprint("n=", rows), fmt.Sprint("d=", features), "method="+method)},
	}
}

func calibrationWorkload(rows int) Workload {
	return Workload{
		Name: fmt.Sprint("bann/calibration-", rows), About: fmt.Sprintf("reliability, Brier score and log loss of %d scores", rows),
		Go: func(b *B) {
			s := must(must(simulate.Ideal(paperModel(1))).Score(b.Ctx, must(simulate.Sample(b.Ctx, paperModel(1), rows, 1))))
			b.Time(func() { must(calibration.Assess(b.Ctx, s, calibration.Options{})) })
		},
		Setup: paperModelCell(1) + fmt.Sprintf("s := ideal(model).Score(simulate(model, %d, 1))", rows),
		Cell:  "calibration(s).Brier",
		Peers: []Peer{Python("bann.py", "calibration", fmt.Sprint("n=", rows))},
	}
}

// gradientPaths runs the engine's own benchmark, since its paths are internal.
func gradientPaths(b *B) {
	cmd := exec.CommandContext(b.Ctx, "go", "test", "-run=^$", "-bench=Gradient", "-benchtime=2000x", "-cpu=1", "./engine/internal/mlp")
	cmd.Dir = b.Path(".")
	var plain float64
	for _, match := range regexp.MustCompile(`Gradient/(\S+)\s+\d+\s+([\d.]+) ns/op`).FindAllStringSubmatch(string(output(cmd)), -1) {
		b.seconds = must(strconv.ParseFloat(match[2], 64)) / 1e9
		if plain == 0 {
			plain = b.seconds
		}
		b.Printf("- gradient, %s: %.1f µs, %.1f times plain Go (target 6 for a vector path)", match[1], 1e6*b.seconds, plain/b.seconds)
	}
}

func init() { register(networkWorkloads) }

package main

import (
	"fmt"
	"math"
	"runtime"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func selectionWorkloads() []Workload {
	forward := usual(414, func(n int) Workload { return forwardWorkload("selection/forward", "lda", 71, n, 9, true) })
	forward.Target = 50
	return append(chanceWorkloads(), []Workload{
		forward,
		forwardWorkload("selection/logistic", "logistic", 20, 414, 4, true),
		forwardWorkload("selection/wide", "lda", 1000, 10000, 9, false),
		{Name: "selection/cores", About: "speed-up of forward selection on two cores", Threads: 2, Go: func(b *B) {
			d := must(simulate.Sample(b.Ctx, selectionModel(71), 414, 1))
			timeOnTwoCores(b, func(b *B) { must(selection.Select(b.Ctx, d, selection.Options{Count: 9})) })
		}},
		{Name: "selection/honesty", About: "the estimate beside the truth, on noise and on signal", Long: true, Go: honestyStudy},
		{Name: "selection/probability", About: "Eq. 3 beside simulated cases", Long: true, Go: probabilityStudy},
	}...)
}

func chanceWorkloads() []Workload {
	model := func(total int) simulate.Features {
		return simulate.Features{Total: total, Good: 4, AzGood: 0.7, AzRest: 0.6}
	}
	const modelSetup = "model := Features{Total: n, Good: 4, AzGood: 0.7, AzRest: 0.6}"
	return sized(job{
		name: "selection/optimal", about: "the chance of choosing the best 4 of %d features", sizes: []int{30, 1000},
		prepare: func(b *B, n int) func() {
			return func() { b.Report("p", must(selection.OptimalProbability(b.Ctx, model(n), 4, 200))) }
		},
		setup: modelSetup, cell: "optimalSubsetProbability(model, 4, 200)", peers: []Peer{Python("selection.py", "chance", "alike=true")},
	}, job{
		name: "selection/subset", about: "the same, for 4 and %d features that all differ", sizes: []int{30, 1000},
		prepare: func(b *B, n int) func() {
			chosen, others := floats.Span(make([]float64, 4), 0.7, 0.8), floats.Span(make([]float64, n), 0.5, 0.6)
			return func() { b.Report("p", must(selection.Probability(b.Ctx, chosen, others, 100, 100))) }
		},
		setup: "chosen, others := linspace(0.7, 0.8, 4), linspace(0.5, 0.6, n)", cell: "subsetProbability(chosen, others, 100, 100)",
		peers: []Peer{Python("selection.py", "chance", "alike=false")},
	}, job{
		name: "selection/bias", about: "100 trials of choosing 4 of %d features", sizes: []int{30, 300},
		prepare: func(b *B, n int) func() {
			return func() { must(selection.MeasureBias(b.Ctx, model(n), 4, 80, selection.Experiment{})) }
		},
		setup: modelSetup, cell: "bias := selectionBias(model, 4, 80)", peers: []Peer{Python("selection.py", "bias")},
	}, job{
		name: "selection/area-sd", about: "Hanley and McNeil's formula",
		prepare: func(*B, int) func() { return func() { must(selection.AreaSD(0.7, 100, 100)) } },
		cell:    "areaSD(0.7, 100, 100)",
	})
}

func selectionModel(total int) simulate.Features {
	return simulate.Features{Total: total, Good: 9, AzGood: 0.68, AzRest: 0.6}
}

// forwardWorkload includes our nested estimate, so it makes six searches to the peer's one.
func forwardWorkload(name, classifier string, total, rows, count int, peer bool) Workload {
	draw := func(b *B) *data.Dataset { return must(simulate.Sample(b.Ctx, selectionModel(total), rows, 1)) }
	w := Workload{
		Name: name, About: fmt.Sprintf("forward %s, %d of %d features, %d rows, with the nested estimate", classifier, count, total, rows),
		Go: func(b *B) {
			d := draw(b)
			var r *selection.Result
			var before, after runtime.MemStats
			b.Time(func() {
				runtime.ReadMemStats(&before)
				r = must(selection.Select(b.Ctx, d, selection.Options{Classifier: classifier, Count: count}))
				runtime.ReadMemStats(&after)
			})
			b.Report("apparent", r.Apparent)
			b.Report("MB allocated", float64(after.TotalAlloc-before.TotalAlloc)/1e6)
		},
		Setup: fmt.Sprintf("train := simulate(%s, %d, 1)", inCell(selectionModel(total)), rows),
		Cell:  fmt.Sprintf("selectFeatures(train, Selection{Classifier: %q, Count: %d}).AUC", classifier, count),
	}
	if peer {
		w.Files = func(b *B) { writeLabelled(b, "train.csv", draw(b)) }
		w.Peers = []Peer{Python("selection.py", "forward", "classifier="+classifier, fmt.Sprint("count=", count))}
	}
	return w
}

func honestyStudy(b *B) {
	const runs = 200
	b.Printf("| data | method | apparent | inner folds | AUC ± SE | on new cases | interval covers it |\n|---|---|---|---|---|---|---|")
	for _, c := range []struct {
		about string
		model simulate.Features
		rows  int
	}{{"500 noise features, 100 cases", simulate.Features{Total: 500}, 100}, {"71 features, 414 cases", selectionModel(71), 414}} {
		for _, method := range []string{"forward", "single", "stepwise"} {
			var apparent, inner, truth, covered float64
			var estimates []float64
			for seed := range runs {
				r := must(selection.Select(b.Ctx, must(simulate.Sample(b.Ctx, c.model, c.rows, seed)), selection.Options{Method: method, Count: 5, Seed: seed}))
				s := must(r.Score(b.Ctx, must(simulate.Sample(b.Ctx, c.model, 2000, seed))))
				area, curve := new(roc.Ranker).AUC(s.Value, s.Truth), must(roc.New(r.Scores, roc.Options{}))
				apparent, inner, truth, estimates = apparent+r.Apparent/runs, inner+r.Value/runs, truth+area/runs, append(estimates, r.AUC)
				if curve.Low <= area && area <= curve.High {
					covered += 100.0 / runs
				}
			}
			innerText := fmt.Sprintf("%.3f", inner)
			if method == "stepwise" {
				innerText = ""
			}
			b.Printf("| %s | %s | %.3f | %s | %.3f ± %.3f | %.3f | %.1f%% |",
				c.about, method, apparent, innerText, stat.Mean(estimates, nil), stat.StdDev(estimates, nil)/math.Sqrt(runs), truth, covered)
		}
	}
}

func probabilityStudy(b *B) {
	const trials = 10000
	b.Printf("| Total | Good | AzGood | AzRest | cases | Eq. 3 | simulated ± SE |\n|---|---|---|---|---|---|---|")
	for _, m := range []simulate.Features{
		{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, {Total: 30, Good: 4, AzGood: 0.8, AzRest: 0.7}, {Total: 30, Good: 10, AzGood: 0.7, AzRest: 0.6},
	} {
		for _, cases := range []int{100, 200, 500} {
			p := must(selection.MeasureBias(b.Ctx, m, 4, cases, selection.Experiment{Trials: trials, TestCases: 2})).Optimal
			b.Printf("| %d | %d | %g | %g | %d | %.3f | %.3f ± %.3f |", m.Total, m.Good, m.AzGood, m.AzRest, cases,
				must(selection.OptimalProbability(b.Ctx, m, 4, cases)), p, math.Sqrt(p*(1-p)/trials))
		}
	}
}

func init() { register(selectionWorkloads) }

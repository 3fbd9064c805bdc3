package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func selectionStudies() []Workload {
	return []Workload{
		longStudy("selection/honesty", "the estimate beside the truth, on noise and on signal", honestyStudy),
		longStudy("selection/probability", "Eq. 3 beside simulated cases", probabilityStudy),
	}
}

func honestyStudy(b *B) {
	b.tableHead("data", "method", "apparent", "inner folds", "AUC ± SE", "on new cases", "interval covers it")
	for _, c := range []struct {
		about string
		model simulate.Features
		rows  int
	}{
		{"500 noise features, 100 cases", simulate.Features{Total: 500}, 100},
		{"71 features, 414 cases", selectionModel(), 414},
	} {
		for _, method := range []string{"forward", "single", "stepwise"} {
			b.Printf("| %s | %s | %s |", c.about, method, selectionAreas(b, c.model, c.rows, method))
		}
	}
}

// selectionAreas returns the figures of one row of honestyStudy.
func selectionAreas(b *B, model simulate.Features, rows int, method string) string {
	const runs = 200
	var apparent, inner, truth float64
	var covered share
	var estimates []float64
	for seed := range runs {
		train := must(simulate.Sample(b.Ctx, model, rows, seed))
		r := must(selection.Select(b.Ctx, train, selection.Options{Method: method, Count: 5, Seed: seed}))
		s := must(r.Score(b.Ctx, must(simulate.Sample(b.Ctx, model, 2000, seed))))
		area := new(roc.Ranker).AUC(s.Value, s.Truth)
		curve := must(roc.New(r.Scores, roc.Options{}))
		apparent += r.Apparent / runs
		inner += r.Value / runs
		truth += area / runs
		estimates = append(estimates, r.AUC)
		covered.add(curve.Low <= area && area <= curve.High)
	}
	innerText := fmt.Sprintf("%.3f", inner)
	if method == "stepwise" {
		innerText = ""
	}
	return fmt.Sprintf("%.3f | %s | %.3f ± %.3f | %.3f | %v%%", apparent, innerText,
		stat.Mean(estimates, nil), stat.StdDev(estimates, nil)/math.Sqrt(runs), truth, covered)
}

func probabilityStudy(b *B) {
	experiment := selection.Experiment{Trials: 10000, TestCases: 2}
	b.tableHead("Total", "Good", "AzGood", "AzRest", "cases", "Eq. 3", "simulated ± SE")
	for _, m := range []simulate.Features{
		{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6},
		{Total: 30, Good: 4, AzGood: 0.8, AzRest: 0.7},
		{Total: 30, Good: 10, AzGood: 0.7, AzRest: 0.6},
	} {
		for _, cases := range []int{100, 200, 500} {
			p := must(selection.MeasureBias(b.Ctx, m, 4, cases, experiment)).Optimal
			se := math.Sqrt(p * (1 - p) / float64(experiment.Trials))
			b.Printf("| %d | %d | %g | %g | %d | %.3f | %.3f ± %.3f |", m.Total, m.Good, m.AzGood, m.AzRest, cases,
				must(selection.OptimalProbability(b.Ctx, m, 4, cases)), p, se)
		}
	}
}

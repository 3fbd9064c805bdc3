package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(rocStudies) }

func rocStudies() []Workload {
	return []Workload{
		longStudy("validity/roc-intervals", "how often 95% intervals hold the true value", coverageStudy),
		longStudy("validity/roc-tests", "how often compare rejects a true null hypothesis", levelStudy),
	}
}

// percentOf returns how often a trial holds, each run on a stream of its own.
func percentOf(name string, runs int, trial func(random *rand.Rand, run int) bool) string {
	held := 0
	for run := range runs {
		if trial(seed.New(run, name), run) {
			held++
		}
	}
	return fmt.Sprintf("%.1f", 100*float64(held)/float64(runs))
}

// A population has 100 cases of each class, with binormal scores.
type population struct {
	slope     float64 // b
	clustered bool    // 1 to 5 rows a case, correlated by 0.5; positive cases have negative rows too
}

func (p population) intercept(area float64) float64 {
	return distuv.UnitNormal.Quantile(area) * math.Hypot(1, p.slope)
}

// draw returns two readings of the same rows, correlated by 0.5, each with the given area.
func (p population) draw(random *rand.Rand, area float64) (readings [2]data.Scores) {
	correlated := func() [2]float64 {
		both := random.NormFloat64()
		return [2]float64{(both + random.NormFloat64()) / math.Sqrt2, (both + random.NormFloat64()) / math.Sqrt2}
	}
	a := p.intercept(area)
	for number := range 200 {
		rows, shared := 1, correlated()
		if p.clustered {
			rows += random.IntN(5)
		}
		for row := range rows {
			class, own := number%2, correlated()
			if row > 0 && random.IntN(2) == 0 {
				class = 0
			}
			for side := range readings {
				s, x := &readings[side], (shared[side]+own[side])/math.Sqrt2
				if class == 1 {
					x = (x + a) / p.slope
				}
				s.Source = "drawn"
				s.Row = append(s.Row, s.Len())
				s.Value = append(s.Value, x)
				s.Truth = append(s.Truth, class)
				if p.clustered {
					s.Case = append(s.Case, strconv.Itoa(number))
				}
			}
		}
	}
	return readings
}

func (p population) String() string {
	if p.clustered {
		return "clustered"
	}
	return fmt.Sprint("b = ", p.slope)
}

func coverageStudy(b *B) {
	type interval func(c *roc.Curve, truth *roc.Curve, run int) bool
	holds := func(c, truth *roc.Curve) bool { return c.Low <= truth.AUC && truth.AUC <= c.High }
	methods := []struct {
		name string
		runs int
		interval
	}{
		{"default", 10000, func(c, truth *roc.Curve, _ int) bool { return holds(c, truth) }},
		{"binormal fit", 2000, func(c, truth *roc.Curve, _ int) bool { return holds(must(c.Binormal(b.Ctx)), truth) }},
		{"bootstrap", 1000, func(c, truth *roc.Curve, run int) bool {
			return holds(must(c.Bootstrap(b.Ctx, 400, run)), truth)
		}},
		{"sensitivity at 0.9", 1000, func(c, truth *roc.Curve, run int) bool {
			e := must(c.SensitivityInterval(b.Ctx, 0.9, roc.Resampling{Count: 400, Seed: run}))
			want := must(truth.Sensitivity(0.9))
			return e.Low <= want && want <= e.High
		}},
	}
	b.tableHead("interval", "runs", "scores", "AUC 0.6", "0.8", "0.9", "0.95", "0.98")
	for _, method := range methods {
		for _, p := range []population{{slope: 1}, {slope: 0.5}, {slope: 1, clustered: true}} {
			row := []string{method.name, fmt.Sprint(method.runs), p.String()}
			for _, area := range []float64{0.6, 0.8, 0.9, 0.95, 0.98} {
				truth := must(roc.BinormalCurve(p.intercept(area), p.slope))
				covered := func(random *rand.Rand, run int) bool {
					return method.interval(must(roc.New(p.draw(random, area)[0], roc.Options{})), truth, run)
				}
				row = append(row, percentOf(fmt.Sprint("coverage", p, area), method.runs, covered))
			}
			b.tableRow(row...)
		}
	}
}

func levelStudy(b *B) {
	plain, clustered := population{slope: 1}, population{slope: 1, clustered: true}
	b.tableHead("test", "runs", "AUC 0.6", "0.8", "0.95")
	for _, test := range []struct {
		name string
		runs int
		population
		roc.Comparison
	}{
		{"paired DeLong", 10000, plain, roc.Comparison{}},
		{"unpaired DeLong", 10000, plain, roc.Comparison{Pairing: "unpaired"}},
		{"one-sided", 10000, plain, roc.Comparison{Alternative: "greater"}},
		{"paired, clustered", 4000, clustered, roc.Comparison{}},
		{"Metz's correlated binormal", 500, plain, roc.Comparison{Method: "binormal"}},
		{"binormal, clustered", 1000, clustered, roc.Comparison{Method: "binormal"}},
		{"paired bootstrap", 2000, plain, roc.Comparison{Method: "bootstrap", Count: 200}},
		{"sensitivity at 0.9", 2000, plain, roc.Comparison{Specificity: 0.9, Count: 200}},
	} {
		row := []string{test.name, fmt.Sprint(test.runs)}
		for _, area := range []float64{0.6, 0.8, 0.95} {
			row = append(row, percentOf(fmt.Sprint(test.name, area), test.runs, func(random *rand.Rand, run int) bool {
				s := test.draw(random, area)
				if test.Seed = run; test.Pairing == "unpaired" {
					s[1] = test.draw(random, area)[1]
				}
				first, second := must(roc.New(s[0], roc.Options{})), must(roc.New(s[1], roc.Options{}))
				return must(roc.Compare(b.Ctx, first, second, test.Comparison)).P < 0.05
			}))
		}
		b.tableRow(row...)
	}
}

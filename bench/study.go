package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/study"
)

func studyWorkloads() []Workload {
	return append(rowWorkloads(), []Workload{
		sampleSizeWorkload("study/sample-size", 2, 1, false),
		sampleSizeWorkload("study/sample-size-full", 20, 2, true),
		overheadWorkload("study/overhead-small", 100),
		usual(50_000, func(n int) Workload { return overheadWorkload("study/overhead", n) }),
		resumeWorkload(),
		usual(1_000_000, func(n int) Workload {
			return tableWorkload("summary", "mean, error and quartiles of 1,000,000 rows in 100 groups", n, "")
		}),
		tableWorkload("summary-small", "the same of 1,000 rows", 1000, ""),
		tableWorkload("csv", "save 200,000 rows of 4 columns as CSV", 200_000, "table.csv"),
		tableWorkload("json", "save 200,000 rows of 4 columns as JSON", 200_000, "table.json"),
		usual(20_000, func(n int) Workload {
			return tableWorkload("xlsx", "save 20,000 rows of 4 columns as XLSX", n, "table.xlsx")
		}),
		{Name: "study/scaling", About: "two cores against one, and a million trials", Long: true, Go: scaling},
	}...)
}

func rowWorkloads() []Workload {
	return sized(job{
		name: "study/tabulate", about: "a table of %d rows", sizes: []int{10, 20_000}, peers: []Peer{Python("study.py", "tabulate")},
		prepare: func(_ *B, n int) func() {
			rows := make([]frame.Row, n)
			for i := range rows {
				rows[i] = frame.Row{"method": "LDA", "run": i, "auc": float64(i) / float64(n)}
			}
			return func() { must(frame.FromRows(rows...)) }
		},
		setup: `var rows []Row
			for i := range n { rows = append(rows, Row{"method": "LDA", "run": i, "auc": float64(i) / n}) }`,
		cell: "tabulate(rows...).Len()",
	}, job{
		name: "study/load", about: "read a journal of %d trials (pandas: from JSON)", sizes: []int{100, 100_000}, peers: []Peer{Python("study.py", "load")},
		files: func(b *B, n int) {
			check(os.RemoveAll("trials"))
			must(study.Run(b.Ctx, emptyPlan(n, "trials")))
			check(frame.Save(b.Ctx, "trials.json", must(study.Load(b.Ctx, "trials"))))
		},
		prepare: func(b *B, _ int) func() { return func() { must(study.Load(b.Ctx, "trials")) } },
		cell:    `loadJournal("trials").Len()`,
	}, job{
		name: "study/claims", about: "a table of 3 claims",
		cell: `claims(Claim{What: "a", Paper: 1, Computed: 1.1, Within: 0.2}, Claim{What: "b", Paper: 1, Computed: 2, Bound: "at most"}, Claim{What: "c", Agrees: true}).Len()`,
	})
}

const sampleSizeCell = `results := sweep(Grid{"n": {50, 100, 200, 500, 1000}, "hidden": {2, 4, 6}}, %d, func(t Trial) Row {
	train, test := simulate(model, t.Int("n"), t.Seed), simulate(model, 4000, t.SeedFor("test"))
	s := trainBANN(train, BANN{Hidden: t.Int("hidden"), Method: "evidence", Seed: t.Seed}).Score(test)
	return Row{"mse": mse(s, ideal(model).Score(test))}
}, Study{Common: []string{"hidden"}})
results.GroupBy("n", "hidden").Mean("mse")`

const sampleSizeSetup = `model := Binormal{D: 3, A: 0.57735, B: 0.5}`

// sampleSizeWorkload is figure 12 of the ideal-observer paper, by the evidence method.
func sampleSizeWorkload(name string, repeats, threads int, long bool) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("error by sample size and hidden units, %d fits", 15*repeats),
		Go: func(b *B) {
			var results *frame.Frame
			b.Time(func() {
				results = must(study.Run(b.Ctx, study.Plan{
					Grid:    study.Grid{"n": {50, 100, 200, 500, 1000}, "hidden": {2, 4, 6}},
					Repeats: repeats, Trial: sampleSizeTrial, Options: study.Options{Common: []string{"hidden"}},
				}))
			})
			b.Report("mse", must(results.Mean("mse")))
		},
		Setup: sampleSizeSetup, Cell: fmt.Sprintf(sampleSizeCell, repeats),
		Peers:  []Peer{Python("study.py", "sample_size", fmt.Sprint("repeats=", repeats), fmt.Sprint("jobs=", threads))},
		Target: 20, Threads: threads, Long: long,
	}
}

func sampleSizeTrial(ctx context.Context, t study.Trial) (frame.Row, error) {
	model := simulate.Binormal{D: 3, A: 0.57735, B: 0.5}
	train, test := must(simulate.Sample(ctx, model, must(t.Int("n")), t.Seed)), must(simulate.Sample(ctx, model, 4000, t.SeedFor("test")))
	net := must(bann.Train(ctx, train, bann.Options{Hidden: must(t.Int("hidden")), Method: bann.Evidence, Seed: t.Seed}))
	mse, err := calibration.MSE(must(net.Score(ctx, test)), must(must(simulate.Ideal(model)).Score(ctx, test)))
	return frame.Row{"mse": mse}, err
}

// emptyPlan has trials that cost next to nothing, at 100 points. emptyCell is the same in a cell.
func emptyPlan(trials int, journal string) study.Plan {
	points := make([]int, 100)
	for i := range points {
		points[i] = i + 1
	}
	return study.Plan{
		Grid: study.Grid{"group": {points}}, Repeats: trials / 100,
		Trial: func(_ context.Context, t study.Trial) (frame.Row, error) {
			return frame.Row{"value": float64(t.Seed) / (1 << 48)}, nil
		},
		Options: study.Options{Journal: journal}, Reaches: map[string]string{"trial": "empty"}, History: new(study.History),
	}
}

func emptyCell(trials int, journal string) string {
	return fmt.Sprintf(`results := sweep(Grid{"group": {linspace(1, 100, 100)}}, %d, func(t Trial) Row {
	return Row{"value": float64(t.Seed) / (1 << 48)}
}, Study{Journal: %q})`, trials/100, journal)
}

func overheadWorkload(name string, trials int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("one of %d empty trials, into a table", trials), Units: trials,
		Go:    func(b *B) { b.Time(func() { must(study.Run(b.Ctx, emptyPlan(trials, ""))) }) },
		Cell:  emptyCell(trials, ""),
		Peers: []Peer{Python("study.py", "overhead", fmt.Sprint("trials=", trials))},
	}
}

func resumeWorkload() Workload {
	const trials = 20_000
	return Workload{
		Name: "study/journal", About: "one of 20,000 empty trials, recorded and then resumed", Units: trials,
		Go: func(b *B) {
			plan := emptyPlan(trials, "trials")
			b.Time(func() {
				check(os.RemoveAll(plan.Journal))
				must(study.Run(b.Ctx, plan))
				must(study.Run(b.Ctx, plan))
			})
		},
		Cell:  `os.RemoveAll("trials")` + strings.Repeat("\n{\n"+emptyCell(trials, "trials")+"\n}", 2),
		Peers: []Peer{Python("study.py", "cached", "trials=500")},
	}
}

// tableWorkload saves a sweep's table to a file or, with no file, summarises it.
func tableWorkload(name, about string, rows int, file string) Workload {
	w := Workload{
		Name: "study/" + name, About: about, Setup: emptyCell(rows, ""), Cell: `summary := results.Summary("value")`,
		Peers: []Peer{Python("study.py", "table", fmt.Sprint("rows=", rows), "file="+file)},
		Go: func(b *B) {
			results := must(study.Run(b.Ctx, emptyPlan(rows, "")))
			if file == "" {
				b.Time(func() { must(results.Summary("value")) })
			} else {
				b.Time(func() { check(frame.Save(b.Ctx, file, results)) })
			}
		},
	}
	if file != "" {
		w.Cell = fmt.Sprintf("save(%q, results)", file)
	}
	return w
}

func init() { register(studyWorkloads) }

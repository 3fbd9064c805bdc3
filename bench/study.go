package main

import (
	"context"
	"os"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/study"
)

func init() { register(studyJobs) }

// studyJobs repeat figure 12 of the ideal-observer paper, by the evidence method.
func studyJobs() []Workload {
	return sized(job{
		name:  "study/sample-size",
		about: "error by sample size and hidden units, %d fits, with a journal",
		sizes: []int{15, 90},
		prepare: func(b *B, n int) func() {
			return func() {
				check(os.RemoveAll("trials"))
				results := must(study.Run(b.Ctx, study.Plan{
					Grid:    study.Grid{"n": {50, 100, 200, 500, 1000}, "hidden": {2, 4, 6}},
					Repeats: n / 15,
					Trial:   sampleSizeTrial,
					Options: study.Options{Common: []string{"hidden"}, Journal: "trials"},
					Reaches: map[string]string{"trial": "sample size"},
					History: new(study.History),
				}))
				b.Report("error", must(results.Mean("mse")))
			}
		},
		setup: "model := " + inCell(paperModel(3)),
		cell: `os.RemoveAll("trials")
			results := sweep(Grid{"n": {50, 100, 200, 500, 1000}, "hidden": {2, 4, 6}}, n/15, func(t Trial) Row {
				train, test := simulate(model, t.Int("n"), t.Seed), simulate(model, 4000, t.SeedFor("test"))
				net := trainBANN(train, BANN{Hidden: t.Int("hidden"), Method: "evidence", Seed: t.Seed})
				return Row{"mse": mse(net.Score(test), ideal(model).Score(test))}
			}, Study{Common: []string{"hidden"}, Journal: "trials"})
			results.GroupBy("n", "hidden").Mean("mse")`,
		peers: []Peer{Python("bann.py", "sample_size")},
	})
}

func sampleSizeTrial(ctx context.Context, t study.Trial) (frame.Row, error) {
	model := paperModel(3)
	train := must(simulate.Sample(ctx, model, must(t.Int("n")), t.Seed))
	test := must(simulate.Sample(ctx, model, 4000, t.SeedFor("test")))
	options := bann.Options{Hidden: must(t.Int("hidden")), Method: bann.Evidence, Seed: t.Seed}
	net := must(bann.Train(ctx, train, options))
	mse, err := calibration.MSE(must(net.Score(ctx, test)), must(must(simulate.Ideal(model)).Score(ctx, test)))
	return frame.Row{"mse": mse}, err
}

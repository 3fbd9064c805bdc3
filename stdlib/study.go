package stdlib

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/study"
)

// sweep runs a trial at every point of a grid, repeats times, on all cores. Its
// table has a row for each trial: the parameters, "repeat", "seed" and the Row
// that the trial returned. A trial's seed depends only on the study's Seed, its
// point less the Common names, and its repeat.
//
// With a Journal, or cadxlab run --journal, each finished trial is recorded and
// a rerun computes only what is missing. A trial that fails stops the sweep, and
// the message says where the finished ones are kept.
//
//	model := Binormal{D: 2, A: 1, B: 1}
//	results := sweep(Grid{"n": {20, 100}}, 5, func(t Trial) Row {
//		lda := trainLDA(simulate(model, t.Int("n"), t.Seed))
//		return Row{"auc": roc(lda.Score(simulate(model, 500, t.SeedFor("test")))).AUC}
//	})
//	results.GroupBy("n").Mean("auc")
//
//cadxlab:verb sweep
func (v *verbs) sweep(
	ctx context.Context,
	grid study.Grid,
	repeats int,
	trial study.TrialFunc,
	options study.Options,
) (*frame.Frame, error) {
	shared := &v.sweeps
	plan := study.Plan{Grid: grid, Repeats: repeats, Trial: trial, Options: options, History: &shared.history}
	if shared.ended.Load() { // the cell recovered, and what follows would rest on missing results
		return nil, study.ErrIncomplete
	}
	// A sweep inside a trial is part of that trial, which is what gets recorded and shared out.
	if leave, outermost := shared.enter(ctx); outermost {
		defer leave()
		defer v.session.Hold()() // an interrupt waits for the finished trials to be written
		plan.Journal = cmp.Or(options.Journal, v.settings.Journal)
		plan.Rescue, plan.Task = true, v.settings.Task
		plan.Once = v.settings.Journal != "" // only the command line sets that
		plan.Tell = func(message string) { fmt.Fprintln(v.session.Frontend().Stderr(), "sweep:", message) }
	}
	if plan.Journal != "" && trial != nil {
		var err error
		if plan.Reaches, err = v.session.Fingerprint(trial); err != nil {
			return nil, fmt.Errorf("the trial cannot be recorded in a journal: %w", err)
		}
	}
	if trial != nil && (plan.Journal != "" || plan.Rescue) {
		plan.Unchanged = v.session.Watch(ctx, trial)
	}
	table, err := study.Run(ctx, plan)
	if errors.Is(err, study.ErrIncomplete) {
		shared.ended.Store(true)
	}
	return table, err
}

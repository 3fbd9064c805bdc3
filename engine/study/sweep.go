package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Options set a sweep's seeds, and where it records its trials.
//
//cadxlab:options Study
type Options struct {
	Seed    int      // the seed of the whole study
	Common  []string // parameters whose values all get the same seeds, for paired comparisons
	Journal string   // a folder that records each finished trial, and from which a rerun resumes
}

// A Plan is a sweep to run.
type Plan struct {
	Grid    Grid
	Repeats int
	Trial   TrialFunc
	Options

	// Reaches names, and hashes or spells, all that Trial depends on besides the
	// executable and files. A Journal needs it, to tell one sweep from another.
	Reaches map[string]string
	// Unchanged fails if the trials have changed state that they share. No trial
	// of such a run is kept. It may be nil.
	Unchanged func() error

	Rescue bool                 // without a Journal, put a failed sweep's finished trials in a temporary one
	Tell   func(message string) // hears what was resumed and what changed; may be nil
	// Once says that no sweep is edited and run again, so a key in History is never an earlier version of this one.
	Once bool

	History *History // may be nil
	Task    *Task    // makes this one task of a cluster's round; may be nil
}

// The states of a trial.
const (
	missing   = iota
	stored    // the journal had it
	fromRound // a task of this round put it in the journal
	computed
)

type sweep struct {
	*design
	plan    Plan
	state   []uint8 // by row
	seeds   []float64
	results *resultColumns
	record  func(*journal.Trial) error // nil without a journal
}

// Run computes the trials that the plan's journal lacks, on all workers, and
// returns a table of them all. It stops at the first trial that fails.
func Run(ctx context.Context, plan Plan) (*frame.Frame, error) {
	if plan.Trial == nil {
		return nil, errors.New("the trial function is nil")
	}
	if plan.Unchanged == nil {
		plan.Unchanged = func() error { return nil }
	}
	d, err := newDesign(plan.Grid, plan.Repeats, plan.Options)
	if err != nil {
		return nil, err
	}
	s := &sweep{
		design:  d,
		plan:    plan,
		state:   make([]uint8, d.rows()),
		seeds:   make([]float64, d.rows()),
		results: newResultColumns(d.rows()),
	}
	if plan.Journal != "" {
		err = s.resume(ctx)
	} else if err = s.compute(ctx, s.todo()); err != nil && plan.Rescue {
		err = s.rescue(err)
	}
	if err != nil {
		return nil, err
	}
	return s.table()
}

// todo lists the rows to compute here. One repeat of every point comes first,
// so that a bad point fails early and a partial study covers the grid.
func (s *sweep) todo() []int32 {
	rows := make([]int32, 0, s.count(missing))
	mine := s.plan.Task.share(s.state)
	for repeat := range s.repeats {
		for point := range s.points {
			if row := point*s.repeats + repeat; s.state[row] == missing && mine(row) {
				rows = append(rows, int32(row))
			}
		}
	}
	return slices.Clip(rows)
}

func (s *sweep) count(state uint8) (n int) {
	for _, found := range s.state {
		if found == state {
			n++
		}
	}
	return n
}

func (s *sweep) finished() int { return s.rows() - s.count(missing) }

func (s *sweep) compute(ctx context.Context, rows []int32) error {
	progress := parallel.Begin(ctx, "sweep", len(rows))
	defer progress.End()
	return parallel.For(ctx, len(rows), func(ctx context.Context, i int) error {
		defer progress.Advance(1)
		return s.computeRow(ctx, int(rows[i]))
	})
}

func (s *sweep) computeRow(ctx context.Context, row int) error {
	t := s.trial(row)
	returned, err := s.plan.Trial(ctx, t)
	if ctx.Err() != nil { // an interrupted trial may have recovered, and returned half a result
		return ctx.Err()
	}
	var results []journal.Field
	if err == nil {
		results, err = fieldsOf(t, returned)
	}
	if err == nil && s.record != nil {
		err = asStored(results)
	}
	if err == nil {
		err = s.results.set(row, results)
	}
	if err != nil {
		return &Failure{Trial: t, Err: err}
	}
	if s.record != nil {
		finished := &journal.Trial{
			Repeat:  t.Repeat,
			Seed:    t.Seed,
			Point:   s.fields(nil, t.point, true),
			Results: results,
		}
		if err := s.record(finished); err != nil {
			return err
		}
	}
	s.state[row], s.seeds[row] = computed, float64(t.Seed)
	return nil
}

// asStored replaces curves with what a journal gives back for them. A later
// sweep that reads this one's table then has one key, resumed or not.
func asStored(results []journal.Field) (err error) {
	for i, f := range results {
		if f.Curve != nil {
			if results[i].Curve, err = roc.ParseCurve(roc.AppendCurve(nil, f.Curve.(*roc.Curve))); err != nil {
				return fmt.Errorf("result %q: %w", f.Name, err)
			}
		}
	}
	return nil
}

func (s *sweep) tell(format string, values ...any) {
	if s.plan.Tell != nil {
		s.plan.Tell(fmt.Sprintf(format, values...))
	}
}

// A Failure is the error of one trial.
type Failure struct {
	Trial Trial
	Err   error
}

func (f *Failure) Error() string {
	return fmt.Sprintf("the trial with %s failed: %v", describe(f.Trial), f.Err)
}

func (f *Failure) Unwrap() error { return f.Err }

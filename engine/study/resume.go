package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// resume reads what the journal has, then computes and records the rest.
func (s *sweep) resume(ctx context.Context) error {
	header, err := s.header()
	if err != nil {
		return err
	}
	ledger := inputs.From(ctx)
	ctx = inputs.WithLedger(ctx, ledger)
	files := newFileHashes(ctx, ledger)
	if err := s.load(ctx, header, files); err != nil {
		return err
	}
	task, rows := s.plan.Task, s.todo()
	if task != nil {
		task.Added += s.count(fromRound)
	}
	wasComplete := s.count(missing) == 0
	if len(rows) > 0 {
		if err := s.computeInto(ctx, header, files, rows); err != nil {
			return err
		}
	}
	if task != nil && !wasComplete {
		task.Missing = s.count(missing)
		return ErrIncomplete
	}
	return nil
}

func (s *sweep) computeInto(ctx context.Context, header journal.Header, files *fileHashes, rows []int32) error {
	writer, err := journal.NewWriter(s.plan.Journal, header)
	if err != nil {
		return err
	}
	stop := files.recordTo(writer)
	recorder := &recorder{writer: writer, unchanged: s.plan.Unchanged}
	s.record = recorder.add
	defer func() { _ = writer.Close() }() // for a panic; the result is taken below
	defer stop()
	err = cmp.Or(s.compute(ctx, rows), recorder.flush())
	if changed := s.plan.Unchanged(); changed != nil {
		return errors.Join(changed, writer.Discard())
	}
	if err = cmp.Or(err, writer.Close()); err != nil {
		return s.kept(err, s.plan.Journal)
	}
	return nil
}

// load takes the key's trials from the journal, and tells what it could not take.
func (s *sweep) load(ctx context.Context, header journal.Header, files *fileHashes) error {
	segments, err := journal.Segments(s.plan.Journal, header.Key())
	if err != nil {
		return fmt.Errorf("cannot read the journal: %w", err)
	}
	changed := map[string]bool{}
	for _, segment := range segments {
		state := uint8(stored)
		if segment.Round != "" && segment.Round == header.Round {
			state = fromRound
		}
		err := segment.Read(journal.Visitor{
			Curves: true,
			File: func(f journal.File) bool {
				same := files.holds(f)
				if !same {
					changed[fileName(f)] = true
				}
				return same
			},
			Trial: func(t *journal.Trial) error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return s.take(t, state)
			},
		})
		if err != nil {
			return err
		}
	}
	if found := s.finished(); found > 0 {
		s.tell("%d of %d trials come from the journal", found, s.rows())
	}
	if len(changed) > 0 && s.count(missing) > 0 {
		s.tell("%s changed, so the earlier trials are kept but not reused", listed(slices.Sorted(maps.Keys(changed))))
	} else if len(segments) == 0 {
		s.tellChanges(header)
	}
	s.plan.History.add(header.Key())
	return nil
}

func (s *sweep) take(t *journal.Trial, state uint8) error {
	row, ok := s.row(t)
	if !ok || s.state[row] != missing {
		return nil
	}
	s.state[row], s.seeds[row] = state, float64(t.Seed)
	return s.results.set(row, t.Results)
}

func (s *sweep) kept(failure error, folder string) error {
	if s.finished() == 0 {
		return failure
	}
	note := fmt.Sprintf("%d of %d trials finished and are kept: loadJournal(%q) reads them.",
		s.finished(), s.rows(), folder)
	if errors.Is(failure, context.Canceled) { // a front end reports an interrupt in its own words
		s.tell("%s", note)
		return failure
	}
	return fmt.Errorf("%w\n%s", failure, note)
}

// listed joins a few names, and counts the rest.
func listed(names []string) string {
	const shown = 5
	if len(names) > shown+1 {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

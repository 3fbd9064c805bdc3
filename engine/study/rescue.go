package study

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/internal/version"
)

// rescue writes a failed sweep's finished trials to a new temporary journal.
// Nothing recorded what they depend on, so their key matches no sweep.
func (s *sweep) rescue(failure error) error {
	if s.finished() == 0 {
		return failure
	}
	if changed := s.plan.Unchanged(); changed != nil {
		return changed
	}
	folder, err := os.MkdirTemp("", "cadxlab-trials-")
	if err == nil {
		failure = s.kept(failure, folder) // first, as an interrupted cell is not heard for long
		err = s.dump(folder)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe finished trials could not be written: %w", failure, err)
	}
	return failure
}

func (s *sweep) dump(folder string) error {
	header := journal.Header{
		Parts:   map[string]string{"the run": rand.Text()},
		Grid:    s.names(),
		Release: version.String(),
	}
	writer, err := journal.NewWriter(folder, header)
	if err != nil {
		return err
	}
	return cmp.Or(writer.Trials(s.finishedTrials), writer.Close())
}

func (s *sweep) finishedTrials(yield func(*journal.Trial) bool) {
	names := s.results.names()
	var t journal.Trial
	for row, state := range s.state {
		if state == missing {
			continue
		}
		t = journal.Trial{
			Repeat:  row % s.repeats,
			Seed:    int(s.seeds[row]),
			Point:   s.fields(t.Point[:0], row/s.repeats, true),
			Results: t.Results[:0],
		}
		for _, name := range names {
			if cell, ok := s.results.columns[name].Get(row); ok {
				t.Results = append(t.Results, journal.Field{Name: name, Cell: cell})
			}
		}
		if !yield(&t) {
			return
		}
	}
}

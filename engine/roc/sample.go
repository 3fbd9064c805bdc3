package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// A sample is a curve's own copy of its scores.
type sample struct {
	value    []float64
	class    []uint8 // 0 or 1
	count    [2]int  // rows of each class
	ids      []string
	source   string
	sources  []string // nil unless the rows have several
	row      []int
	fold     []int // nil unless cross-validated
	folds    int
	cv       *crossValidation // nil unless cross-validated
	clusters *clusters        // nil when every row is its own case
	wald     bool

	apparent   bool    // the classifier has seen every case
	prevalence float64 // as Rescale stated it, or 0
	notes      []string
}

// bytesPerScore is what a curve holds: a score, its class and a point.
const bytesPerScore = 33

func newSample(ctx context.Context, s data.Scores) (*sample, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if len(s.Value) > math.MaxInt32/2 {
		return nil, fmt.Errorf("there are %d scores; the limit is %d", len(s.Value), math.MaxInt32/2)
	}
	if err := memory.Reserve(bytesPerScore * float64(len(s.Value))); err != nil {
		return nil, err
	}
	apparent, err := s.Apparent()
	if err != nil {
		return nil, err
	}
	rows := &sample{
		value: slices.Clone(s.Value), class: make([]uint8, len(s.Value)),
		ids: slices.Clone(s.Case), source: s.Source, sources: slices.Clone(s.Sources), row: slices.Clone(s.Row),
		apparent: apparent, prevalence: s.Prevalence, notes: slices.Clone(s.Notes),
	}
	for i, class := range s.Truth {
		if class > 1 {
			return nil, fmt.Errorf("row %d has class %s, but a curve needs classes 0 and 1 alone; "+
				"choose two with s.Versus(positive, negative)",
				i+1, className(s, class))
		}
		rows.class[i] = uint8(class)
		rows.count[1] += class
	}
	rows.count[0] = len(s.Value) - rows.count[1]
	if rows.count[0] == 0 || rows.count[1] == 0 {
		return nil, fmt.Errorf("the scores have only one class (%s); a curve needs rows of two",
			className(s, s.Truth[0]))
	}
	if s.Posterior != nil && len(s.Posterior[0]) > 2 {
		return nil, errors.New("the scores are probabilities of more than two classes; " +
			"choose two with s.Versus(positive, negative)")
	}
	rows.clusters = clustersOf(s)
	return rows, rows.keepValidation(ctx, s)
}

func className(s data.Scores, class int) string {
	if class < len(s.Classes) {
		return s.Classes[class]
	}
	return fmt.Sprint(class)
}

// cases returns how many cases have rows of each class.
func (s *sample) cases() [2]int {
	if s.clusters != nil {
		return s.clusters.with
	}
	return s.count
}

// addNotes appends those of the scores' notes that are not there yet. Every result has them.
func (s *sample) addNotes(notes []string) []string {
	if s == nil {
		return notes
	}
	own := s.notes
	if s.apparent {
		own = slices.Concat([]string{data.ApparentNote}, own)
	}
	for _, note := range own {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// scores undoes newSample. The result shares the sample's memory.
func (s *sample) scores() data.Scores {
	scores := data.Scores{Value: s.value, Truth: make([]int, len(s.class)), Case: s.ids, Source: s.source, Row: s.row}
	for i, class := range s.class {
		scores.Truth[i] = int(class)
	}
	scores.Sources = s.sources
	scores.Prevalence, scores.Notes = s.prevalence, s.notes
	if s.apparent {
		scores.Seen = slices.Repeat([]bool{true}, len(s.value))
	}
	if s.cv != nil {
		return s.validated(scores)
	}
	return scores
}

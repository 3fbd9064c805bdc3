package roc

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A cutoff is a plain number, which cannot carry the cases that it was chosen on.
// So the process remembers its latest cutoffs by their values, and At looks there.
var recentCutoffs cutoffMemory

// The oldest cutoffs are forgotten once there are more of them, or of their rows, than this.
const (
	mostCutoffs    = 4096
	mostCutoffRows = 1 << 21
)

type cutoffMemory struct {
	mu      sync.Mutex
	choices []choice // the oldest first
	rows    int
}

// A choice is a threshold with the scores on which it was chosen.
type choice struct {
	threshold float64
	scores    data.Scores
}

func (m *cutoffMemory) add(threshold float64, s *sample) {
	scores := s.scores()
	scores.Validation = nil
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := len(m.choices) - 1; last >= 0 && m.choices[last].threshold == threshold && m.choices[last].isOf(s) {
		return
	}
	m.choices = append(m.choices, choice{threshold, scores})
	m.rows += scores.Len()
	for len(m.choices) > mostCutoffs || m.rows > mostCutoffRows && len(m.choices) > 1 {
		m.rows -= m.choices[0].scores.Len()
		m.choices[0] = choice{}
		m.choices = m.choices[1:]
	}
}

// of returns the choices of a threshold, the latest first.
func (m *cutoffMemory) of(threshold float64) (choices []choice) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for k := len(m.choices) - 1; k >= 0; k-- {
		if m.choices[k].threshold == threshold {
			choices = append(choices, m.choices[k])
		}
	}
	return choices
}

// isOf reports whether the choice was made on these very scores.
func (c choice) isOf(s *sample) bool {
	return c.scores.Source == s.source && slices.Equal(c.scores.Row, s.row) && slices.Equal(c.scores.Value, s.value)
}

// isOfColumn reports whether the choice was made on the same table, with the same scores where the rows are the same.
func (c choice) isOfColumn(s *sample) bool {
	there := &sample{source: c.scores.Source, sources: c.scores.Sources, row: c.scores.Row, value: c.scores.Value}
	shared := matchRows(there, s)
	if shared == nil {
		return s.source != "" && there.source == s.source
	}
	for k, i := range shared.rows[0] {
		if there.value[i] != s.value[shared.rows[1][k]] {
			return false
		}
	}
	return true
}

const (
	chosenHereNote = "These figures are apparent: the threshold was chosen on these cases, " +
		"so it will do worse on new ones."
	chosenInPart = "These figures are partly apparent: Cutoff chose this same threshold on some of these cases."
)

// judgeThreshold returns a note if a threshold was chosen on the sample's own cases, and
// refuses one that was chosen on some of them.
//
// Several splits of one table often choose the same threshold, so one choice on other cases clears it.
// A round number, such as a rating of 4, may also have been fixed in advance, and is never refused.
func (s *sample) judgeThreshold(threshold float64) (note string, err error) {
	choices := recentCutoffs.of(threshold)
	if slices.ContainsFunc(choices, func(c choice) bool { return c.isOf(s) }) {
		return chosenHereNote, nil
	}
	round := isRound(threshold)
	var partly []bool
	for _, c := range choices {
		if round && !c.isOfColumn(s) {
			continue
		}
		seen := data.SeenInScores(c.scores).AmongScores(s.scores())
		switch {
		case seen == nil && c.scores.Source == s.source:
			return "", nil
		case seen == nil:
		case slices.Contains(seen, false):
			partly = seen
		default:
			note = chosenHereNote
		}
	}
	switch {
	case note != "" || partly == nil:
		return note, nil
	case round:
		return chosenInPart, nil
	}
	seenRows := 0
	for _, seen := range partly {
		seenRows += one(seen)
	}
	return "", fmt.Errorf("the threshold %v was chosen on the cases of %d of these %d rows, so %w. "+
		"Take both parts from one call, as in fit, held := data.Split(0.5, 1), choose it on fit and test it on held",
		threshold, seenRows, len(partly), data.ErrLeak)
}

// isRound reports a number with at most two significant digits.
func isRound(x float64) bool {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return err == nil && rounded == x
}

package data

import (
	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// SeenInScores returns what is seen by learning from scores, as a cutoff or a recalibration does.
func SeenInScores(s Scores) *Seen { return SeenIn(identityOf(s)) }

// AmongScores is Rows for the rows behind some scores.
func (s *Seen) AmongScores(scores Scores) []bool { return s.Rows(identityOf(scores)) }

// identityOf returns the rows behind some scores, with no columns. Bare numbers are known by their values.
func identityOf(s Scores) *Dataset {
	p := Parts{Truth: s.Truth, Case: s.Case, Source: s.Source, Sources: s.Sources, Row: s.Row}
	if p.Row == nil || p.Source == "" && p.Sources == nil {
		p.Source, p.Row = SourceOf(s.Truth, [][]float64{s.Value}), column.Sequence(s.Len())
	}
	if s.hasTable() {
		p.Lineage.origin = s.table.lineage.origin
	}
	return p.datasetOf(new(frame.Frame))
}

package roc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A pairing lists the rows of two samples so that their cases come in one order.
type pairing struct {
	rows   [2][]int
	byCase bool // a case's rows need not match one to one
	note   string
}

const askForPairing = `; say which it is with Comparison{Pairing: "paired"} or Comparison{Pairing: "unpaired"}`

// pair decides whether two samples are of the same cases. It returns nil if they are independent.
func pair(a, b *sample, option string) (*pairing, error) {
	if option == "" {
		return pairByIdentity(a, b)
	}
	choice, err := suggest.Choose("Pairing", option, "paired", "unpaired")
	if err != nil || choice == "unpaired" {
		return nil, err
	}
	byRow := matchRows(a, b)
	byCase := matchCases(a, b)
	p := byRow
	switch {
	case byRow.covers(a, b):
		return byRow, nil
	case byCase != nil:
		p = byCase
	case byRow != nil:
	case a.ids != nil && b.ids != nil:
		return nil, errors.New("the curves have no Case in common, so they cannot be paired")
	case len(a.value) != len(b.value):
		return nil, fmt.Errorf("the curves have %d and %d rows and no Case to match them by, so they cannot be paired",
			len(a.value), len(b.value))
	default:
		return inOrder(len(a.value), "Rows were paired by their order."), nil
	}
	if !p.covers(a, b) {
		p.note = fmt.Sprintf("Only what the curves share was compared: %d of %d rows, and %d of %d.",
			len(p.rows[0]), len(a.value), len(p.rows[1]), len(b.value))
	}
	return p, nil
}

func pairByIdentity(a, b *sample) (*pairing, error) {
	if a == b {
		return inOrder(len(a.value), ""), nil
	}
	byRow := matchRows(a, b)
	if byRow.covers(a, b) {
		return byRow, nil
	}
	byCase := matchCases(a, b)
	oneFile := shareSource(a, b)
	known := func(s *sample) bool {
		return s.row != nil && !slices.ContainsFunc(s.distinctSources(), func(source string) bool {
			return source == "" || !oneFile && strings.HasPrefix(source, data.Built)
		})
	}
	switch {
	case !known(a) || !known(b):
		return nil, errors.New("the scores do not say which rows they are, " +
			"so the curves may or may not be of the same cases" + askForPairing)
	case !oneFile && byCase != nil && byCase.disagreement(a, b) == nil:
		return nil, errors.New("the curves come from different files that share Case names, " +
			"which may or may not be the same cases" + askForPairing)
	case !oneFile && (a.ids == nil || b.ids == nil) && sameIrregularTruth(a, b):
		return nil, errors.New("the curves come from different files whose truths agree row for row, " +
			"so they may be of the same cases" + askForPairing)
	case !oneFile || byRow == nil && byCase == nil:
		return nil, nil
	case byCase.covers(a, b) && a.clusters == nil && b.clusters == nil:
		return byCase, nil
	case byCase.covers(a, b):
		return nil, errors.New("the curves are of the same cases but of different rows, with several to a case" +
			askForPairing)
	}
	shared := cmp.Or(byCase, byRow)
	return nil, fmt.Errorf("the curves overlap in part: %d of the first's %d rows are of cases that the second "+
		"has too%s",
		len(shared.rows[0]), len(a.value), askForPairing)
}

// sameIrregularTruth reports truths that agree row for row beyond coincidence.
// Those that are sorted by class, or that repeat a pattern, agree by design.
func sameIrregularTruth(a, b *sample) bool {
	const fewestRows = 20
	return len(a.class) >= fewestRows && slices.Equal(a.class, b.class) && !data.Regular(a.class)
}

func (s *sample) distinctSources() []string {
	if s.sources == nil {
		return []string{s.source}
	}
	runs := slices.Compact(slices.Clone(s.sources))
	slices.Sort(runs)
	return slices.Compact(runs)
}

func shareSource(a, b *sample) bool {
	others := b.distinctSources()
	return slices.ContainsFunc(a.distinctSources(), func(source string) bool { return slices.Contains(others, source) })
}

// A sourceRow identifies a row among those of all tables.
type sourceRow struct {
	source string
	row    int
}

func (s *sample) identity(i int) sourceRow {
	if s.sources != nil {
		return sourceRow{s.sources[i], s.row[i]}
	}
	return sourceRow{s.source, s.row[i]}
}

func inOrder(n int, note string) *pairing {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return &pairing{rows: [2][]int{rows, rows}, note: note}
}

func (p *pairing) covers(a, b *sample) bool {
	return p != nil && len(p.rows[0]) == len(a.value) && len(p.rows[1]) == len(b.value)
}

// matchRows pairs the source rows that both samples have. It returns nil if there are none.
func matchRows(a, b *sample) *pairing {
	if a.source == "" && a.sources == nil || !shareSource(a, b) || a.row == nil || b.row == nil {
		return nil
	}
	if slices.Equal(a.row, b.row) && slices.Equal(a.sources, b.sources) {
		return inOrder(len(a.row), "")
	}
	// A stacked table has a source row several times. Its copies are matched in order.
	first := make(map[sourceRow]int, len(b.row))
	next := make([]int, len(b.row)) // positions from 1
	for j := range slices.Backward(b.row) {
		next[j] = first[b.identity(j)]
		first[b.identity(j)] = j + 1
	}
	p := new(pairing)
	for i := range a.row {
		if j := first[a.identity(i)] - 1; j >= 0 {
			p.rows[0] = append(p.rows[0], i)
			p.rows[1] = append(p.rows[1], j)
			first[a.identity(i)] = next[j]
		}
	}
	if p.rows[0] == nil {
		return nil
	}
	return p
}

// matchCases lists the rows of the cases that both samples name. It returns nil if there are none.
func matchCases(a, b *sample) *pairing {
	if a.ids == nil || b.ids == nil {
		return nil
	}
	rowsOf := make(map[string][2][]int, len(a.ids))
	for side, s := range []*sample{a, b} {
		for i, id := range s.ids {
			rows := rowsOf[id]
			rows[side] = append(rows[side], i)
			rowsOf[id] = rows
		}
	}
	p := &pairing{byCase: true}
	for i, id := range a.ids {
		if rows := rowsOf[id]; rows[0][0] == i && rows[1] != nil {
			p.rows[0] = append(p.rows[0], rows[0]...)
			p.rows[1] = append(p.rows[1], rows[1]...)
		}
	}
	if p.rows[0] == nil {
		return nil
	}
	return p
}

// disagreement reports the first paired row or case whose truth differs between the samples.
func (p *pairing) disagreement(a, b *sample) error {
	if !p.byCase {
		for k, i := range p.rows[0] {
			if a.class[i] != b.class[p.rows[1][k]] {
				return fmt.Errorf("row %d has a different truth in the two curves, so they cannot be paired", i+1)
			}
		}
		return nil
	}
	positiveIn := map[string]uint8{}
	for side, s := range []*sample{a, b} {
		for _, i := range p.rows[side] {
			positiveIn[s.ids[i]] |= s.class[i] << side
		}
	}
	for _, i := range p.rows[0] {
		if sides := positiveIn[a.ids[i]]; sides == 0b01 || sides == 0b10 {
			return fmt.Errorf("case %q has a different truth in the two curves, so they cannot be paired", a.ids[i])
		}
	}
	return nil
}

// align returns the two empirical curves on the paired rows, with their cases numbered alike.
func (p *pairing) align(ctx context.Context, a, b *Curve) (curves [2]*Curve, err error) {
	if err := p.disagreement(a.sample, b.sample); err != nil {
		return curves, err
	}
	curves = [2]*Curve{a, b}
	sameOrder := p.covers(a.sample, b.sample) && slices.IsSorted(p.rows[0]) && slices.IsSorted(p.rows[1])
	if sameOrder && slices.Equal(a.sample.ids, b.sample.ids) {
		return curves, nil
	}
	scores := [2]data.Scores{
		a.sample.scores().Subset(p.rows[0]),
		b.sample.scores().Subset(p.rows[1]),
	}
	if !p.byCase { // the same rows are of the same cases, even if only one side says so
		grouped := one(b.Cases*a.Rows < a.Cases*b.Rows)
		scores[1-grouped].Case = scores[grouped].Case
	}
	for side, s := range scores {
		if curves[side], err = NewContext(ctx, s, Options{}); err != nil {
			return curves, fmt.Errorf("in the rows that the curves share, %w", err)
		}
	}
	return curves, nil
}

package data

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Seen records the rows and cases that something learnt from. It never changes
// once made, and nil has seen nothing.
type Seen struct {
	tables []seenTable
}

// A seenTable is the part of one source that was seen.
type seenTable struct {
	source string         // or its digest, if stored
	rows   rowSet         // by their numbers in the source
	cases  map[uint64]int // the class of each case, by the hash of its ID
	origin *origin        // nil if stored
	stored bool           // read from a file, which holds no source or ID in clear
}

// A rowSet has one bit per row number.
type rowSet []byte

func (s *rowSet) add(row int) {
	if missing := row/8 + 1 - len(*s); missing > 0 {
		*s = append(*s, make([]byte, missing)...)
	}
	(*s)[row/8] |= 1 << (row % 8)
}

func (s rowSet) has(row int) bool { return row/8 < len(s) && s[row/8]&(1<<(row%8)) != 0 }

// SeenIn returns what is seen by learning from d: its rows, their cases, and
// the rows with which its features were chosen.
func SeenIn(d *Dataset) *Seen {
	p := new(d.Parts())
	seen := new(Seen)
	for source, rows := range rowsBySource(p) {
		t := seenTable{source: source, origin: p.Lineage.origin}
		if p.Case != nil {
			t.cases = map[uint64]int{}
		}
		for _, i := range rows {
			t.rows.add(p.Row[i])
			if p.Case != nil {
				key := xxhash.Sum64String(p.Case[i])
				t.cases[key] = max(t.cases[key], p.Truth[i])
			}
		}
		seen.tables = append(seen.tables, t)
	}
	return seen.Join(p.Lineage.chosenWith)
}

// rowsBySource yields each source of the rows, in order of name, with the positions of its rows.
func rowsBySource(p *Parts) func(yield func(source string, rows []int) bool) {
	return func(yield func(string, []int) bool) {
		if p.Sources == nil {
			yield(p.Source, column.Sequence(len(p.Truth)))
			return
		}
		rows := map[string][]int{}
		for i, source := range p.Sources {
			rows[source] = append(rows[source], i)
		}
		for _, source := range slices.Sorted(maps.Keys(rows)) {
			if !yield(source, rows[source]) {
				return
			}
		}
	}
}

// Join returns what either has seen. Both may be nil.
func (s *Seen) Join(other *Seen) *Seen {
	if other == nil || s == other {
		return s
	}
	if s == nil {
		return other
	}
	return &Seen{slices.Concat(s.tables, other.tables)}
}

// Rows reports, for each of d's rows, whether it or its case was seen. It returns nil if none was.
func (s *Seen) Rows(d *Dataset) []bool {
	if s == nil {
		return nil
	}
	p := new(d.Parts())
	marks := make([]bool, d.Len())
	for source, rows := range rowsBySource(p) {
		for _, t := range s.tables {
			t.mark(marks, p, source, rows)
		}
	}
	if !slices.Contains(marks, true) {
		return nil
	}
	if p.Case != nil { // the learner may have had the row without its Case
		spreadOverCases(marks, p.Case)
	}
	return marks
}

func (t seenTable) mark(marks []bool, p *Parts, source string, rows []int) {
	sameSource := t.source == source || t.stored && t.source == digestOfSource(source)
	if sameSource {
		for _, i := range rows {
			marks[i] = marks[i] || t.rows.has(p.Row[i])
		}
	}
	if t.cases == nil || p.Case == nil || !sameSource && !t.sharesCases(p, rows) {
		return
	}
	for _, i := range rows {
		key := xxhash.Sum64String(p.Case[i])
		if t.stored {
			key = digestOfCase(source, key)
		}
		_, known := t.cases[key]
		marks[i] = marks[i] || known
	}
}

// sharesCases reports whether the IDs that another table has in common with this one
// name the same people. Two hospitals may both have a patient 17, so the classes must
// agree too, and not merely because both tables count from 1 in order of class.
func (t seenTable) sharesCases(p *Parts, rows []int) bool {
	if t.stored {
		return false
	}
	shared := map[uint64]int{}
	for _, i := range rows {
		key := xxhash.Sum64String(p.Case[i])
		if _, known := t.cases[key]; known {
			shared[key] = max(shared[key], p.Truth[i])
		}
	}
	if len(shared) == 0 {
		return false
	}
	agreeing := 0
	here, there := map[int]int{}, map[int]int{}
	for key, class := range shared {
		here[t.cases[key]]++
		there[class]++
		if t.cases[key] == class {
			agreeing++
		}
	}
	cases := len(shared)
	byChance := 0 // times the number of cases
	for class, count := range here {
		byChance += count * there[class]
	}
	// Cohen's kappa. A patient with lesions of two classes may differ between the tables.
	const leastKappa = 0.8
	if float64(agreeing*cases-byChance) < leastKappa*float64(cases*cases-byChance) {
		return false
	}
	onlyNumbered := t.origin.numberedInOrder() && p.Lineage.origin.numberedInOrder()
	return !onlyNumbered
}

func spreadOverCases(marks []bool, ids []string) {
	seen := map[string]bool{}
	for i, id := range ids {
		if marks[i] {
			seen[id] = true
		}
	}
	for i, id := range ids {
		marks[i] = seen[id]
	}
}

// ErrLeak is wrapped by every refusal of something that has seen the cases that test it.
var ErrLeak = errors.New("the result would be too good")

// Scores attaches d's truth and identity to a learner's values, and marks them.
func (s *Seen) Scores(d *Dataset, values []float64) (Scores, error) {
	scores := ScoresOf(d, values)
	err := s.Mark(&scores, d)
	return scores, err
}

// Mark adds the rows that a learner has seen to the Seen of its scores of d.
// It refuses such rows if a cross-validation holds them out.
func (s *Seen) Mark(scores *Scores, d *Dataset) error {
	marks := s.Join(d.lineage.chosenWith).Rows(d)
	if marks == nil {
		return nil
	}
	for i, seen := range scores.Seen[:min(len(scores.Seen), len(marks))] {
		marks[i] = marks[i] || seen
	}
	scores.Seen = marks
	if d.lineage.heldOut {
		return fmt.Errorf("the classifier has seen %d of the %d held-out rows, so %w. "+
			"Train, and select features, only on the data that the trainer is given, as in "+
			"func(d *Dataset) Classifier { return trainLDA(d) } or { return selectFeatures(d) }",
			countTrue(scores.Seen), d.Len(), ErrLeak)
	}
	return nil
}

// Apparent reports whether every score is of a case that its classifier has seen.
// It refuses a mix of seen and unseen cases, which estimates nothing.
//
//cadxlab:hide
func (s Scores) Apparent() (bool, error) { return AllSeen(s.Seen, "classifier") }

// AllSeen is Apparent for the marks that Seen.Rows gives. The error names the learner.
func AllSeen(marks []bool, learner string) (bool, error) {
	seen := countTrue(marks)
	if seen == 0 || seen == len(marks) {
		return seen > 0, nil
	}
	return false, fmt.Errorf("the %s has seen the cases of %d of these %d rows, so %w. "+
		"Take both parts from one call, as in fit, held := data.Split(0.7, 1), and test on held alone. "+
		"If two files use the same IDs for different people, set the scores' Seen to nil",
		learner, seen, len(marks), ErrLeak)
}

// ApparentNote goes with every result on seen cases alone.
const ApparentNote = "These figures are apparent: the classifier has seen these cases, so it will do worse on new ones."

func countTrue(marks []bool) (count int) {
	for _, marked := range marks {
		if marked {
			count++
		}
	}
	return count
}

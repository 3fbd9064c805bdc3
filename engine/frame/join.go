package frame

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Join says how the rows of two tables are matched.
//
//cadxlab:options Join
type Join struct {
	On    string   // the key column; by default the only one that both tables have
	Other string   // its name in the second table, if that differs
	And   []string // further key columns, which both tables have

	// What becomes of a row whose key the other table lacks: "error" (the default), "drop", or "keep" with
	// missing values. "left" keeps only the first table's such rows, and "right" only the second's.
	Unmatched string
	Loose     bool   // keys match whatever their letter case, punctuation and zeros in front, as P-007 and p7 do
	Suffix    string // is added to the name of a column that the first table has too, with other values
}

// Join adds another table's columns to the rows with the same key. A key may repeat in
// one of the tables, as a patient's does among lesions, but not in both. A row without a
// match is an error until Unmatched says what to do. The rows keep the first table's order.
//
//	lesions := tabulate(Row{"patient": "A", "mm": 12}, Row{"patient": "A", "mm": 7}, Row{"patient": "B", "mm": 9})
//	lesions.Join(tabulate(Row{"patient": "B", "age": 61}, Row{"patient": "A", "age": 54}), Join{On: "patient"})
func (f *Frame) Join(other *Frame, options Join) (*Frame, error) {
	j, err := newJoiner(f, other, options)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(j.checkRepeats(), j.checkUnmatched()); err != nil {
		return nil, err
	}
	leftRows, rightRows := j.pairs()
	columns, err := j.columns(leftRows, rightRows)
	if err != nil {
		return nil, err
	}
	joined, err := New(columns...)
	if err != nil {
		return nil, err
	}
	joined.title, joined.origin = f.title, j.origin(leftRows, rightRows)
	joined.seeds = column.GatherOr(f.seeds, leftRows, math.NaN())
	return joined.Noted(slices.Concat(f.notes, other.notes, j.notes())...), nil
}

// A joiner holds two tables' rows grouped by key.
type joiner struct {
	Join
	left, right side
	keys        []Column      // of the first table's rows, and then the second's
	groups      column.Groups // of those rows
	tallies     []tally       // one per group
}

// A side is one of the two tables.
type side struct {
	*Frame
	name      string // "first" or "second"
	keys      []int  // the positions of its key columns
	offset    int    // of its rows among both tables'
	unmatched []int  // its rows that have no match
	repeated  int    // a row whose key has a match and comes again, or -1
	keep      bool   // its unmatched rows
}

// A tally counts the rows that have one key. No row matches a missing key.
type tally struct {
	left, right int32
	firstRight  int32 // the second table's first such row
}

func newJoiner(left, right *Frame, options Join) (j *joiner, err error) {
	if len(left.Columns()) == 0 || len(right.Columns()) == 0 {
		return nil, errors.New("one of the tables has no columns")
	}
	options.Unmatched, err = suggest.Choose("Unmatched", options.Unmatched, "error", "drop", "keep", "left", "right")
	if err != nil {
		return nil, err
	}
	keepsBoth := options.Unmatched == "keep"
	j = &joiner{
		Join:  options,
		left:  side{Frame: left, name: "first", keep: keepsBoth || options.Unmatched == "left"},
		right: side{Frame: right, name: "second", keep: keepsBoth || options.Unmatched == "right", offset: left.Len()},
	}
	if err := j.findKeys(); err != nil {
		return nil, err
	}
	keys := j.keys
	if j.Loose {
		keys = convert(keys, loosened)
	}
	j.groups = column.Group(left.Len()+right.Len(), keys...)
	j.count()
	return j, nil
}

func (j *joiner) findKeys() error {
	leftNames, rightNames := j.left.Names(), j.right.Names()
	if j.On == "" {
		shared := slices.DeleteFunc(j.left.Names(), func(name string) bool {
			return column.Named(name, rightNames) == nil
		})
		if len(shared) != 1 || j.Other != "" || j.And != nil {
			example := append(shared, leftNames[0])[0]
			return fmt.Errorf("say which column is the key, as in Join{On: %q}, with Other if the second table "+
				"has another name for it; its columns are %s", example, suggest.Listed(rightNames))
		}
		j.On = shared[0]
	}
	for k, name := range append([]string{j.On}, j.And...) {
		l, err := column.FindName("column", name, leftNames)
		if err != nil {
			return fmt.Errorf("in the first table: %w", err)
		}
		if k == 0 {
			name = cmp.Or(j.Other, name)
		}
		r, err := column.FindName("column", name, rightNames)
		if err != nil {
			return fmt.Errorf("in the second table, whose own name for On goes in Other: %w", err)
		}
		if slices.Contains(j.left.keys, l) {
			return fmt.Errorf("the key %q is named twice", name)
		}
		key, err := column.Concat(j.left.columns[l], j.right.columns[r])
		if err != nil {
			return err
		}
		j.left.keys, j.right.keys = append(j.left.keys, l), append(j.right.keys, r)
		j.keys = append(j.keys, key)
	}
	return nil
}

func (j *joiner) lacksKey(row int) bool {
	for k := range j.keys {
		if j.keys[k].Missing(row) {
			return true
		}
	}
	return false
}

// count fills the tallies, and finds each table's unmatched and repeated rows.
func (j *joiner) count() {
	j.tallies = make([]tally, j.groups.Len())
	leftGroups, rightGroups := j.groups.Of[:j.right.offset], j.groups.Of[j.right.offset:]
	for _, group := range leftGroups {
		j.tallies[group].left++
	}
	for row, group := range slices.Backward(rightGroups) {
		t := &j.tallies[group]
		t.right++
		t.firstRight = int32(row)
	}
	j.left.repeated, j.right.repeated = -1, -1
	allMatch := true
	for group, first := range j.groups.First {
		t := &j.tallies[group]
		if t.left == 0 || t.right == 0 || j.lacksKey(first) {
			*t, allMatch = tally{}, false
		}
		if t.left > 1 && (j.left.repeated < 0 || t.right > 1) {
			j.left.repeated = first
		}
		if t.right > 1 && (j.right.repeated < 0 || t.left > 1) {
			j.right.repeated = int(t.firstRight)
		}
	}
	if !allMatch {
		j.left.unmatched, j.right.unmatched = j.unmatchedAmong(leftGroups), j.unmatchedAmong(rightGroups)
	}
}

func (j *joiner) unmatchedAmong(groups []int32) (rows []int) {
	for row, group := range groups {
		if j.tallies[group].left == 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// pairs returns each result row's row in the two tables, or -1.
func (j *joiner) pairs() (leftRows, rightRows []int) {
	var next []int // the second table's next row with the same key
	if j.right.repeated >= 0 {
		next = make([]int, j.right.Len())
		following := make([]int32, len(j.tallies))
		for row, group := range slices.Backward(j.groups.Of[j.right.offset:]) {
			next[row], following[group] = int(following[group]), int32(row)
		}
	}
	size := max(j.left.Len(), j.right.Len())
	leftRows, rightRows = make([]int, 0, size), make([]int, 0, size)
	for row, group := range j.groups.Of[:j.right.offset] {
		t := j.tallies[group]
		if t.right == 0 && j.left.keep {
			leftRows, rightRows = append(leftRows, row), append(rightRows, -1)
		}
		for match := int(t.firstRight); t.right > 0; t.right-- {
			leftRows, rightRows = append(leftRows, row), append(rightRows, match)
			if t.right > 1 {
				match = next[match]
			}
		}
	}
	if j.right.keep {
		leftRows = append(leftRows, slices.Repeat([]int{-1}, len(j.right.unmatched))...)
		rightRows = append(rightRows, j.right.unmatched...)
	}
	return leftRows, rightRows
}

// addsRows reports whether the result has rows that only the second table has.
func (j *joiner) addsRows() bool { return j.right.keep && j.right.unmatched != nil }

// keepsLeftRows reports whether the result's rows are just the first table's.
func (j *joiner) keepsLeftRows() bool {
	return j.right.repeated < 0 && !j.addsRows() && (j.left.keep || j.left.unmatched == nil)
}

// either numbers each result row among both tables' rows, by the preferred table if it has the row.
func either(preferred, other side, preferredRows, otherRows []int) []int {
	rows := make([]int, len(preferredRows))
	for i, row := range preferredRows {
		if rows[i] = preferred.offset + row; row < 0 {
			rows[i] = other.offset + otherRows[i]
		}
	}
	return rows
}

func (j *joiner) columns(leftRows, rightRows []int) ([]Column, error) {
	columns := slices.Clone(j.left.columns)
	if !j.keepsLeftRows() {
		columns = column.TakeEach(columns, leftRows)
	}
	for k, position := range j.left.keys {
		if j.addsRows() {
			columns[position] = column.Take(j.keys[k], either(j.left, j.right, leftRows, rightRows))
		}
		if columns[position].Role == Result {
			columns[position].Role = column.Key
		}
		if j.right.columns[j.right.keys[k]].Role == column.Case {
			columns[position].Role = column.Case
		}
	}
	leftNames := j.left.Names()
	positions := column.NamedEach(j.right.Names(), leftNames)
	for r, c := range j.right.columns {
		if slices.Contains(j.right.keys, r) {
			continue
		}
		if l := positions[r]; l >= 0 {
			both, conflict, err := j.merged(l, r, leftRows, rightRows)
			if err == nil && conflict == "" {
				both.Role = columns[l].Role
				columns[l] = both
				continue
			}
			if j.Suffix == "" {
				return nil, fmt.Errorf(`both tables have a column %q, with different values%s; Drop or Rename one, `+
					`or keep both with Suffix: "_2"`, c.Name, conflict)
			}
			c.Name, c.From = c.Name+j.Suffix, append(slices.Clip(c.From), leftNames[l])
		}
		columns = append(columns, column.Take(c, rightRows))
	}
	return columns, nil
}

// merged makes one column of two with the same name, or describes a row in which they disagree.
func (j *joiner) merged(l, r int, leftRows, rightRows []int) (c Column, conflict string, err error) {
	both, err := column.Concat(j.left.columns[l], j.right.columns[r])
	if err != nil {
		return Column{}, "", err
	}
	values := column.Group(both.Len(), both).Of
	for i, left := range leftRows {
		if right := j.right.offset + rightRows[i]; left >= 0 && rightRows[i] >= 0 && values[left] != values[right] {
			return Column{}, fmt.Sprintf(" (%q and %q for the key %q)",
				both.Exact(left), both.Exact(right), j.key(left)), nil
		}
	}
	return column.Take(both, either(j.left, j.right, leftRows, rightRows)), "", nil
}

// origin gives each row the identity that it has in the table whose keys repeat, or else in the first.
func (j *joiner) origin(leftRows, rightRows []int) (o origin) {
	onlyRightIsRead := j.left.origin.Source == "" && j.right.origin.Source != "" && j.left.repeated < 0
	preferred, other := j.left, j.right
	if j.right.repeated >= 0 || onlyRightIsRead {
		preferred, other = other, preferred
		leftRows, rightRows = rightRows, leftRows
	}
	if other.keep && other.unmatched != nil {
		return concatOrigins(j.left.Frame, j.right.Frame).take(either(preferred, other, leftRows, rightRows))
	}
	if o = preferred.origin; preferred.offset > 0 || !j.keepsLeftRows() {
		o = o.take(leftRows)
	}
	o.Lineages = slices.Concat(o.Lineages, other.origin.Lineages)
	return o
}

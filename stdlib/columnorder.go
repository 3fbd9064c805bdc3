package stdlib

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// asWritten orders a table's column names as its rows' literals have them, the
// fullest first. Names that no literal has keep their order, at the end.
func (v *verbs) asWritten(names []string, rows []frame.Row) []string {
	literals := make([][]string, len(rows))
	for i, row := range rows {
		literals[i] = v.session.KeyOrder(row)
	}
	slices.SortStableFunc(literals, func(a, b []string) int { return len(b) - len(a) })
	left := map[string]bool{}
	for _, name := range names {
		left[name] = true
	}
	var ordered []string
	for _, keys := range slices.Concat(literals, [][]string{names}) {
		for _, key := range keys {
			if left[key] {
				ordered = append(ordered, key)
				delete(left, key)
			}
		}
	}
	return ordered
}

package data

import "slices"

// CrossedColumns names the columns that may hold repeated readings of the same
// units, as a reader or a treatment does. Most units have rows under each of such
// a column's values, and no unit's truth differs between them.
//
//cadxlab:hide
func (d *Dataset) CrossedColumns(units Cases) (names []string) {
	for _, c := range d.table.Columns() {
		if values, err := d.labels(c.Name); err == nil && crossed(values, d.truth, units) {
			names = append(names, c.Name)
		}
	}
	return names
}

func crossed(values []string, truth []int, units Cases) bool {
	levels, count := GroupCases(values, truth), len(units.Class)
	width := len(levels.Class)
	if width < 2 || width*count > 2*len(values) {
		return false
	}
	type tally struct{ rows, classes int }
	tallies := make([]tally, width*count)
	for i, class := range truth {
		t := &tallies[units.Of[i]*width+levels.Of[i]]
		t.rows, t.classes = t.rows+1, t.classes+class
	}
	complete := 0
	for unit := range slices.Chunk(tallies, width) {
		unit = slices.DeleteFunc(unit, func(t tally) bool { return t.rows == 0 })
		if len(unit) == width {
			complete++
		}
		if len(slices.Compact(unit)) > 1 {
			return false
		}
	}
	return 2*complete > count
}

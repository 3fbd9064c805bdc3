package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Concat returns the rows of one table after another's. Columns are matched by name. One
// that a table lacks has missing values there, with a note.
//
//	north := tabulate(Row{"patient": "N1", "size": 12}).With("site", "North")
//	south := tabulate(Row{"patient": "S1", "size": 9}).With("site", "South")
//	concat(north, south)
//
//cadxlab:verb concat
func Concat(tables ...*Frame) (*Frame, error) {
	if len(tables) == 0 || slices.Contains(tables, nil) {
		return nil, errors.New("give at least one table, and none that is nil")
	}
	var names, notes []string
	var parts [][]Column // by column, then by table
	for k, t := range tables {
		notes = append(notes, t.notes...)
		for j, position := range column.NamedEach(t.Names(), names) {
			if position < 0 {
				position = len(names)
				names, parts = append(names, t.columns[j].Name), append(parts, make([]Column, len(tables)))
			}
			parts[position][k] = t.columns[j]
		}
	}
	columns, lacking := make([]Column, len(names)), make([][]string, len(tables))
	for j, name := range names {
		for k, t := range tables {
			if parts[j][k].Name == "" {
				parts[j][k], lacking[k] = Numbers(name, column.Absent(t.Len())), append(lacking[k], name)
			}
		}
		var err error
		if columns[j], err = column.Concat(parts[j]...); err != nil {
			return nil, err
		}
	}
	for k, names := range lacking {
		if names != nil {
			notes = append(notes, fmt.Sprintf("Table %d of concat lacks %s, so those values are missing in its %s.",
				k+1, suggest.Listed(names), suggest.Counted(tables[k].Len(), "row")))
		}
	}
	whole, err := New(columns...)
	if err != nil {
		return nil, err
	}
	whole.title, whole.origin = tables[0].title, *concatOrigins(tables...)
	whole.seeds = concatSeeds(tables)
	return whole.Noted(notes...), nil
}

// concatSeeds gives each row of a table that has no seeds a seed of its own.
func concatSeeds(tables []*Frame) (seeds []float64) {
	if !slices.ContainsFunc(tables, func(t *Frame) bool { return t.seeds != nil }) {
		return nil
	}
	for _, t := range tables {
		seeds = append(seeds, t.seeds...)
		for range t.Len() - len(t.seeds) {
			seeds = append(seeds, float64(len(seeds))+0.5) // real seeds are whole
		}
	}
	return seeds
}

// Stack turns several columns into two: key, which holds their names, and value. Each row
// becomes one row per stacked column, with the other columns repeated. All rows of the
// first stacked column come first.
//
//	wide := tabulate(Row{"case": 1, "reader1": 2, "reader2": 3}, Row{"case": 2, "reader1": 5, "reader2": 4})
//	wide.Stack("reader", "rating", "reader1", "reader2")
func (f *Frame) Stack(key, value string, columns ...string) (*Frame, error) {
	if len(columns) == 0 {
		return nil, errors.New(`name the columns to stack after the two new names, ` +
			`as in Stack("reader", "rating", "reader*")`)
	}
	positions, err := column.MatchAll("column", columns, f.Names())
	if err != nil {
		return nil, err
	}
	others, stacked := f.columnsBut(positions...), column.Gather(f.columns, positions)
	for _, name := range []string{key, value} {
		if name == "" || key == value || slices.Contains(column.Names(others), name) {
			return nil, fmt.Errorf("the first two names are for new columns, and %q is empty or taken; choose another",
				name)
		}
	}
	const bytesPerCell = 16
	copies := len(stacked)
	if err := memory.Reserve(bytesPerCell * float64(f.Len()) * float64(copies*(len(others)+2))); err != nil {
		return nil, err
	}
	values, err := column.Concat(stacked...)
	if err != nil {
		return nil, err
	}
	values.Name = value
	values.Unnamed, values.Leading = false, false
	for j := range others {
		others[j] = column.Repeat(others[j], copies)
	}
	long, err := f.derive(append(others, stackedNames(key, stacked), values))
	if err != nil {
		return nil, err
	}
	if f.origin.runs != nil {
		long.origin = origin{Origin: f.Origin()}
	} else if f.origin.Row == nil {
		long.origin.Row = column.Sequence(f.Len())
	}
	long.origin.Row = column.Tile(long.origin.Row, copies)
	long.origin.Sources = column.Tile(long.origin.Sources, copies)
	long.seeds = column.Tile(f.seeds, copies)
	return long, nil
}

// stackedNames is the column that says which of the stacked columns each row came from.
func stackedNames(name string, stacked []Column) Column {
	rows := stacked[0].Len()
	names := new(column.Dictionary)
	codes := make([]int32, rows*len(stacked))
	for k := range stacked {
		code := names.Append(stacked[k].Name)
		part := codes[k*rows:][:rows]
		for row := range part {
			part[row] = code
		}
	}
	return Column{Name: name, Kind: TextKind, Coded: column.NewCoded(names, codes)}
}

// Unstack undoes Stack: it makes a column for each value of key, filled from value. Rows
// that agree in the further named columns, or by default in all other columns, become one.
//
//	long := tabulate(Row{"case": 1, "reader": "A", "rating": 2}, Row{"case": 1, "reader": "B", "rating": 3})
//	long.Unstack("reader", "rating")
func (f *Frame) Unstack(key, value string, by ...string) (*Frame, error) {
	spread, err := column.MatchAll("column", []string{key, value}, f.Names())
	if err != nil {
		return nil, err
	}
	if len(spread) != 2 {
		return nil, errors.New("name one column of keys and one of values")
	}
	keys, values := &f.columns[spread[0]], f.columns[spread[1]]
	others := f.columnsBut(spread...)
	levels := column.LevelsOf(keys)
	if row := slices.Index(levels.Of, -1); row >= 0 {
		return nil, fmt.Errorf(`%s has no value in column %q; leave such rows out with Except(%[2]q, "")`,
			f.place(row), keys.Name)
	}
	lines, cells, err := f.arrangeCells(levels, others, by)
	if err != nil {
		return nil, err
	}
	columns := column.TakeEach(others, lines.First)
	for level, name := range levels.Names {
		c := column.Retype(column.Take(values, cells[level*lines.Len():][:lines.Len()]))
		c.Name = name
		columns = append(columns, c)
	}
	wide, err := f.derive(columns)
	if err != nil {
		return nil, err
	}
	wide.origin, wide.seeds = f.origin.take(lines.First), column.Gather(f.seeds, lines.First)
	if empty := len(cells) - f.Len(); empty > 0 {
		wide = wide.Noted(fmt.Sprintf("Unstack found no row for %d of %d cells, which are missing.", empty, len(cells)))
	}
	return wide, nil
}

// arrangeCells groups the rows into lines, and returns the row for each level in each line, or -1.
func (f *Frame) arrangeCells(levels column.Levels, others []Column, by []string) (column.Groups, []int, error) {
	identifying := others
	if by != nil {
		var err error
		if identifying, err = f.find(by); err != nil {
			return column.Groups{}, nil, err
		}
	}
	lines := column.Group(f.Len(), identifying...)
	if by == nil && lines.Len() == f.Len() && f.Len() > len(levels.Names) && len(levels.Names) > 1 {
		return lines, nil, fmt.Errorf("no two rows agree in %s, so none would be joined; "+
			"Drop the columns that differ from one key to the next", suggest.Listed(column.Names(others)))
	}
	cells, err := f.cellsOf(levels, lines)
	if err != nil && by == nil { // Stack's copies of two equal rows differ only in their origin
		if byOrigin := f.Origin().Groups(); byOrigin.Len() < f.Len() {
			lines = column.Refine(lines, byOrigin)
			cells, err = f.cellsOf(levels, lines)
		}
	}
	for j := 0; err == nil && by != nil && j < len(others); j++ {
		if column.Refine(column.Group(f.Len(), others[j]), lines).Len() > lines.Len() {
			err = fmt.Errorf("column %q differs among the rows that become one; leave it out with Drop(%[1]q)",
				others[j].Name)
		}
	}
	return lines, cells, err
}

func (f *Frame) cellsOf(levels column.Levels, lines column.Groups) ([]int, error) {
	const bytesPerCell = 24
	if err := memory.Reserve(bytesPerCell * float64(len(levels.Names)) * float64(lines.Len())); err != nil {
		return nil, err
	}
	cells := slices.Repeat([]int{-1}, len(levels.Names)*lines.Len())
	for row, level := range levels.Of {
		cell := &cells[int(level)*lines.Len()+int(lines.Of[row])]
		if *cell >= 0 {
			return nil, fmt.Errorf("%s and %s both belong in one cell of column %q; "+
				"leave one out, or add a column that tells them apart",
				f.place(*cell), f.place(row), levels.Names[level])
		}
		*cell = row
	}
	return cells, nil
}

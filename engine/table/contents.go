package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// The contents of a table are a frame in the making. Unlike a frame, they may have two
// columns of one name, and columns that cannot be read, since Ignore may yet leave those out.
type contents struct {
	columns []column.Column
	faults  []error // one per column; with a doubtful decimal mark it still has its text
	origin  frame.Origin
	notes   []string

	headless bool   // no header was found
	guessed  bool   // nothing said where the data starts
	layoutIs string // how a message says where a Layout's options go
}

// readContents reads a file. The column named as the case keeps its spelling.
func readContents(
	ctx context.Context, path string, layout Layout, caseName string, expected []string,
) (*contents, error) {
	var read *contents
	err := withMapping(func(m *mapping) (err error) {
		sheet := &Sheet{path: path, layout: layout, mapping: m}
		if err = sheet.read(ctx, expected); err == nil {
			read, err = sheet.contents(ctx, caseName)
		}
		return err
	})
	return read, err
}

func contentsOf(f *frame.Frame) *contents {
	columns := slices.Clone(f.Columns())
	for j, c := range columns {
		columns[j] = column.Retype(c)
	}
	return &contents{
		columns: columns, faults: make([]error, len(columns)), origin: f.Origin(), notes: f.Notes(),
		layoutIs: " in loadTable's Layout",
	}
}

// contents copies all that is needed out of the sheet's text.
func (s *Sheet) contents(ctx context.Context, caseName string) (*contents, error) {
	if s.parquet != nil {
		return s.dialect.finish(s.parquet)
	}
	t := &contents{
		columns:  make([]column.Column, len(s.columns)),
		faults:   make([]error, len(s.columns)),
		origin:   frame.Origin{Source: s.Source, Row: make([]int, s.Len())},
		notes:    s.Notes,
		headless: s.headerRow == 0 && s.layout.Names == nil,
		guessed:  s.layout.HeaderRow == 0,
	}
	for i := range t.origin.Row {
		t.origin.Row[i] = s.Line(i)
	}
	cases := column.Named(caseName, s.Names())
	err := parallel.For(ctx, len(s.columns), func(_ context.Context, j int) error {
		defer surviveFaults()()
		c := &t.columns[j]
		*c, t.faults[j] = s.typed(j, slices.Contains(cases, j) || isIDName(s.columns[j].name))
		c.Unnamed = s.columns[j].unnamed && s.headerRow > 0
		c.Leading = j == 0 || t.headless
		c.BIRADS = column.HoldsBIRADS(c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.dialect.finish(t)
}

// typed returns a column as numbers if it can, with their spelling only where that says more.
func (s *Sheet) typed(j int, isID bool) (column.Column, error) {
	from := &s.columns[j]
	c := column.Column{Name: from.name, Numbers: from.values}
	var doubt error
	if from.words == 0 {
		if doubt = s.checkMarks(j); doubt == nil && !from.needsSpelling() && (!isID || from.forms == unmarked) {
			return c, nil
		}
	}
	written, err := s.coded(j)
	switch {
	case err != nil:
		return column.Column{Name: from.name, Numbers: column.Absent(s.Len())}, err
	case doubt != nil || from.words > 0 && from.words+from.missing == s.Len():
		return column.Column{Name: from.name, Kind: column.TextKind, Coded: written}, doubt
	case from.words > 0:
		c.Kind, c.Numbers = column.TextKind, slices.Clone(from.values)
		for row, x := range c.Numbers {
			if math.IsNaN(x) {
				c.Numbers[row] = math.NaN() // and no longer the place of a word
			}
		}
	case !from.needsSpelling() && from.forms&exponential == 0:
		if !tellsApart(written, c.Numbers) {
			return c, nil
		}
	}
	c.Coded = written
	return c, nil
}

// tellsApart reports whether one number has spellings that differ as the IDs 1.1 and 1.10 do, and not as 1 and 1.0.
func tellsApart(written *column.Coded, numbers []float64) bool {
	spellings := column.LevelsOf(&column.Column{Coded: written}).Fold()
	return len(spellings.Names) > len(column.LevelsOf(&column.Column{Numbers: numbers}).Names)
}

// needsSpelling reports whole numbers with zeros in front, or with more digits than a float64 holds.
func (c *scanned) needsSpelling() bool {
	const longestExact = 1e15
	if c.forms&zeroPadded != 0 && c.forms&fractional == 0 {
		return true
	}
	return c.forms == unmarked && slices.ContainsFunc(c.values, func(x float64) bool { return x >= longestExact })
}

// frame makes a frame of contents that are all readable.
func (t *contents) frame(layout Layout) (*frame.Frame, error) {
	taken := map[string]bool{}
	for j := range t.columns {
		c := &t.columns[j]
		if errors.Is(t.faults[j], errNested) {
			t.note("The values of a column were left out: %v.", t.faults[j])
		} else if t.faults[j] != nil {
			return nil, t.faults[j]
		}
		if original := c.Name; taken[original] {
			for copies := 2; taken[c.Name] || slices.Contains(column.Names(t.columns[j+1:]), c.Name); copies++ {
				c.Name = fmt.Sprintf("%s (%d)", original, copies)
			}
			t.note("Column %d is also named %q, so it became %q.", j+1, original, c.Name)
		}
		taken[c.Name] = true
		if c.Kind == column.TextKind && !layout.AsWritten {
			t.foldSpellings(c)
		}
	}
	table, err := frame.New(t.columns...)
	if err != nil {
		return nil, err
	}
	return table.WithOrigin(t.origin).Noted(t.notes...), nil
}

// foldSpellings gives each label of a text column one spelling, the commonest.
func (t *contents) foldSpellings(c *column.Column) {
	if c.Coded != nil && !c.Coded.MayFoldTogether() {
		return
	}
	if levels := column.LevelsOf(c).Fold(); levels.Merged[0] != "" {
		c.SetText(levels.Coded())
		t.note("In column %q, took %q and %q as one value.", c.Name, levels.Merged[0], levels.Merged[1])
	}
}

// blank makes the cells missing that hold one of some spellings.
func (t *contents) blank(spellings []string) {
	keys := map[string]bool{}
	for _, spelling := range spellings {
		keys[column.LabelKey(spelling)] = true
	}
	for j := 0; j < len(t.columns) && len(keys) > 0; j++ {
		c := &t.columns[j]
		groups := column.Group(c.Len(), *c)
		isMissing, marked := make([]bool, groups.Len()), make([]bool, c.Len())
		for group, row := range groups.First {
			isMissing[group] = keys[column.LabelKey(c.Exact(row))]
		}
		if !slices.Contains(isMissing, true) {
			continue
		}
		for row, group := range groups.Of {
			marked[row] = isMissing[group]
		}
		*c = column.Blank(*c, marked)
	}
}

func (t *contents) note(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(t.notes, note) {
		t.notes = append(slices.Clip(t.notes), note)
	}
}

// Len returns the number of rows.
func (t *contents) Len() int { return len(t.origin.Row) }

func (t *contents) cellError(row, j int, complaint string) error {
	return fmt.Errorf("row %d, column %q %s", t.origin.Line(row), t.columns[j].Name, complaint)
}

package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

const notUTF8 = `is not UTF-8 text; save the file as "CSV UTF-8", or name its Encoding, such as "windows-1252"`

var errNoResult = errors.New("holds a formula with no saved result; " +
	"recalculate the workbook in a spreadsheet and save it")

func (s *Sheet) uncalculatedAt(row, j int) error {
	return fmt.Errorf("%s: %s %w", s.path, s.place(row, j), errNoResult)
}

// Find returns the column with a name, ignoring letter case and what stands
// between words. If the name is empty, it looks for the usual names instead, of
// which the first prevails, and returns -1 if none is there. It is an error if two columns fit.
func (s *Sheet) Find(name string, usual ...string) (int, error) {
	found := s.matching(name, usual...)
	if len(found) > 1 && name == "" {
		if first := s.matching(usual[0]); len(first) == 1 {
			found = first
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		a, b := s.columns[found[0]], s.columns[found[1]]
		return -1, fmt.Errorf("%s: columns %d (%q) and %d (%q) could both be meant; name one, or rename the other",
			s.path, a.position+1, a.name, b.position+1, b.name)
	case name == "":
		return -1, nil
	case s.headerRow == 0 && s.layout.Names == nil:
		return -1, inFile(s.path, unknownWithoutHeader(name, len(s.columns)))
	}
	return -1, inFile(s.path, suggest.Unknown("column", name, s.Names()))
}

func unknownWithoutHeader(name string, columns int) error {
	return fmt.Errorf("unknown column %q; no header was found, so the columns are x1 to x%d "+
		"(if there is one, set HeaderRow)", name, columns)
}

// matching returns the columns that have a name or, if it is empty, any of the usual ones.
func (s *Sheet) matching(name string, usual ...string) []int {
	if name != "" {
		return column.Named(name, s.Names())
	}
	return slices.DeleteFunc(namedAnyOf(usual, s.Names()), func(j int) bool { return s.columns[j].unnamed })
}

// namedAnyOf returns the positions of the names that are any spelling of the usual ones.
func namedAnyOf(usual, names []string) (found []int) {
	wanted := map[string]bool{}
	for _, name := range usual {
		wanted[spelling.FoldName(name)] = true
	}
	for j, name := range names {
		if wanted[spelling.FoldName(name)] {
			found = append(found, j)
		}
	}
	return found
}

// Numbers returns a column's numbers, with NaN for a missing one. A word is an
// error. The slice is the sheet's own.
func (s *Sheet) Numbers(j int) ([]float64, error) {
	c := &s.columns[j]
	if c.words > 0 {
		return nil, s.strayWord(j)
	}
	return c.values, s.checkMarks(j)
}

func (c *scanned) firstWord() int {
	return slices.IndexFunc(c.values, func(v float64) bool { _, isWord := positionOf(v); return isWord })
}

// strayWord describes the first word in a column that should hold numbers.
func (s *Sheet) strayWord(j int) error {
	c := &s.columns[j]
	row := c.firstWord()
	word := s.cellAt(row, j)
	if word == uncalculated {
		return s.uncalculatedAt(row, j)
	}
	stray := stray{word: word, column: c.name, line: s.Line(row), count: c.words}
	stray.mayBeTitle = row == 0 && s.layout.HeaderRow == 0
	return s.CellError(row, j, "%s", stray.describe(""))
}

// A stray is the first word in a column that should hold numbers.
type stray struct {
	word, column string
	line, count  int
	mayBeTitle   bool   // it is in the first row, and nothing said where the data starts
	layoutIs     string // where the options of a Layout go, if not beside the others
}

func (w stray) describe(otherRemedy string) string {
	others := ""
	if w.count > 1 {
		others = fmt.Sprintf(" (as with %s)", suggest.Counted(w.count-1, "more cell"))
	}
	remedy := "correct it, or list it in MissingValues" + otherRemedy
	switch {
	case w.word == w.column:
		remedy = fmt.Sprintf("if the row repeats the header, set Skip: []int{%d}%s", w.line, w.layoutIs)
	case isNumber(w.word):
		remedy = `say which mark is decimal with Decimal: "." or ","` + w.layoutIs
	case w.mayBeTitle && w.count == 1:
		remedy += fmt.Sprintf("; if the row is not data, set HeaderRow or Skip: []int{%d}%s", w.line, w.layoutIs)
	}
	return fmt.Sprintf("holds %q, which is not a number%s; %s", shortened(w.word), others, remedy)
}

// checkMarks refuses a number such as 1,234 unless the file shows its mark to be decimal.
func (s *Sheet) checkMarks(j int) error {
	own := s.columns[j].forms
	if s.layout.Decimal != "" || own&(unsurePoint|unsureComma) == 0 {
		return nil
	}
	evidence := own
	if own&(surePoint|sureComma) == 0 {
		evidence |= s.marks
	}
	// Semicolons go with decimal commas, and so with points between thousands.
	commasFit := evidence&(surePoint|unsurePoint) == 0 && (evidence&sureComma != 0 || s.delimiter == ';')
	pointsFit := evidence&sureComma == 0 && (evidence&surePoint != 0 || s.delimiter != ';')
	var doubt form
	switch {
	case own&unsurePoint != 0 && !pointsFit:
		doubt = unsurePoint
	case own&unsureComma != 0 && !commasFit:
		doubt = unsureComma
	}
	for row := 0; doubt != 0 && row < len(s.rows); row++ {
		cell := s.cellAt(row, j)
		if _, f := s.layout.notation().parse(cell); f&doubt != 0 {
			return s.CellError(row, j, `holds %q, whose mark could be decimal or part thousands; `+
				`say which mark is decimal with Decimal: "." or ","`, cell)
		}
	}
	return nil
}

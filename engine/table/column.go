package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

const (
	notUTF8  = `is not UTF-8 text; save the file as "CSV UTF-8", or name its Encoding, such as "windows-1252"`
	noResult = "holds a formula with no saved result; recalculate the workbook in a spreadsheet and save it, or Ignore the column"
)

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
		return -1, fmt.Errorf("%s: columns %d (%q) and %d (%q) could both be meant; name one, or rename the other", s.path, a.position+1, a.name, b.position+1, b.name)
	case name == "":
		return -1, nil
	case s.headerRow == 0 && s.layout.Names == nil:
		return -1, fmt.Errorf("%s: unknown column %q; no header was found, so the columns are x1 to x%d (if there is one, set HeaderRow)", s.path, name, len(s.columns))
	}
	return -1, inFile(s.path, suggest.Unknown("column", name, s.Names()))
}

// matching returns the columns that have a name exactly, or else loosely.
func (s *Sheet) matching(name string, usual ...string) (found []int) {
	wanted, keys := []string{name}, []func(string) string{spelling.Tidy, spelling.Fold, spelling.FoldName}
	if name == "" {
		wanted, keys = usual, keys[2:]
	}
	for k := 0; k < len(keys) && found == nil; k++ {
		targets := map[string]bool{}
		for _, w := range wanted {
			targets[keys[k](w)] = true
		}
		for j := range s.columns {
			if c := &s.columns[j]; targets[keys[k](c.name)] && (name != "" || !c.unnamed) {
				found = append(found, j)
			}
		}
	}
	return found
}

// Numbers returns a column's numbers, with NaN for a missing one. A word is an
// error. The slice is the sheet's own.
func (s *Sheet) Numbers(column int) ([]float64, error) {
	c := &s.columns[column]
	if c.words > 0 {
		return nil, s.strayWord(column, "")
	}
	return c.values, s.checkMarks(column)
}

func (c *column) firstWord() int {
	return slices.IndexFunc(c.values, func(v float64) bool { _, isWord := positionOf(v); return isWord })
}

// strayWord describes the first word in a column that should hold numbers.
func (s *Sheet) strayWord(column int, otherRemedy string) error {
	c := &s.columns[column]
	row := c.firstWord()
	word, others := s.cellAt(row, column), ""
	if c.words > 1 {
		others = fmt.Sprintf(" (as with %s)", counted(c.words-1, "more cell"))
	}
	remedy := fmt.Sprintf("correct it, or list it in MissingValues%s", otherRemedy)
	switch {
	case word == uncalculated:
		return s.CellError(row, column, "%s", noResult)
	case word == c.name:
		remedy = fmt.Sprintf("if the row repeats the header, set Skip: []int{%d}", s.Line(row))
	case isNumber(word):
		remedy = `say which mark is decimal with Decimal: "." or ","`
	case row == 0 && c.words == 1 && s.layout.HeaderRow == 0:
		remedy += fmt.Sprintf("; if the row is not data, set HeaderRow or Skip: []int{%d}", s.Line(row))
	}
	return s.CellError(row, column, "holds %q, which is not a number%s; %s", shortened(word), others, remedy)
}

// checkMarks refuses a number such as 1,234 unless the file shows its mark to be decimal.
func (s *Sheet) checkMarks(column int) error {
	own := s.columns[column].forms
	if s.layout.Decimal != "" || own&(unsurePoint|unsureComma) == 0 {
		return nil
	}
	evidence := own
	if own&(surePoint|sureComma) == 0 {
		evidence |= s.marks
	}
	// Semicolons go with decimal commas, and so with points between thousands.
	commasFit := evidence&(surePoint|unsurePoint) == 0 && (evidence&sureComma != 0 || s.cut == ';')
	pointsFit := evidence&sureComma == 0 && (evidence&surePoint != 0 || s.cut != ';')
	var doubt form
	switch {
	case own&unsurePoint != 0 && !pointsFit:
		doubt = unsurePoint
	case own&unsureComma != 0 && !commasFit:
		doubt = unsureComma
	}
	for row := 0; doubt != 0 && row < len(s.rows); row++ {
		cell := s.cellAt(row, column)
		if _, f := s.layout.notation().parse(cell); f&doubt != 0 {
			return s.CellError(row, column, `holds %q, whose mark could be decimal or part thousands; say which mark is decimal with Decimal: "." or ","`, cell)
		}
	}
	return nil
}

// cellAt returns a cell's tidied text, or "" for a missing value.
func (s *Sheet) cellAt(row, column int) string {
	c := &s.columns[column]
	value := c.values[row]
	at, isWord := positionOf(value)
	switch {
	case isWord:
	case math.IsNaN(value):
		return ""
	case c.isPlain(value):
		return strconv.Itoa(int(value))
	default:
		at = s.rows[row].start
		for range c.position {
			_, at = s.cut.cell(s.text, at)
			at, _ = s.cut.next(s.text, at)
		}
	}
	cell, _ := s.cut.cell(s.text, at)
	return tidy(cell)
}

// isPlain reports whether one of the column's numbers must have been written as strconv writes it.
func (c *column) isPlain(value float64) bool { return c.forms == bare && math.Abs(value) < 1e9 }

// Text returns a column's cells as they were written, leading zeros included,
// with "" for a missing one.
func (s *Sheet) Text(column int) ([]string, error) {
	l, err := s.spellings(column)
	return l.text(), err
}

// Keys is Text with each cell as spelling.Fold has it, for matching another table's.
func (s *Sheet) Keys(column int) ([]string, error) {
	l, err := s.spellings(column)
	for k, name := range l.names {
		l.names[k] = spelling.Fold(name)
	}
	return l.text(), err
}

// Labels is Text with one spelling, the commonest, for all cells that Fold alike.
func (s *Sheet) Labels(column int) ([]string, error) {
	l, err := s.levels(column)
	return l.text(), err
}

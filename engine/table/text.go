package table

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// Text returns a column's cells as they were written, leading zeros included,
// with "" for a missing one.
func (s *Sheet) Text(j int) ([]string, error) {
	text, err := s.coded(j)
	if err != nil {
		return nil, err
	}
	return column.Texts(&column.Column{Coded: text}), nil
}

// Keys is Text with each cell as spelling.Fold has it, for matching another table's.
func (s *Sheet) Keys(j int) ([]string, error) {
	text, err := s.coded(j)
	if err != nil {
		return nil, err
	}
	return column.Texts(&column.Column{Coded: text.Map(spelling.Fold)}), nil
}

// Labels is Text with one spelling, the commonest, for all cells that Fold alike.
func (s *Sheet) Labels(j int) ([]string, error) {
	text, err := s.coded(j)
	if err != nil {
		return nil, err
	}
	return column.LevelsOf(&column.Column{Coded: text}).Fold().Text(), nil
}

// coded copies a column's cells out of the file's text. Each distinct cell is tidied and checked once.
func (s *Sheet) coded(j int) (*column.Coded, error) {
	const batchRows = 256
	encoder := column.NewEncoder(s.Len())
	var batch [batchRows]string
	for from := 0; from < s.Len(); from += batchRows {
		cells := batch[:min(batchRows, s.Len()-from)]
		for k := range cells {
			cells[k] = s.untidiedAt(from+k, j)
		}
		encoder.Append(cells)
	}
	text := encoder.Coded()
	if !text.AnyValue(needsCare) {
		return text, nil
	}
	text = text.Map(tidy)
	isUnreadable := func(cell string) bool { return cell == uncalculated || !utf8.ValidString(cell) }
	if !text.AnyValue(isUnreadable) {
		return text, nil
	}
	cells := column.Texts(&column.Column{Coded: text})
	row := slices.IndexFunc(cells, isUnreadable)
	if cells[row] == uncalculated {
		return nil, s.uncalculatedAt(row, j)
	}
	return nil, s.CellError(row, j, "%s", notUTF8)
}

// needsCare is false for most cells that are valid and tidy as they stand.
func needsCare(cell string) bool {
	for i := range len(cell) {
		if b := cell[i]; b <= '\'' || b >= utf8.RuneSelf { // spaces and both quotes are among the first
			return true
		}
	}
	return cell == uncalculated
}

// anyNeedsCare is false only if needsCare is false for every cell in a text of many.
func anyNeedsCare(cells string) bool {
	const firstUsual = '\'' + 1 // "#", with which uncalculated starts, is below it
	for ; len(cells) >= wordBytes; cells = cells[wordBytes:] {
		if word := eightBytes(cells); (word-firstUsual*eachByte|word)&highBits != 0 {
			return true
		}
	}
	return needsCare(cells)
}

// cellAt returns a cell's tidied text, or "" for a missing value.
func (s *Sheet) cellAt(row, j int) string { return tidy(s.untidiedAt(row, j)) }

func (s *Sheet) untidiedAt(row, j int) string {
	c := &s.columns[j]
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
			_, at = s.delimiter.cell(s.text, at)
			at, _ = s.delimiter.next(s.text, at)
		}
	}
	cell, _ := s.delimiter.cell(s.text, at)
	return cell
}

// isPlain reports whether one of the column's numbers must have been written as strconv writes it.
func (c *scanned) isPlain(value float64) bool {
	const longestInt = 1e9 // on any processor
	return c.forms == unmarked && math.Abs(value) < longestInt
}

package table

import (
	"math"
	"unicode/utf8"
)

// An arena copies many short texts into few allocations, which lets the file's own text go.
type arena struct{ free []byte }

func (a *arena) copy(text string) string {
	const firstBlock, largestBlock = 1 << 8, 1 << 16
	if len(text) > cap(a.free)-len(a.free) {
		a.free = make([]byte, 0, max(len(text), firstBlock, min(2*cap(a.free), largestBlock)))
	}
	a.free = append(a.free, text...)
	return view(a.free[len(a.free)-len(text):])
}

// Text returns a column's cells as they were written, leading zeros included,
// with "" for a missing one.
func (s *Sheet) Text(j int) ([]string, error) {
	c, text := &s.columns[j], make([]string, len(s.rows))
	var copies arena
	var recent [256]struct { // so that the rows of one label share its copy
		bits  uint64
		cell  string
		valid bool
	}
	for row, value := range c.values {
		bits := math.Float64bits(value)
		r := &recent[bits*0x9e3779b97f4a7c15>>56]
		if !r.valid || r.bits != bits {
			cell := s.cellAt(row, j)
			if !utf8.ValidString(cell) {
				return nil, s.CellError(row, j, "%s", notUTF8)
			}
			if cell == uncalculated {
				return nil, s.uncalculatedAt(row, j)
			}
			// One value may be written as 7 and as 007, and long IDs may round to one.
			r.bits, r.valid = bits, math.IsNaN(value) || c.isPlain(value)
			if cell != r.cell {
				r.cell = copies.copy(cell)
			}
		}
		text[row] = r.cell
	}
	return text, nil
}

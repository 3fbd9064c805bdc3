package table

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/engine/column"
)

// A numbering gives each different text the next number. It needs no map
// while they come in order, as row names and sorted IDs do.
type numbering struct {
	texts []string
	known map[string]int32
}

func (n *numbering) number(text string) (number int32, isNew bool) {
	next := int32(len(n.texts))
	if n.known == nil && next > 0 {
		switch last := n.texts[next-1]; {
		case text == last:
			return next - 1, false
		case len(text) < len(last) || len(text) == len(last) && text < last:
			n.known = make(map[string]int32, next)
			for k, earlier := range n.texts {
				n.known[earlier] = int32(k)
			}
		}
	}
	if n.known != nil {
		if number, seen := n.known[text]; seen {
			return number, false
		}
		n.known[text] = next
	}
	if len(n.texts) == cap(n.texts) {
		n.texts = slices.Grow(n.texts, len(n.texts)) // append grows long slices in small steps
	}
	n.texts = append(n.texts, text)
	return next, true
}

// spellings returns a column's different cells as they were written.
func (s *Sheet) spellings(j int) (column.Levels, error) {
	c, codes := &s.columns[j], make([]int32, len(s.rows))
	var distinct numbering
	var recent [256]struct {
		bits  uint64
		code  int32
		valid bool
	}
	size := 0
	for row, value := range c.values {
		bits := math.Float64bits(value)
		r := &recent[bits*0x9e3779b97f4a7c15>>56]
		if !r.valid || r.bits != bits {
			// One value may be written as 7 and as 007, and long IDs may round to one.
			r.bits, r.code, r.valid = bits, -1, math.IsNaN(value) || c.isPlain(value)
			if cell := s.cellAt(row, j); cell != "" {
				var isNew bool
				switch r.code, isNew = distinct.number(cell); {
				case !isNew:
				case !utf8.ValidString(cell):
					return column.Levels{}, s.CellError(row, j, "%s", notUTF8)
				case cell == uncalculated:
					return column.Levels{}, s.uncalculatedAt(row, j)
				default:
					size += len(cell)
				}
			}
		}
		codes[row] = r.code
	}
	l := column.Levels{Names: distinct.texts, Counts: make([]int, len(distinct.texts)), Of: codes}
	copies := make([]byte, 0, size) // which let the text go
	for k, name := range l.Names {
		copies = append(copies, name...)
		l.Names[k] = view(copies[len(copies)-len(name):])
	}
	for _, code := range codes {
		if code >= 0 {
			l.Counts[code]++
		}
	}
	return l, nil
}

package table

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/internal/spelling"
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

// levels are the distinct values of a column, in order of appearance.
type levels struct {
	names  []string
	counts []int
	codes  []int32   // a row; -1 for a missing value
	merged [2]string // the first spelling that was replaced, and by what
}

func (l levels) text() []string {
	text := make([]string, len(l.codes))
	for i, code := range l.codes {
		if code >= 0 {
			text[i] = l.names[code]
		}
	}
	return text
}

// firstRow returns the first row that has a level.
func (l levels) firstRow(level int) int { return slices.Index(l.codes, int32(level)) }

func (s *Sheet) spellings(column int) (levels, error) {
	c, codes := &s.columns[column], make([]int32, len(s.rows))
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
			if cell := s.cellAt(row, column); cell != "" {
				var isNew bool
				switch r.code, isNew = distinct.number(cell); {
				case !isNew:
				case !utf8.ValidString(cell):
					return levels{}, s.CellError(row, column, "%s", notUTF8)
				case cell == uncalculated:
					return levels{}, s.CellError(row, column, "%s", noResult)
				default:
					size += len(cell)
				}
			}
		}
		codes[row] = r.code
	}
	l := levels{names: distinct.texts, counts: make([]int, len(distinct.texts)), codes: codes}
	copies := make([]byte, 0, size) // which let the text go
	for k, name := range l.names {
		copies = append(copies, name...)
		l.names[k] = view(copies[len(copies)-len(name):])
	}
	for _, code := range codes {
		if code >= 0 {
			l.counts[code]++
		}
	}
	return l, nil
}

func (s *Sheet) levels(column int) (levels, error) {
	l, err := s.spellings(column)
	if c := &s.columns[column]; err != nil || c.words == 0 && c.forms&^zeroPadded == bare {
		return l, err
	}
	return l.merge(spelling.Fold), nil
}

// merge joins the levels that have one key.
func (l levels) merge(key func(string) string) levels {
	keys, target := numbering{texts: make([]string, 0, len(l.names))}, make([]int32, len(l.names))
	for k, name := range l.names {
		target[k], _ = keys.number(key(name))
	}
	if len(keys.texts) == len(l.names) {
		return l
	}
	m := levels{names: keys.texts, counts: make([]int, len(keys.texts)), codes: l.codes, merged: l.merged}
	best := make([]int, len(m.names))
	for k, name := range l.names {
		code := target[k]
		if l.counts[k] > best[code] || l.counts[k] == best[code] && len(name) < len(m.names[code]) {
			m.names[code], best[code] = name, l.counts[k]
		}
		m.counts[code] += l.counts[k]
	}
	for k, name := range l.names {
		if m.merged[0] == "" && name != m.names[target[k]] {
			m.merged = [2]string{name, m.names[target[k]]}
		}
	}
	for row, code := range m.codes {
		if code >= 0 {
			m.codes[row] = target[code]
		}
	}
	return m
}

package table

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

var errLongCell = fmt.Errorf("a cell is over the limit of %d MB; is this a table?", MaxCellBytes>>20)

// A cutter parts a row at its separator. A space stands for any run of spaces and tabs.
type cutter byte

// A record is where one row lies in the text, without its line end.
type record struct{ start, end, line int }

func (c cutter) pads(b byte) bool { return b == ' ' || b == '\t' && c != '\t' }

func (c cutter) ends(b byte) bool { return b == byte(c) || b == '\n' || b == '\t' && c == ' ' }

// skip returns the position of the first byte from at on that is not padding.
func (c cutter) skip(text string, at int) int {
	for at < len(text) && c.pads(text[at]) {
		at++
	}
	return at
}

// cell returns the cell that starts at a position, without its quotes, and the
// position of the separator or line end after it. A quote that does not enclose
// the whole cell is part of its text.
func (c cutter) cell(text string, at int) (cell string, end int) {
	at = c.skip(text, at)
	if closing := closingQuote(text, at); closing > 0 {
		if end = closing + 1; c != ' ' {
			end = c.skip(text, end)
		}
		if end == len(text) || c.ends(text[end]) {
			return strings.ReplaceAll(text[at+1:closing], `""`, `"`), end
		}
	}
	end = c.findEnd(text, at)
	return text[at:end], end
}

// findEnd returns the position of the next separator or line end, looking at eight bytes at a time.
func (c cutter) findEnd(text string, at int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text) && c != ' '; at += 8 {
		word := eightBytes(text[at:])
		separators, lineEnds := word^(ones*uint64(c)), word^(ones*'\n') // a byte is 0 where it matches
		if found := ((separators-ones)&^separators | (lineEnds-ones)&^lineEnds) & tops; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
	for at < len(text) && !c.ends(text[at]) {
		at++
	}
	return at
}

// eightBytes compiles to one load.
func eightBytes(b string) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// closingQuote returns the position of the quote that closes one at a position, or 0.
func closingQuote(text string, at int) int {
	if at >= len(text) || text[at] != '"' {
		return 0
	}
	for at++; ; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return 0
		}
		if at += next; at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// next returns where the cell after one that ends at a position starts, and
// whether the row has one.
func (c cutter) next(text string, end int) (at int, more bool) {
	if c == ' ' {
		at = c.skip(text, end)
		return at, at < len(text) && text[at] != '\n'
	}
	if end < len(text) && text[end] == byte(c) {
		return end + 1, true
	}
	return end, false
}

// split returns the tidied cells of the row that starts at a position, stopping
// one past the limit on columns, and where it stopped.
func (c cutter) split(text string, at int) (cells []string, end int) {
	cells = make([]string, 0, 64)
	for more := true; more && len(cells) <= MaxColumns; {
		var cell string
		cell, at = c.cell(text, at)
		cells = append(cells, spelling.Tidy(cell))
		at, more = c.next(text, at)
	}
	return cells, at
}

// rowEnd returns the end of the row that starts at a position.
func (c cutter) rowEnd(text string, at int) int {
	for more := true; more; at, more = c.next(text, at) {
		_, at = c.cell(text, at)
	}
	return at
}

// findRows lists the rows that are not blank, fences of Markdown or skipped.
func (s *Sheet) findRows(ctx context.Context) error {
	text, skip := s.text, slices.Sorted(slices.Values(s.layout.Skip))
	s.rows = make([]record, 0, min(strings.Count(text, "\n")+1, len(text)/16+1))
	for start, line := 0, 1; start < len(text); line++ {
		row, _, _ := strings.Cut(text[start:], "\n")
		r := record{start, start + len(row), line}
		if strings.IndexByte(row, '"') >= 0 {
			r.end = s.cut.rowEnd(text, start)
			line += strings.Count(text[start+len(row):r.end], "\n")
		}
		if _, skipped := slices.BinarySearch(skip, r.line); !skipped && !s.cut.isBlank(text[start:r.end]) && !strings.HasPrefix(row, "```") {
			s.rows = append(s.rows, r)
		}
		if start = r.end + 1; line%(1<<14) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (c cutter) isBlank(row string) bool {
	for _, r := range row {
		if r != rune(c) && r != '"' && !spelling.IsGap(r) {
			return false
		}
	}
	return true
}

// isMissing reports whether a tidied cell stands for no value.
func (l *Layout) isMissing(cell string) bool {
	same := func(spelling string) bool { return len(spelling) == len(cell) && strings.EqualFold(spelling, cell) }
	return slices.ContainsFunc([]string{"", "?", ".", "NA", "N/A", "NaN", "null", "#N/A", "<NA>"}, same) ||
		slices.ContainsFunc(l.MissingValues, same)
}

// shortened cuts a cell to a length that suits a message.
func shortened(cell string) string {
	const most = 60
	if len(cell) <= most {
		return cell
	}
	return strings.ToValidUTF8(cell[:most], "") + "…"
}

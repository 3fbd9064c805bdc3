package table

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

var errLongCell = fmt.Errorf("a cell is over the limit of %d MB; is this a table?", MaxCellBytes>>20)

// A delimiter is the byte between a row's cells. A space stands for any run of spaces and tabs.
type delimiter byte

func (c delimiter) pads(b byte) bool { return b == ' ' || b == '\t' && c != '\t' }

func (c delimiter) ends(b byte) bool { return b == byte(c) || endsLine(b) || b == '\t' && c == ' ' }

func endsLine(b byte) bool { return b == '\n' || b == '\r' }

// skip returns the position of the first byte from at on that is not padding.
func (c delimiter) skip(text string, at int) int {
	for at < len(text) && c.pads(text[at]) {
		at++
	}
	return at
}

// cell returns the cell that starts at a position, without its quotes, and the
// position of the separator or line end after it. A quote that does not enclose
// the whole cell is part of its text.
func (c delimiter) cell(text string, at int) (cell string, end int) {
	if at = c.skip(text, at); at < len(text) && text[at] == '"' {
		if cell, end = c.enclosed(text, at); end > 0 {
			return unescaped(cell), end
		}
	}
	end = c.findEnd(text, at)
	return text[at:end], end
}

// startsCell reports whether only padding lies between a position and the start of its cell.
func (c delimiter) startsCell(text string, at int) bool {
	for c != ' ' && at > 0 && c.pads(text[at-1]) {
		at--
	}
	return at == 0 || c.ends(text[at-1])
}

// enclosed returns what a quote at a position encloses and where its cell ends, or else 0.
func (c delimiter) enclosed(text string, at int) (inside string, end int) {
	first := at + 1 + strings.IndexByte(text[at+1:], '"')
	for _, backslashes := range [...]bool{true, false} { // R's write.table escapes with them
		if first == at || backslashes && text[first-1] != '\\' {
			continue
		}
		closing := closingQuote(text, first, backslashes)
		if end = closing + 1; c != ' ' {
			end = c.skip(text, end)
		}
		closesCell := closing > 0 && (end == len(text) || c.ends(text[end]))
		if closesCell && !(backslashes && strings.ContainsAny(text[at:end], "\n\r")) {
			return text[at+1 : closing], end
		}
	}
	return "", 0
}

// closingQuote returns the first quote, from one at a position on, that is not escaped, or 0.
func closingQuote(text string, at int, backslashes bool) int {
	for {
		switch {
		case backslashes && text[at-1] == '\\':
			at++
		case !backslashes && at+1 < len(text) && text[at+1] == '"':
			at += 2
		default:
			return at
		}
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return 0
		}
		at += next
	}
}

func unescaped(inside string) string {
	quotes := strings.Count(inside, `"`)
	switch quotes {
	case 0:
		return inside
	case strings.Count(inside, `\"`):
		return strings.ReplaceAll(inside, `\"`, `"`)
	}
	return strings.ReplaceAll(inside, `""`, `"`)
}

// tidy also unwraps ="007", which exports write so that a spreadsheet keeps the zeros.
func tidy(cell string) string {
	if len(cell) > MaxCellBytes { // and about to be refused
		return cell
	}
	if n := len(cell); n >= len(`=""`) && cell[:2] == `="` && cell[n-1] == '"' {
		cell = cell[2 : n-1]
	}
	return spelling.Tidy(cell)
}

// findEnd returns the position of the next separator or line end.
func (c delimiter) findEnd(text string, at int) int {
	for ; at+wordBytes <= len(text) && c != ' '; at += wordBytes {
		word := eightBytes(text[at:])
		if found := equalBytes(word, byte(c)) | equalBytes(word, '\n') | equalBytes(word, '\r'); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && !c.ends(text[at]) {
		at++
	}
	return at
}

// next returns where the cell after one that ends at a position starts, and
// whether the row has one.
func (c delimiter) next(text string, end int) (at int, more bool) {
	if c == ' ' {
		at = c.skip(text, end)
		return at, at < len(text) && !endsLine(text[at])
	}
	if end < len(text) && text[end] == byte(c) {
		return end + 1, true
	}
	return end, false
}

// split returns the tidied cells of the row that starts at a position, stopping
// one past the limit on columns, and where it stopped.
func (c delimiter) split(text string, at int) (cells []string, end int) {
	cells = make([]string, 0, 64)
	for more := true; more && len(cells) <= MaxColumns; {
		var cell string
		cell, at = c.cell(text, at)
		cells = append(cells, tidy(cell))
		at, more = c.next(text, at)
	}
	return cells, at
}

func (c delimiter) isBlank(row string) bool {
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

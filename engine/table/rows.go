package table

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// A record is where one row lies in the text, without its line end.
type record struct{ start, end, line int }

// A byteFinder finds one byte again and again, in a single pass over the text.
type byteFinder struct {
	wanted byte
	at     int // the byte is not before this
}

// first returns the byte's first position in a part of the text, or else the part's end.
func (s *byteFinder) first(text string, from, to int) int {
	if s.at >= to {
		return to
	}
	return s.search(text, from, to)
}

func (s *byteFinder) search(text string, from, to int) int {
	const ahead = 4 << 10 // bytes, which stay in the cache
	s.at = max(s.at, from)
	if s.at >= to || text[s.at] == s.wanted {
		return min(s.at, to)
	}
	window := text[s.at:min(len(text), max(to, s.at+ahead))]
	if found := strings.IndexByte(window, s.wanted); found >= 0 {
		s.at += found
	} else {
		s.at += len(window)
	}
	return min(s.at, to)
}

// withRoom returns a list that can take one more item, if memory allows.
// A full one doubles, or grows to the likely length.
func withRoom[T any](list []T, likely int) ([]T, error) {
	if len(list) < cap(list) {
		return list, nil
	}
	room := max(2*len(list), likely, 16)
	if err := memory.Reserve(float64(room) * float64(unsafe.Sizeof(list[0]))); err != nil {
		return nil, err
	}
	return append(make([]T, 0, room), list...), nil
}

// findRows lists the rows that are not blank, fences of Markdown or skipped.
// Unless the Source is set, it becomes a hash of the lines, whatever ends them.
func (s *Sheet) findRows(ctx context.Context) (err error) {
	const linesPerCheck = 1 << 14
	text := s.text
	skip := slices.Sorted(slices.Values(s.layout.Skip))
	likely := likelyRows(text)
	feeds := byteFinder{wanted: '\n'}
	returns := byteFinder{wanted: '\r'}
	quotes := byteFinder{wanted: '"'}
	digest := xxhash.Sum64String(s.sheetName)
	var r record
	quotedTo := 0 // the end of the last quoted cell, which may hold line ends
	for start, line := 0, 1; start < len(text); line++ {
		end := returns.first(text, start, feeds.first(text, start, len(text)))
		digest = withLine(digest, text[start:end])
		if start >= quotedTo {
			r.start, r.line = start, line
		}
		for at := quotes.first(text, max(start, quotedTo), end); at < end; at = quotes.first(text, quotedTo, end) {
			quotedTo = s.delimiter.afterQuote(text, at)
		}
		r.end = end
		if quotedTo <= end && s.delimiter.isRow(text[r.start:end]) && !isListed(skip, r.line) {
			if len(s.rows) == cap(s.rows) {
				if s.rows, err = withRoom(s.rows, likely); err != nil {
					return err
				}
			}
			s.rows = append(s.rows, r)
			s.commented = s.commented || text[r.start] == '#'
		}
		start = end + 1
		if start < len(text) && text[end] == '\r' && text[start] == '\n' {
			start++
		}
		if line%linesPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	s.Source = cmp.Or(s.Source, fmt.Sprintf("%s%016x", frame.File, digest))
	return nil
}

// likelyRows estimates the number of rows from the first ones, with an eighth to spare.
func likelyRows(text string) int {
	const leastRowBytes = 16 // so that a wrong estimate costs little more memory than the text
	top := text[:min(len(text), sampleBytes)]
	estimate := strings.Count(top, "\n") * len(text) / (len(top) + 1)
	return min(estimate+estimate/8, len(text)/leastRowBytes)
}

// withLine adds a line to a file's hash. Saved models know their training rows by that hash, so it must not change.
func withLine(digest uint64, line string) uint64 {
	const fibonacci = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	return bits.RotateLeft64(digest*fibonacci, 31) + xxhash.Sum64String(line)
}

func isListed(sorted []int, line int) bool {
	if len(sorted) == 0 {
		return false
	}
	_, found := slices.BinarySearch(sorted, line)
	return found
}

// afterQuote returns the end of the cell that a quote at a position encloses, or else the next position.
func (c delimiter) afterQuote(text string, at int) int {
	if !c.startsCell(text, at) {
		return at + 1
	}
	_, end := c.enclosed(text, at)
	return max(at+1, end)
}

// isRow reports whether a line is neither blank nor a fence of Markdown.
func (c delimiter) isRow(line string) bool {
	startsPlainly := line != "" && line[0] >= '-' && line[0] <= 'z' && line[0] != '`' && line[0] != byte(c)
	return startsPlainly || !c.isBlank(line) && !strings.HasPrefix(line, "```")
}

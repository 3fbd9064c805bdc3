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

// A seeker finds one byte again and again, in a single pass over the text.
type seeker struct {
	wanted byte
	at     int // the byte is not before this
}

// first returns the byte's first position in a part of the text, or else the part's end.
func (s *seeker) first(text string, from, to int) int {
	if s.at = max(s.at, from); s.at < to && text[s.at] != s.wanted {
		const ahead = 4 << 10 // stays in the cache
		window := text[s.at:min(len(text), max(to, s.at+ahead))]
		s.at += int(min(uint(strings.IndexByte(window, s.wanted)), uint(len(window))))
	}
	return min(s.at, to)
}

// withRoom returns a list that can take one more item, if memory allows. A full one doubles, or grows to the likely length.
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
	text, skip := s.text, slices.Sorted(slices.Values(s.layout.Skip))
	top := text[:min(len(text), sampleBytes)]
	likely := min(len(text)/16, strings.Count(top, "\n")*len(text)/(len(top)+1)*9/8)
	feeds, returns, quotes := seeker{wanted: '\n'}, seeker{wanted: '\r'}, seeker{wanted: '"'}
	var r record
	digest, quotedTo := xxhash.Sum64String(s.sheetName), 0
	for start, line := 0, 1; start < len(text); line++ {
		end := returns.first(text, start, feeds.first(text, start, len(text)))
		digest = bits.RotateLeft64(digest*0x9e3779b97f4a7c15, 31) + xxhash.Sum64String(text[start:end])
		if start >= quotedTo {
			r.start, r.line = start, line
		}
		for at := quotes.first(text, max(start, quotedTo), end); at < end; at = quotes.first(text, quotedTo, end) {
			if quotedTo = at + 1; s.cut.startsCell(text, at) {
				_, after := s.cut.enclosed(text, at)
				quotedTo = max(quotedTo, after)
			}
		}
		r.end = end
		if row := text[r.start:end]; quotedTo <= end && !s.cut.isBlank(row) && !strings.HasPrefix(row, "```") {
			if _, skipped := slices.BinarySearch(skip, r.line); !skipped {
				if s.rows, err = withRoom(s.rows, likely); err != nil {
					return err
				}
				s.rows, s.commented = append(s.rows, r), s.commented || row[0] == '#'
			}
		}
		if start = end + 1; strings.HasPrefix(text[end:], "\r\n") {
			start++
		}
		if line%(1<<14) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	s.Source = cmp.Or(s.Source, fmt.Sprintf("%s%016x", frame.File, digest))
	return nil
}

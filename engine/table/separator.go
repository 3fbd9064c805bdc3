package table

import (
	"cmp"
	"slices"
	"strings"
)

// The reader works a table's layout out from this much of its start.
const (
	sampleRows  = 100
	sampleBytes = 1 << 20
)

// chooseCutter returns the separator that is given, that a first line of "sep=;"
// announces, or else that gives most rows one width.
func chooseCutter(text, given string) cutter {
	if given != "" {
		return cutter(given[0])
	}
	if n := len("sep=;"); len(text) > n && strings.HasPrefix(text, "sep=") && endsLine(text[n]) {
		return cutter(text[n-1])
	}
	best, most, start := cutter('\t'), 0, text[:min(len(text), 4*sampleBytes)]
	for _, c := range []cutter{'\t', ';', '|', ',', ' '} { // a tie goes to the one that is rarer inside cells
		if strings.IndexByte(start, byte(c)) < 0 {
			continue
		}
		if agreeing := c.agreement(text); agreeing > most {
			best, most = c, agreeing
		}
	}
	return best
}

// agreement counts the sampled rows that have the commonest width above one.
func (c cutter) agreement(text string) int {
	counts, most, top := map[int]int{}, 0, 0
	for at, rows := 0, 0; at < len(text) && rows < sampleRows && (at < sampleBytes || rows < 4); at++ {
		start := at
		var cells []string
		if cells, at = c.split(text, at); c.isBlank(text[start:at]) {
			continue
		}
		if len(cells) > MaxColumns { // and the rest of the row is unread
			return max(most, 1)
		}
		if c == ' ' && cells[0] == "#" {
			cells = cells[1:]
		}
		if rows++; len(cells) < 2 || c == ' ' && !strings.Contains(text[start:at], `"`) &&
			slices.ContainsFunc(cells, holdsSeparator) {
			continue
		}
		if len(counts) == 1 && counts[top] == 1 && len(cells) == top+1 { // R names no column for its row names
			counts[len(cells)]++
		}
		counts[len(cells)]++
		top = cmp.Or(top, len(cells))
		most = max(most, counts[len(cells)])
	}
	return most
}

func holdsSeparator(cell string) bool {
	return strings.ContainsAny(cell, ",;|") && (!isNumber(cell) || strings.HasSuffix(cell, ","))
}

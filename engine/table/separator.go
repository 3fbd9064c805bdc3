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

// chooseDelimiter returns the separator that is given, that a first line of "sep=;"
// announces, or else that gives most rows one width.
func chooseDelimiter(text, given string) delimiter {
	if given != "" {
		return delimiter(given[0])
	}
	if n := len("sep=;"); len(text) > n && strings.HasPrefix(text, "sep=") && endsLine(text[n]) {
		return delimiter(text[n-1])
	}
	start := text[:min(len(text), 4*sampleBytes)]
	best, most := delimiter('\t'), 0
	for _, c := range []delimiter{'\t', ';', '|', ',', ' '} { // a tie goes to the one that is rarer inside cells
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
func (c delimiter) agreement(text string) int {
	const leastRows = 4     // however long they are
	counts := map[int]int{} // of the rows with each width
	most, firstWidth := 0, 0
	for at, rows := 0, 0; at < len(text) && rows < sampleRows && (at < sampleBytes || rows < leastRows); at++ {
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
		rows++
		isQuoted := strings.Contains(text[start:at], `"`)
		if len(cells) < 2 || c == ' ' && !isQuoted && slices.ContainsFunc(cells, holdsSeparator) {
			continue
		}
		isSecond := len(counts) == 1 && counts[firstWidth] == 1
		if isSecond && len(cells) == firstWidth+1 { // R names no column for its row names, so its header agrees
			counts[len(cells)]++
		}
		counts[len(cells)]++
		firstWidth = cmp.Or(firstWidth, len(cells))
		most = max(most, counts[len(cells)])
	}
	return most
}

func holdsSeparator(cell string) bool {
	return strings.ContainsAny(cell, ",;|") && (!isNumber(cell) || strings.HasSuffix(cell, ","))
}

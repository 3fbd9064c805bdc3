package table

import (
	"slices"
	"strings"
)

const mostFooters = 12

// dropComments drops the rows that start with "# " or hold nothing but "#" and text.
func (s *Sheet) dropComments() {
	var comments []record
	s.rows = slices.DeleteFunc(s.rows, func(r record) bool {
		row := s.text[r.start:r.end]
		if row[0] != '#' {
			return false
		}
		mayBeData := len(s.columns) == 1 || strings.IndexByte(row, byte(s.delimiter)) >= 0
		if mayBeData && !strings.HasPrefix(row, "# ") {
			return false
		}
		comments = append(comments, r)
		return true
	})
	s.noteRows("Left out as comments", comments)
}

// dropFooter drops the last rows if they are totals or footnotes.
func (s *Sheet) dropFooter() {
	end := len(s.rows)
	var leads []string
	for ; end > 1 && end > len(s.rows)-mostFooters; end-- {
		cells := s.cells(end - 1)
		at := slices.IndexFunc(cells, isFilled)
		if at < 0 || slices.Contains(leads, cells[at]) || !s.isFooter(cells, at, end-1) {
			break
		}
		leads = append(leads, cells[at])
	}
	s.noteRows("Left out as totals or footnotes", s.rows[end:])
	s.rows = s.rows[:end]
}

func (s *Sheet) cells(row int) []string {
	cells, _ := s.delimiter.split(s.text[:s.rows[row].end], s.rows[row].start)
	return cells
}

func isFilled(cell string) bool { return cell != "" }

// isFooter judges a row by its first filled cell. That may be a value, such as a
// density of "average", if a row above shares a word with it or has a sentence there too.
func (s *Sheet) isFooter(cells []string, at, row int) bool {
	hasGaps := len(cells) < s.required || slices.Contains(cells[:min(len(cells), len(s.columns))], "")
	isNote := hasGaps && isSentence(cells[at]) && !slices.ContainsFunc(cells, isNumber)
	if !isNote && !isTotal(cells[at], hasGaps) {
		return false
	}
	for i := range min(row, 2*sampleRows) {
		if i >= sampleRows { // the first rows, and the last
			i = row - 1 - (i - sampleRows)
		}
		above := s.cells(i)
		for j, cell := range cells[:min(len(cells), len(above))] {
			if strings.EqualFold(cell, above[j]) && s.kindOf(cell) == wordCell && cell != uncalculated && cell != "-" {
				return false
			}
		}
		if !isNote || at >= len(above) || !isSentence(above[at]) {
			continue
		}
		if isData := i == 0 || i < len(s.rows)-mostFooters || slices.ContainsFunc(above, isNumber); isData {
			return false
		}
	}
	return true
}

func isSentence(cell string) bool {
	return strings.Count(cell, " ") > 1 || strings.Contains(cell, ": ") || strings.IndexAny(cell, "*†‡") == 0
}

func isTotal(cell string, hasGaps bool) bool {
	lead, _, _ := strings.Cut(strings.ToLower(cell), "(")
	switch strings.Trim(lead, " :.") {
	case "total", "totals", "grand total":
		return true
	case "sum", "mean", "average", "median", "sd", "std", "stdev", "min", "max", "minimum", "maximum", "count":
		return hasGaps
	}
	return false
}

package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// ErrNoRows is the error for a file or a sheet with nothing in it.
var ErrNoRows = errors.New("the table is empty: it has no rows")

var errTooWide = fmt.Errorf("the table is over the limit of %d columns", MaxColumns)

// A sampled row is one of a table's first, as tidied cells.
type sampled struct {
	cells  []string
	filled int // cells that are not empty
	reach  int // the cells up to the last filled one
	// How many of the mostly numeric columns hold a number here, and how many a word.
	numbers, words int
}

type sample struct {
	rows    []sampled
	numeric []bool // a column
	width   int    // the commonest number of cells
	full    int    // the commonest number of filled cells
}

// findHeader names the columns, and drops the rows that come before the data.
func (s *Sheet) findHeader(expected []string) error {
	if s.layout.HeaderRow > 0 {
		at := slices.IndexFunc(s.rows, func(r record) bool { return r.line == s.layout.HeaderRow })
		if at < 0 {
			return fmt.Errorf("HeaderRow is %d, but that row is blank, skipped or past the end", s.layout.HeaderRow)
		}
		s.rows = s.rows[at:]
	}
	if len(s.rows) == 0 {
		return ErrNoRows
	}
	top, err := s.sample()
	if err != nil {
		return err
	}
	header := -1
	switch {
	case s.layout.HeaderRow > 0:
		header = 0
	case !s.layout.NoHeader:
		if header, err = s.guessHeader(top, expected); err != nil {
			return err
		}
	}
	var first int // row of data
	if header < 0 {
		first = max(0, slices.IndexFunc(top.rows, func(r sampled) bool { return !top.isTitle(r) }))
		s.nameByPosition(top)
		s.noteRows("Left out above the table", s.rows[:first])
	} else {
		upper := header
		if s.layout.HeaderRow == 0 {
			upper, header = top.joinHeader(header)
		}
		s.headerRow, first = s.rows[header].line, header+1
		s.noteRows("Left out above the header", s.rows[:upper])
		if upper < header {
			s.noteRows("Read as one header", s.rows[upper:first])
		}
		if err := s.nameByHeader(top, header); err != nil {
			return err
		}
		if first < len(top.rows) && top.isUnits(top.rows[first]) {
			s.noteRows("Left out as units", s.rows[first:first+1])
			first++
		}
	}
	s.rows = s.rows[first:]
	if s.commented {
		s.dropComments()
	}
	return s.rename()
}

func (s *Sheet) noteRows(why string, rows []record) {
	var lines []int
	for _, r := range rows {
		lines = append(lines, r.line)
	}
	switch {
	case len(lines) == 1:
		s.note("%s: row %d.", why, lines[0])
	case len(lines) > 1:
		s.note("%s: rows %s.", why, suggest.Listed(lines))
	}
}

func (s *Sheet) sample() (*sample, error) {
	top := new(sample)
	var widths, fills []int
	for _, r := range s.rows[:min(len(s.rows), sampleRows)] {
		if len(top.rows) >= 8 && r.start-s.rows[0].start > sampleBytes {
			break
		}
		// numpy writes its header as a comment.
		cells, _ := s.cut.split(strings.TrimPrefix(s.text[r.start:r.end], "# "), 0)
		if len(cells) > MaxColumns {
			return nil, errTooWide
		}
		row := sampled{cells: cells}
		for j, cell := range cells {
			if len(cell) > MaxCellBytes {
				return nil, fmt.Errorf("row %d, column %d is too long: %w", r.line, j+1, errLongCell)
			}
			if cell != "" {
				row.filled, row.reach = row.filled+1, j+1
			}
		}
		top.rows, widths, fills = append(top.rows, row), append(widths, len(cells)), append(fills, row.filled)
	}
	lower := len(top.rows) / 2 // titles are in the upper half
	top.width, top.full = commonest(widths[lower:]), commonest(fills[lower:])
	votes := make([]int, slices.Max(widths))
	ballots := make([][]int8, len(top.rows))
	for i, row := range top.rows {
		ballots[i] = make([]int8, len(row.cells))
		for j, cell := range row.cells {
			if ballots[i][j] = s.vote(cell); i >= lower {
				votes[j] += int(ballots[i][j])
			}
		}
	}
	for _, vote := range votes {
		top.numeric = append(top.numeric, vote > 0)
	}
	for i := range top.rows {
		row := &top.rows[i]
		for j, vote := range ballots[i] {
			if top.numeric[j] {
				row.numbers, row.words = row.numbers+int(max(vote, 0)), row.words+int(max(-vote, 0))
			}
		}
	}
	return top, nil
}

// vote is 1 for a number, -1 for a word and 0 for a missing value.
func (s *Sheet) vote(cell string) int8 {
	switch {
	case s.layout.isMissing(cell):
		return 0
	case isNumber(cell):
		return 1
	}
	return -1
}

// commonest returns the value that is met most often, or the greatest such.
func commonest(values []int) int {
	counts, best := map[int]int{}, 0
	for _, v := range values {
		if counts[v]++; counts[v] > counts[best] || counts[v] == counts[best] && v > best {
			best = v
		}
	}
	return best
}

// guessHeader returns the sampled row that names the columns, or -1.
func (s *Sheet) guessHeader(top *sample, expected []string) (int, error) {
	if named := top.rowWithMost(expected); named >= 0 && s.layout.Names == nil {
		return named, nil
	}
	header := -1
	for i, row := range top.rows {
		switch {
		case top.isTitle(row) && (len(row.cells) != top.width-1 || row.filled < len(row.cells) || top.width == 2):
		case row.words <= row.numbers && (row.numbers > 0 || header >= 0 || top.recurs(i)):
			if header < 0 && top.countsColumns(i) {
				return i, nil
			}
			return header, nil
		case header < 0, top.rows[header].reach > top.width && row.reach <= top.width && !s.layout.ShortRows:
			header = i
		case row.filled > top.rows[header].filled:
			header = i
		case row.filled == top.rows[header].filled && !top.isUnits(row) && row.words >= max(2, top.rows[header].words):
			return 0, fmt.Errorf("rows %d and %d could both name the columns; set HeaderRow, and Skip any row of text below it", s.rows[header].line, s.rows[i].line)
		}
	}
	return header, nil
}

// rowWithMost returns the first row that holds the most of the names, or -1.
// Rows below the first full row of data do not count.
func (top *sample) rowWithMost(names []string) int {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[spelling.FoldName(name)] = true
	}
	delete(wanted, "")
	best, most := -1, 0
	for i := 0; i < len(top.rows) && len(wanted) > 0; i++ {
		row, count := top.rows[i], 0
		for _, cell := range row.cells {
			if wanted[spelling.FoldName(cell)] {
				count++
			}
		}
		fuller := best >= 0 && count == most && row.numbers == 0 && row.words > top.rows[best].words &&
			row.filled > top.rows[best].filled
		if (count > most || fuller) && !top.isTitle(row) && (!top.recurs(i) || row.words > 0) {
			best, most = i, count
		}
		if row.numbers > row.words && row.filled > 2 && !top.isTitle(row) {
			break
		}
	}
	return best
}

// joinHeader completes a header that merged cells spread over two rows, where some
// names stand alone in the upper row and some in the lower. It returns those rows.
func (top *sample) joinHeader(header int) (upper, lower int) {
	for lower = max(header, 1); lower <= header+1 && lower+1 < len(top.rows); lower++ {
		above, below := top.rows[lower-1], &top.rows[lower]
		if above.numbers+below.numbers > 0 || below.words == 0 || len(above.cells) != len(below.cells) {
			continue
		}
		names, raised, lowered := slices.Clone(below.cells), 0, 0
		for j, name := range names {
			holds := func(row sampled) bool { return j < row.reach && row.cells[j] != "" }
			switch {
			case name == "" && holds(above) && slices.ContainsFunc(top.rows[lower+1:], holds):
				names[j], raised = above.cells[j], raised+1
			case name != "" && !holds(above) && top.numeric[j]:
				lowered++
			}
		}
		if lowered > 0 && (raised > 1 || raised == 1 &&
			lower > header) { // one cell above may be a title over row names
			below.cells, below.reach = names, max(above.reach, below.reach)
			return lower - 1, lower
		}
	}
	return header, header
}

// isTitle reports whether a row is too sparse to be a header or the first of data.
func (top *sample) isTitle(row sampled) bool {
	if row.numbers > 0 && isNumber(row.cells[slices.IndexFunc(row.cells, func(c string) bool { return c != "" })]) {
		return false
	}
	if row.numbers > row.words && len(row.cells) == top.width &&
		(row.filled > 2 || row.reach == top.width && top.width > 2) {
		return false
	}
	return row.filled < top.full && row.filled <= max(1, top.full/2) || row.numbers <= row.words &&
		len(row.cells) < top.width-1 && row.filled < top.full
}

// isUnits reports whether a row has words only above numbers, or in brackets.
func (top *sample) isUnits(row sampled) bool {
	for j, cell := range row.cells {
		bracketed := strings.HasPrefix(cell, "(") || strings.HasPrefix(cell, "[")
		if !top.numeric[j] && cell != "" && cell != "-" && !bracketed {
			return false
		}
	}
	return row.words > 0 && row.numbers == 0 && row.reach <= top.width
}

// recurs reports whether a word of a row comes again in its column, as names do not.
func (top *sample) recurs(i int) bool {
	for _, below := range top.rows[i+1:] {
		for j, cell := range top.rows[i].cells[:min(top.rows[i].reach, below.reach)] {
			if cell != "" && !top.numeric[j] && cell == below.cells[j] {
				return true
			}
		}
	}
	return false
}

// countsColumns reports whether a row is 0, 1, 2 and so on, as pandas names
// columns, and the next has fractions there.
func (top *sample) countsColumns(i int) bool {
	cells := top.rows[i].cells
	start := slices.Index(cells, "0")
	if start < 0 || start > 1 || i+1 == len(top.rows) || top.rows[i+1].reach < start+3 || len(cells) < start+3 {
		return false
	}
	for j, cell := range cells[start:] {
		if cell != strconv.Itoa(j) && (j < 3 || isNumber(cell)) {
			return false
		}
	}
	return !slices.ContainsFunc(top.rows[i+1].cells[start:start+3], spelling.IsDigits)
}

func (s *Sheet) nameByPosition(top *sample) {
	width := top.width
	for _, row := range top.rows {
		if !top.isTitle(row) {
			s.required = max(s.required, min(row.reach, top.width))
			if s.layout.ShortRows {
				width = max(width, row.reach)
			}
		}
	}
	s.addColumns(make([]string, width))
}

func (s *Sheet) nameByHeader(top *sample, header int) error {
	names := top.rows[header].cells
	s.required = top.rows[header].reach
	if !utf8.ValidString(strings.Join(names, "")) {
		return fmt.Errorf("row %d %s", s.headerRow, notUTF8)
	}
	if top.hasRowNames(header) {
		names = append([]string{""}, names...)
		s.required++
	}
	s.addColumns(names)
	return nil
}

// hasRowNames reports whether every row has one cell more than the header, and
// the first is never repeated, as R's write.table has it.
func (top *sample) hasRowNames(header int) bool {
	width, seen, reached := len(top.rows[header].cells)+1, map[string]bool{}, false
	for _, row := range top.rows[header+1:] {
		if len(row.cells) != width || seen[row.cells[0]] || strings.Contains(row.cells[0], ".") &&
			isNumber(row.cells[0]) {
			return false
		}
		seen[row.cells[0]], reached = true, reached || row.reach == width
	}
	return reached
}

func (s *Sheet) addColumns(names []string) {
	for j, name := range names {
		c := scanned{name: strings.Clone(name), position: j, unnamed: name == ""}
		if c.unnamed {
			c.name = "x" + strconv.Itoa(j+1)
			if s.headerRow > 0 && slices.Contains(names, c.name) {
				c.name = "column " + strconv.Itoa(j+1)
			}
		}
		s.columns = append(s.columns, c)
	}
}

// rename applies the layout's Names.
func (s *Sheet) rename() error {
	names := s.layout.Names
	if names != nil && (len(names) < s.required || len(names) > len(s.columns)) {
		return fmt.Errorf("there are %s in Names, but the table has %s",
			suggest.Counted(len(names), "name"), suggest.Counted(s.required, "column"))
	}
	for j, name := range names {
		s.columns[j].name, s.columns[j].unnamed = name, false
	}
	return nil
}

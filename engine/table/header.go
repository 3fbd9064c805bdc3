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
	kinds  []cellKind
	filled int // cells that are not empty
	reach  int // the cells up to the last filled one
	// How many of the mostly numeric columns hold a number here, and how many a word.
	numbers, words int
}

type sample struct {
	rows    []sampled
	numeric []bool // for each column, whether it has more numbers than words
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

// sample reads the first rows, and works out what a usual row is like.
func (s *Sheet) sample() (*sample, error) {
	const leastRows = 8 // however long they are
	top := new(sample)
	for _, r := range s.rows[:min(len(s.rows), sampleRows)] {
		if len(top.rows) >= leastRows && r.start-s.rows[0].start > sampleBytes {
			break
		}
		row, err := s.sampleRow(r)
		if err != nil {
			return nil, err
		}
		top.rows = append(top.rows, row)
	}
	top.findUsual()
	for i := range top.rows {
		row := &top.rows[i]
		for j, kind := range row.kinds {
			row.numbers += bit(top.numeric[j] && kind == numberCell)
			row.words += bit(top.numeric[j] && kind == wordCell)
		}
	}
	return top, nil
}

func (s *Sheet) sampleRow(r record) (row sampled, err error) {
	line := strings.TrimPrefix(s.text[r.start:r.end], "# ") // numpy writes its header as a comment
	row.cells, _ = s.delimiter.split(line, 0)
	if len(row.cells) > MaxColumns {
		return row, errTooWide
	}
	row.kinds = make([]cellKind, len(row.cells))
	for j, cell := range row.cells {
		if len(cell) > MaxCellBytes {
			return row, fmt.Errorf("row %d, column %d is too long: %w", r.line, j+1, errLongCell)
		}
		row.kinds[j] = s.kindOf(cell)
		if cell != "" {
			row.filled++
			row.reach = j + 1
		}
	}
	return row, nil
}

// findUsual judges by the lower half of the rows, since titles are in the upper half.
func (top *sample) findUsual() {
	widest := 0
	for _, row := range top.rows {
		widest = max(widest, len(row.cells))
	}
	var widths, fills []int
	numbersOverWords := make([]int, widest)
	for _, row := range top.rows[len(top.rows)/2:] {
		widths = append(widths, len(row.cells))
		fills = append(fills, row.filled)
		for j, kind := range row.kinds {
			numbersOverWords[j] += bit(kind == numberCell) - bit(kind == wordCell)
		}
	}
	top.width, top.full = commonest(widths), commonest(fills)
	for _, excess := range numbersOverWords {
		top.numeric = append(top.numeric, excess > 0)
	}
}

type cellKind uint8

const (
	missingCell cellKind = iota
	numberCell
	wordCell
)

func (s *Sheet) kindOf(cell string) cellKind {
	switch {
	case s.layout.isMissing(cell):
		return missingCell
	case isNumber(cell):
		return numberCell
	}
	return wordCell
}

// commonest returns the value that is met most often, or the greatest such.
func commonest(values []int) int {
	counts, best := map[int]int{}, 0
	for _, v := range values {
		counts[v]++
		if counts[v] > counts[best] || counts[v] == counts[best] && v > best {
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
		lacksOnlyCorner := len(row.cells) == top.width-1 && row.filled == len(row.cells) && top.width != 2 // as R's
		if top.isTitle(row) && !lacksOnlyCorner {
			continue
		}
		isData := row.words <= row.numbers && (row.numbers > 0 || header >= 0 || top.recurs(i))
		switch {
		case isData && header < 0 && top.countsColumns(i):
			return i, nil
		case isData:
			return header, nil
		case header < 0:
			header = i
			continue
		}
		best := top.rows[header]
		fitsBetter := best.reach > top.width && row.reach <= top.width && !s.layout.ShortRows
		switch {
		case fitsBetter, row.filled > best.filled:
			header = i
		case row.filled == best.filled && !top.isUnits(row) && row.words >= max(2, best.words):
			return 0, fmt.Errorf("rows %d and %d could both name the columns; "+
				"set HeaderRow, and Skip any row of text below it", s.rows[header].line, s.rows[i].line)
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
		names := slices.Clone(below.cells)
		onlyAbove, onlyBelow := 0, 0
		for j, name := range names {
			holds := func(row sampled) bool { return j < row.reach && row.cells[j] != "" }
			switch {
			case name == "" && holds(above) && slices.ContainsFunc(top.rows[lower+1:], holds):
				names[j] = above.cells[j]
				onlyAbove++
			case name != "" && !holds(above) && top.numeric[j]:
				onlyBelow++
			}
		}
		// A single cell above may be a title over row names, unless its row was taken for the header.
		if onlyBelow > 0 && (onlyAbove > 1 || onlyAbove == 1 && lower > header) {
			below.cells, below.reach = names, max(above.reach, below.reach)
			return lower - 1, lower
		}
	}
	return header, header
}

// isTitle reports whether a row is too sparse to be a header or the first of data.
func (top *sample) isTitle(row sampled) bool {
	if row.numbers > 0 && isNumber(row.cells[slices.IndexFunc(row.cells, isFilled)]) {
		return false
	}
	isMostlyNumbers := row.numbers > row.words
	spansTable := row.filled > 2 || row.reach == top.width && top.width > 2
	if isMostlyNumbers && len(row.cells) == top.width && spansTable {
		return false
	}
	isHalfEmpty := row.filled <= max(1, top.full/2)
	isShortText := !isMostlyNumbers && len(row.cells) < top.width-1
	return row.filled < top.full && (isHalfEmpty || isShortText)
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
	width := len(top.rows[header].cells) + 1
	seen := map[string]bool{}
	fillsLast := false // otherwise the rows merely end in a separator
	for _, row := range top.rows[header+1:] {
		name := row.cells[0]
		isFraction := strings.Contains(name, ".") && isNumber(name)
		if len(row.cells) != width || seen[name] || isFraction {
			return false
		}
		seen[name] = true
		fillsLast = fillsLast || row.reach == width
	}
	return fillsLast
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

package table

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A rowReader turns rows into values, on one goroutine.
type rowReader struct {
	*Sheet
	tallies  []tally  // one per column
	unquoted notation // of a cell without quotes, in which the separator cannot be the decimal mark
	hasCodes bool     // MissingValues are given, so any number or word may stand for one
	recent   [recentCells]reading

	// A vector routine reads runs of short numbers. Without it, a wide table takes half as long again to load.
	path    simd.Path
	shapes  []simd.Shape
	forms   [2][simd.Shapes]form // of each shape, with a point and with a comma; 0 until it is met
	runEnds []int                // for each column, where a run that starts there is expected to end
	resume  []int                // for each column, the row from which a run is worth trying there again
}

// readRows fills the columns' values for a range of rows. It reads a few rows at a time
// into a block that stays in the cache, and then copies each column out of it.
func (s *Sheet) readRows(from, to int) ([]tally, error) {
	const blockCells, leastRows = 1 << 12, 8 // a line of the cache holds 8 values
	width, r := len(s.columns), s.newRowReader()
	blockRows := max(leastRows, blockCells/width/leastRows*leastRows)
	block := make([]float64, min(blockRows, to-from)*width)
	for ; from < to; from += blockRows {
		rows := min(blockRows, to-from)
		r.planRuns()
		for k := range rows {
			if err := r.read(block[k*width:][:width], from+k); err != nil {
				return nil, err
			}
		}
		for j := range s.columns {
			values := s.columns[j].values[from:][:rows]
			for k := range values {
				values[k] = block[k*width+j]
			}
		}
	}
	return r.tallies, nil
}

func (s *Sheet) newRowReader() *rowReader {
	width := len(s.columns)
	r := &rowReader{
		Sheet:    s,
		tallies:  make([]tally, width),
		unquoted: s.layout.notation(),
		hasCodes: len(s.layout.MissingValues) > 0,
		path:     simd.Best(),
		shapes:   make([]simd.Shape, width),
		runEnds:  make([]int, width),
		resume:   make([]int, width),
	}
	r.unquoted.comma = r.unquoted.comma && s.delimiter != ','
	return r
}

// planRuns ends each run before the next column that has held a word. No run takes
// the last column, whose cell is not followed by a separator.
func (r *rowReader) planRuns() {
	end := len(r.columns) - 1
	for j := end; j >= 0; j-- {
		if r.tallies[j].words > 0 || r.hasCodes {
			end = j
		}
		r.runEnds[j] = end
	}
}

// read fills values from row i.
func (r *rowReader) read(values []float64, i int) error {
	const shortestRun = 2 // that repays the call
	text, cut := r.text, r.delimiter
	at, more := r.rows[i].start, true
	j := 0
	for ; more && j < len(values); j++ {
		if r.runEnds[j]-j >= shortestRun && i >= r.resume[j] {
			if count, end := r.readRun(values[j:r.runEnds[j]], i, j, at); count > 0 {
				j += count
				if at, more = cut.next(text, end); !more {
					break
				}
			}
		}
		var value float64
		var end int
		var f form
		if !r.hasCodes && isPlainlyWord(text[at:]) {
			value, end = wordAt(at), cut.findEnd(text, at)
			r.tallies[j].words++
		} else if value, end, f = r.number(at); f != 0 {
			r.tallies[j].forms |= f
		} else {
			value, end, f = r.anyCell(at)
			r.tallies[j].add(value, f)
		}
		if end-at > MaxCellBytes {
			return r.CellError(i, j, "is too long: %v", errLongCell)
		}
		values[j] = value
		at, more = cut.next(text, end)
	}
	if j < r.required || more && !cut.isBlank(text[at:r.rows[i].end]) {
		return r.ragged(i)
	}
	for ; j < len(values); j++ { // a short row's other cells are missing
		values[j] = math.NaN()
		r.tallies[j].missing++
	}
	return nil
}

// readRun reads short numbers from column j on. It returns their count, and where the last one ends.
func (r *rowReader) readRun(values []float64, i, j, at int) (count, end int) {
	mark, forms := byte('.'), &r.forms[0]
	if !r.unquoted.point || r.unquoted.comma && r.tallies[j].forms&(sureComma|unsureComma) != 0 {
		mark, forms = ',', &r.forms[1]
	}
	count, read := r.path.Decimals(values, r.shapes, r.text[at:], byte(r.delimiter), mark)
	if count == 0 {
		const pause = 16 // rows, so that a column of long numbers seldom pays for a try
		r.resume[j] = i + pause
	}
	tallies := r.tallies[j:][:count]
	for k, shape := range r.shapes[:count] {
		f := &forms[shape%simd.Shapes]
		if *f == 0 {
			_, _, *f = anyNotation.scan(shape.Example(mark), 0)
		}
		tallies[k].forms |= *f
	}
	return count, at + read - 1
}

// isPlainlyWord reports text whose first letters rule out a number and the usual missing values.
func isPlainlyWord(text string) bool {
	if len(text) < 2 || (text[0]|lowerCase)-'a' > 'z'-'a' {
		return false
	}
	switch second := text[1] | lowerCase; text[0] | lowerCase {
	case 'n': // NA, NaN, N/A, null
		return second != 'a' && second != '/' && second != 'u'
	case 'i': // Inf
		return second != 'n'
	}
	return true
}

// number reads a cell that is one number, perhaps after padding or in quotes. For any other the form is 0.
func (r *rowReader) number(at int) (value float64, end int, f form) {
	text := r.text
	at = r.delimiter.skip(text, at)
	switch {
	case at == len(text) || r.hasCodes:
		return 0, at, 0
	case text[at] == '"':
		value, end, f = r.layout.notation().scan(text, at+1)
		if end == len(text) || text[end] != '"' {
			return 0, at, 0
		}
		end++
	default:
		value, end, f = r.unquoted.scan(text, at)
	}
	if end == len(text) || !r.delimiter.ends(text[end]) {
		return 0, at, 0
	}
	return value, end, f
}

// A reading is a cell with its value. It is remembered because words and missing values repeat.
type reading struct {
	cell  string
	value float64
	form  form
}

const (
	recentBits  = 10
	recentCells = 1 << recentBits
)

// anyCell reads a cell of any kind. The form is 0 for a word or a missing value.
func (r *rowReader) anyCell(at int) (value float64, end int, f form) {
	cell, end := r.delimiter.cell(r.text, at)
	switch {
	case cell == "":
		return math.NaN(), end, 0
	case !r.hasCodes && isPlainlyWord(cell):
		return wordAt(at), end, 0
	}
	known := &r.recent[recentSlot(cell)]
	if known.cell != cell {
		known.cell = cell
		known.value, known.form = r.classify(tidy(cell), at)
	}
	return known.value, end, known.form
}

// recentSlot hashes a cell that is not empty by its length and four of its bytes.
func recentSlot(cell string) uint32 {
	const fibonacci = 0x9e3779b1 // 2^32 over the golden ratio, which spreads keys evenly
	n := len(cell)
	key := uint32(cell[0]) | uint32(cell[n/2])<<8 | uint32(cell[n-1])<<16 | uint32(cell[max(0, n-2)])<<24
	return (key + uint32(n)<<5) * fibonacci >> (32 - recentBits)
}

// classify returns the value of a tidied cell, which starts at a position.
func (s *Sheet) classify(cell string, at int) (float64, form) {
	value, f := s.layout.notation().parse(cell)
	isCode := func(missing string) bool { // -999 may be written -999.0
		code, written := anyNotation.parse(missing)
		return written != 0 && code == value
	}
	if s.layout.isMissing(cell) || f != 0 && slices.ContainsFunc(s.layout.MissingValues, isCode) {
		return math.NaN(), 0
	}
	if f == 0 {
		return wordAt(at), 0
	}
	return value, f
}

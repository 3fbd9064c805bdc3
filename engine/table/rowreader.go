package table

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A rowReader turns rows into values, on one goroutine.
type rowReader struct {
	*Sheet
	tallies  []tally
	unquoted notation
	plain    bool // no number stands for a missing value, as -999 may
	recent   [slots]reading

	path   simd.Path
	shapes []simd.Shape
	forms  [2][simd.Shapes]form // with a point and with a comma; 0 until a shape is met
	resume []int                // a column: the row from which a run of numbers is worth trying there again
}

func (s *Sheet) newRowReader() *rowReader {
	width := len(s.columns)
	r := &rowReader{
		Sheet: s, tallies: make([]tally, width), unquoted: s.layout.notation(), plain: len(s.layout.MissingValues) == 0,
		path: simd.Best(), shapes: make([]simd.Shape, width), resume: make([]int, width),
	}
	r.unquoted.comma = r.unquoted.comma && s.cut != ','
	return r
}

// read fills values from row i.
func (r *rowReader) read(values []float64, i int) error {
	text, cut := r.text, r.cut
	at, more := r.rows[i].start, true
	for j := 0; j < len(values); j++ {
		if more && r.plain && i >= r.resume[j] {
			if count, end := r.readRun(values, i, j, at); count > 0 {
				j += count
				at, more = cut.next(text, end)
			}
		}
		t := &r.tallies[j]
		if !more {
			if j < r.required {
				return r.ragged(i)
			}
			values[j] = math.NaN()
			t.missing++
			continue
		}
		value, end, f := r.number(at)
		if f == 0 || end == len(text) || !cut.ends(text[end]) || !r.plain {
			var cell string
			if cell, end = cut.cell(text, at); len(cell) > MaxCellBytes {
				return r.CellError(i, j, "is too long: %v", errLongCell)
			}
			known := &r.recent[slot(cell)]
			if known.cell != cell || cell == "" {
				known.cell = cell
				known.value, known.form = r.classify(tidy(cell), at)
			}
			if value, f = known.value, known.form; f == 0 {
				t.count(value)
			}
		}
		values[j] = value
		t.forms |= f
		at, more = cut.next(text, end)
	}
	if more && !cut.isBlank(text[at:r.rows[i].end]) {
		return r.ragged(i)
	}
	return nil
}

// readRun takes short numbers from column j on with the vector routine, but never
// the last column. It returns their count, and where the last one ends.
func (r *rowReader) readRun(values []float64, i, j, at int) (count, end int) {
	mark, forms := byte('.'), &r.forms[0]
	if !r.unquoted.point || r.unquoted.comma && r.tallies[j].forms&(sureComma|unsureComma) != 0 {
		mark, forms = ',', &r.forms[1]
	}
	count, read := r.path.Decimals(values[j:len(values)-1], r.shapes, r.text[at:], byte(r.cut), mark)
	if count == 0 {
		const pause = 16
		r.resume[j] = i + pause
	}
	tallies := r.tallies[j:][:count]
	for k, shape := range r.shapes[:count] {
		f := &forms[shape%simd.Shapes]
		if *f == 0 {
			_, _, *f = notation{true, true}.scan(shape.Example(mark), 0)
		}
		tallies[k].forms |= *f
	}
	return count, at + read - 1
}

// number is scan for a cell, which may be padded or in quotes.
func (r *rowReader) number(at int) (value float64, end int, f form) {
	text := r.text
	if at = r.cut.skip(text, at); at == len(text) || text[at] > '9' {
		return 0, at, 0
	}
	if text[at] != '"' {
		return r.unquoted.scan(text, at)
	}
	if value, end, f = r.layout.notation().scan(text, at+1); end == len(text) || text[end] != '"' {
		return 0, at, 0
	}
	return value, end + 1, f
}

// A reading is remembered because words repeat. Their copies then share one value.
type reading struct {
	cell  string
	value float64
	form  form
}

const slots = 1 << 10

// slot spreads cells over the slots by their length and a few of their bytes.
func slot(cell string) uint32 {
	n := len(cell)
	if n == 0 {
		return 0
	}
	key := uint32(cell[0]) | uint32(cell[n/2])<<8 | uint32(cell[n-1])<<16 | uint32(cell[max(0, n-2)])<<24
	return (key + uint32(n)<<5) * 0x9e3779b1 >> 22
}

package table

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A column holds one value a row: a number, NaN for a missing cell, or for a word
// a NaN whose spare bits say where the word is in the text.
type column struct {
	name     string
	position int
	unnamed  bool
	values   []float64
	tally
}

type tally struct {
	words, missing int
	forms          form
}

const wordBits = 0x7ffc << 48

func wordAt(position int) float64 { return math.Float64frombits(wordBits | uint64(position)) }

func positionOf(value float64) (position int, isWord bool) {
	b := math.Float64bits(value)
	return int(b &^ wordBits), b&wordBits == wordBits
}

// notation returns the marks that may be decimal in a cell.
func (l *Layout) notation() notation {
	return notation{point: l.Decimal != ",", comma: l.Decimal != "."}
}

// scan reads every cell, once.
func (s *Sheet) scan(ctx context.Context) error {
	const blockCells = 1 << 18
	if s.layout.ShortRows {
		s.required = 0
	}
	if len(s.rows)*len(s.columns) > MaxCells {
		return fmt.Errorf("the table has %d rows of %d columns, over the limit of %d million cells", len(s.rows), len(s.columns), MaxCells/1_000_000)
	}
	for i, r := range s.rows { // before memory is spent on cells that are not there
		if r.end-r.start+1 < s.required {
			return s.ragged(i)
		}
	}
	if err := memory.Reserve(8 * float64(len(s.rows)*len(s.columns))); err != nil {
		return err
	}
	err := parallel.For(ctx, len(s.columns), func(_ context.Context, j int) error {
		// Long columns all start on a page, so a row's cells would share one set of the cache.
		stagger := min(len(s.rows)/64, j%64*8)
		s.columns[j].values = large[float64](stagger + len(s.rows))[stagger:]
		return nil
	})
	if err != nil {
		return err
	}
	blockRows := max(64, blockCells/len(s.columns))
	task := parallel.Begin(ctx, "reading rows", len(s.rows))
	defer task.End()
	tallies, err := parallel.Map(ctx, (len(s.rows)+blockRows-1)/blockRows, func(_ context.Context, block int) ([]tally, error) {
		defer task.Advance(blockRows)
		defer surviveFaults()()
		return s.scanRows(block*blockRows, min(len(s.rows), (block+1)*blockRows))
	})
	for _, block := range tallies {
		for j, t := range block {
			c := &s.columns[j]
			c.words, c.missing, c.forms = c.words+t.words, c.missing+t.missing, c.forms|t.forms
		}
	}
	return err
}

func (s *Sheet) scanRows(from, to int) ([]tally, error) {
	text, cut, tallies := s.text, s.cut, make([]tally, len(s.columns))
	quick := s.layout.notation()
	quick.comma = quick.comma && cut != ','
	plainNumbers := len(s.layout.MissingValues) == 0 // else -999 needs a look
	plainEnd := int(cut)                             // the byte after a number at which the next cell simply starts
	if cut == ' ' || !plainNumbers {
		plainEnd = -1
	}
	recent := make([]reading, slots)
	for i := from; i < to; i++ {
		at, more := s.rows[i].start, true
		for j := range s.columns {
			t := &tallies[j]
			if !more {
				if j < s.required {
					return nil, s.ragged(i)
				}
				s.columns[j].values[i] = math.NaN()
				t.missing++
				continue
			}
			value, end, f := quick.scan(text, at)
			if f != 0 && end < len(text) && int(text[end]) == plainEnd {
				s.columns[j].values[i], at = value, end+1
				t.forms |= f
				continue
			}
			if f == 0 && at < len(text) && (cut.pads(text[at]) || text[at] == '"') {
				value, end, f = s.scanWrapped(quick, at)
			}
			if f == 0 || end == len(text) || !cut.ends(text[end]) || !plainNumbers {
				var cell string
				if cell, end = cut.cell(text, at); len(cell) > MaxCellBytes {
					return nil, s.CellError(i, j, "is too long: %v", errLongCell)
				}
				r := &recent[slot(cell)]
				if r.cell != cell || cell == "" {
					r.cell = cell
					r.value, r.form = s.classify(tidy(cell), at)
				}
				if value, f = r.value, r.form; f == 0 {
					t.count(value)
				}
			}
			s.columns[j].values[i] = value
			t.forms |= f
			at, more = cut.next(text, end)
		}
		if more && !cut.isBlank(text[at:s.rows[i].end]) {
			return nil, s.ragged(i)
		}
	}
	return tallies, nil
}

// scanWrapped is scan for a number after padding or in quotes.
func (s *Sheet) scanWrapped(unquoted notation, at int) (value float64, end int, f form) {
	text := s.text
	if at = s.cut.skip(text, at); at == len(text) || text[at] != '"' {
		return unquoted.scan(text, at)
	}
	if value, end, f = s.layout.notation().scan(text, at+1); end == len(text) || text[end] != '"' {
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

func (t *tally) count(nan float64) {
	if _, isWord := positionOf(nan); isWord {
		t.words++
	} else {
		t.missing++
	}
}

// classify returns the value of a cell that is not plainly a number.
func (s *Sheet) classify(cell string, at int) (float64, form) {
	value, f := s.layout.notation().parse(cell)
	isCode := func(missing string) bool { // -999 may be written -999.0
		code, written := notation{true, true}.parse(missing)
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

// ragged describes a row with too many or too few cells.
func (s *Sheet) ragged(i int) error {
	r := s.rows[i]
	row := s.text[r.start:r.end]
	cells, _ := s.cut.split(row, 0)
	others, remedy := "the other rows have", "or set ShortRows if the rest are missing"
	if s.headerRow > 0 {
		others = fmt.Sprintf("the header in row %d has", s.headerRow)
	}
	width := s.required
	if len(cells) > len(s.columns) {
		width, remedy = len(s.columns), fmt.Sprintf("or quote any cell that holds %q", rune(s.cut))
	}
	if strings.Count(row, `"`)%2 == 1 {
		remedy = "or close its quote"
	}
	return fmt.Errorf("row %d has %s, but %s %d; correct it, leave it out with Skip: []int{%d}, %s", r.line, counted(len(cells), "cell"), others, width, r.line, remedy)
}

package table

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A scanned column holds one value per row: a number, NaN for a missing cell, or for a word
// a NaN whose spare bits say where the word is in the text.
type scanned struct {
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

// wordBits mark a word: they are those of a quiet NaN and one more, which no other NaN here has.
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
		return fmt.Errorf("the table has %d rows of %d columns, over the limit of %d million cells",
			len(s.rows), len(s.columns), MaxCells/1_000_000)
	}
	for i, r := range s.rows { // before memory is spent on cells that are not there
		if r.end-r.start+1 < s.required {
			return s.ragged(i)
		}
	}
	const rowBytes = 64 // for its number, class and labels
	if err := memory.Reserve(float64(len(s.rows) * (rowBytes + 8*len(s.columns)))); err != nil {
		return err
	}
	err := parallel.For(ctx, len(s.columns), func(_ context.Context, j int) error {
		s.columns[j].values = make([]float64, len(s.rows))
		return nil
	})
	if err != nil {
		return err
	}
	blockRows := max(64, blockCells/len(s.columns))
	task := parallel.Begin(ctx, "reading rows", len(s.rows))
	defer task.End()
	blocks := (len(s.rows) + blockRows - 1) / blockRows
	tallies, err := parallel.Map(ctx, blocks, func(_ context.Context, block int) ([]tally, error) {
		defer surviveFaults()()
		defer task.Advance(blockRows)
		return s.readRows(block*blockRows, min(len(s.rows), (block+1)*blockRows))
	})
	for _, block := range tallies {
		for j, t := range block {
			c := &s.columns[j]
			c.words += t.words
			c.missing += t.missing
			c.forms |= t.forms
		}
	}
	return err
}

// add counts a cell. Its form is 0 if it is a word or missing.
func (t *tally) add(value float64, f form) {
	switch _, isWord := positionOf(value); {
	case f != 0:
		t.forms |= f
	case isWord:
		t.words++
	default:
		t.missing++
	}
}

// ragged describes a row with too many or too few cells.
func (s *Sheet) ragged(i int) error {
	r := s.rows[i]
	row := s.text[r.start:r.end]
	cells, _ := s.delimiter.split(row, 0)
	others, remedy := "the other rows have", "or set ShortRows if the rest are missing"
	if s.headerRow > 0 {
		others = fmt.Sprintf("the header in row %d has", s.headerRow)
	}
	width := s.required
	if len(cells) > len(s.columns) {
		width, remedy = len(s.columns), fmt.Sprintf("or quote any cell that holds %q", rune(s.delimiter))
	}
	if strings.Count(row, `"`)%2 == 1 {
		remedy = "or close its quote"
	}
	return fmt.Errorf("row %d has %s, but %s %d; correct it, leave it out with Skip: []int{%d}, %s",
		r.line, suggest.Counted(len(cells), "cell"), others, width, r.line, remedy)
}

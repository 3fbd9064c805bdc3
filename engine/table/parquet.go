package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

const parquetMagic = "PAR1"

var errNested = errors.New("holds lists, records or raw bytes, which a table cannot")

// startsAsParquet tells the format's mark from a header that starts with a column named PAR1.
func startsAsParquet(start []byte) bool {
	rest, marked := bytes.CutPrefix(start, []byte(parquetMagic))
	return marked && len(rest) > 0 && rest[0] < ' ' && !bytes.ContainsAny(rest[:1], "\t\n\r")
}

// openParquet sets the sheet's typed contents, and gives it no text.
func (s *Sheet) openParquet(ctx context.Context, packed []byte) (err error) {
	for field, value := range reflect.ValueOf(s.layout).Fields() {
		if !value.IsZero() && !isAnyOf(field.Name, "Names", "MissingValues", "AsWritten") {
			return fmt.Errorf("it is a Parquet file, to which %s does not apply; leave that option out", field.Name)
		}
	}
	defer recoverDamage(&err)
	file, err := parquet.OpenFile(bytes.NewReader(packed), int64(len(packed)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(err)
	}
	stored := file.Root().Columns()
	if err := checkParquetSize(file, len(stored)); err != nil {
		return err
	}
	if names := s.layout.Names; names != nil && len(names) != len(stored) {
		return fmt.Errorf("there are %s in Names, but the table has %s",
			suggest.Counted(len(names), "name"), suggest.Counted(len(stored), "column"))
	}
	rows := int(file.NumRows())
	t := &contents{columns: make([]column.Column, len(stored)), faults: make([]error, len(stored))}
	t.origin = frame.Origin{Source: fmt.Sprintf("%s%016x", frame.File, xxhash.Sum64(packed)), Row: make([]int, rows)}
	for i := range rows {
		t.origin.Row[i] = i + 1
	}
	err = parallel.For(ctx, len(stored), func(ctx context.Context, j int) (err error) {
		defer surviveFaults()()
		defer recoverDamage(&err)
		c := &t.columns[j]
		if *c, err = readParquetColumn(ctx, stored[j], rows); errors.Is(err, errNested) {
			*c = column.Column{Numbers: column.Absent(rows)}
			t.faults[j], err = fmt.Errorf("column %q %w", stored[j].Name(), err), nil
		}
		if c.Name = tidy(stored[j].Name()); s.layout.Names != nil {
			c.Name = s.layout.Names[j]
		}
		c.Unnamed = strings.HasPrefix(c.Name, "__index_level_") // pandas's row names
		c.Leading = j == 0 || c.Unnamed
		c.BIRADS = err == nil && column.HoldsBIRADS(c)
		return err
	})
	if s.parquet = t; err == nil {
		t.blank(s.layout.MissingValues)
	}
	return err
}

// readBytes reads a whole binary file, whose size is about the hint.
func readBytes(r io.Reader, sizeHint int) ([]byte, error) {
	if err := memory.Reserve(float64(sizeHint)); err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, sizeHint+bytes.MinRead))
	_, err := all.ReadFrom(io.LimitReader(r, MaxBytes))
	return all.Bytes(), err
}

// recoverDamage turns the library's panic on a damaged file into an error.
func recoverDamage(err *error) {
	if panicked := recover(); panicked != nil {
		*err = damaged(fmt.Errorf("%v", panicked))
	}
}

func checkParquetSize(file *parquet.File, columns int) error {
	var unpacked, rows float64
	for _, group := range file.Metadata().RowGroups {
		rows += float64(group.NumRows)
		for _, chunk := range group.Columns {
			unpacked += math.Abs(float64(chunk.MetaData.TotalUncompressedSize))
		}
	}
	switch cells := rows * float64(max(columns, 1)); {
	case rows < 0 || rows != float64(file.NumRows()):
		return damaged(errors.New("its counts of rows disagree"))
	case columns > MaxColumns:
		return errTooWide
	case cells > MaxCells:
		return fmt.Errorf("the table has %.0f rows of %d columns, over the limit of %d million cells",
			rows, columns, MaxCells/1_000_000)
	case unpacked > MaxBytes:
		return errTooLarge
	default:
		return memory.Reserve(8 * (cells + rows))
	}
}

func readParquetColumn(ctx context.Context, stored *parquet.Column, rows int) (c column.Column, err error) {
	if !stored.Leaf() || stored.Repeated() {
		return c, errNested
	}
	if number := numberReader(stored.Type()); number != nil {
		c.Numbers, err = readParquetNumbers(ctx, stored, rows, number)
		isLong := func(x float64) bool { return math.Abs(x) >= column.LargestExact }
		if stored.Type().Kind() == parquet.Boolean {
			c.Kind = column.BoolKind
		} else if err == nil && stored.Type().Kind() == parquet.Int64 && isInteger(stored.Type()) &&
			slices.ContainsFunc(c.Numbers, isLong) {
			c.Coded, err = readParquetText(ctx, stored, rows, integerSpeller(stored.Type()))
		}
		return c, err
	}
	text, err := readParquetText(ctx, stored, rows, textReader(stored.Type()))
	if err != nil {
		return c, err
	}
	return typedText(text)
}

// asText writes the contents as a sheet's text, for the readers that take their columns from a Sheet.
func (t *contents) asText() string {
	var text strings.Builder
	cells := column.Names(t.columns)
	for row := -1; row < t.Len(); row++ {
		for j := range cells {
			if row >= 0 {
				cells[j] = t.columns[j].Exact(row)
			}
			cells[j] = quoted(cells[j])
		}
		text.WriteString(strings.Join(cells, "\t"))
		text.WriteByte('\n')
	}
	return text.String()
}

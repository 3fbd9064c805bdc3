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
func (s *Sheet) openParquet(ctx context.Context, r io.Reader, sizeHint int) (err error) {
	for field, value := range reflect.ValueOf(s.layout).Fields() {
		if !value.IsZero() && !isAnyOf(field.Name, "Names", "MissingValues", "AsWritten") {
			return fmt.Errorf("it is a Parquet file, to which %s does not apply; leave that option out", field.Name)
		}
	}
	packed, err := readBytes(r, sizeHint)
	if err != nil {
		return err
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
		c.Numbers, err = readParquetValues(ctx, stored, rows, number, math.NaN())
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

// readParquetText keeps the coding of the file. Text that is stored without a dictionary gets a code per row.
func readParquetText(
	ctx context.Context, stored *parquet.Column, rows int, spell func(parquet.Value) string,
) (*column.Coded, error) {
	const fewValues = 1 << 12 // beyond which most rows have a value of their own
	const usualBytes = 8      // of an ID
	values := new(column.Dictionary)
	addValue := func(v parquet.Value) int32 {
		if values.Len() == fewValues {
			values.Grow(rows, usualBytes*rows)
		}
		return values.Append(spell(v))
	}
	codes, err := readParquetValues(ctx, stored, rows, addValue, -1)
	if err != nil {
		return nil, err
	}
	return column.NewCoded(values, codes), nil
}

// readParquetValues reads a column's pages in turn.
func readParquetValues[T any](
	ctx context.Context, stored *parquet.Column, rows int, convert func(parquet.Value) T, null T,
) ([]T, error) {
	pages := stored.Pages()
	defer pages.Close() //nolint:errcheck // it was only read
	r := pageReader[T]{values: make([]T, 0, rows), convert: convert, null: null}
	r.signed = isInteger(stored.Type()) && !isUnsigned(stored.Type())
	for len(r.values) < rows {
		page, err := pages.ReadPage()
		if err != nil {
			return nil, damaged(err)
		}
		if page.NumValues() > int64(rows-len(r.values)) {
			return nil, damaged(errors.New("a column has too many values"))
		}
		err = r.read(page)
		if parquet.Release(page); err != nil {
			return nil, damaged(err)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return r.values, nil
}

// A pageReader converts a dictionary's values once, not in every row.
type pageReader[T any] struct {
	values  []T
	convert func(parquet.Value) T
	null    T
	signed  bool // the values are plain integers with a sign

	dictionary parquet.Dictionary
	entries    []T
}

func (r *pageReader[T]) read(page parquet.Page) error {
	start, data := len(r.values), page.Data()
	doubles, wantsNumbers := any(&r.values).(*[]float64)
	switch {
	case page.Dictionary() != nil:
		r.learn(page.Dictionary())
		indexes := data.Int32()
		r.values = r.values[:start+len(indexes)]
		added, entries := r.values[start:], r.entries
		for k, index := range indexes {
			added[k] = entries[index]
		}
	case page.Type().Kind() == parquet.ByteArray:
		text, offsets := data.ByteArray()
		for k := 1; k < len(offsets); k++ {
			r.values = append(r.values, r.convert(parquet.ByteArrayValue(text[offsets[k-1]:offsets[k]])))
		}
	case wantsNumbers && page.Type().Kind() == parquet.Double:
		*doubles = append(*doubles, data.Double()...)
	case wantsNumbers && page.Type().Kind() == parquet.Int64 && r.signed:
		for _, integer := range data.Int64() {
			*doubles = append(*doubles, float64(integer))
		}
	default:
		return r.readEach(page.Values())
	}
	if page.NumNulls() > 0 { // spread the values out, from the last
		levels, last := page.DefinitionLevels(), len(r.values)-1
		r.values = r.values[:start+len(levels)]
		for k, level := range slices.Backward(levels) {
			if level == 0 {
				r.values[start+k] = r.null
			} else {
				r.values[start+k] = r.values[last]
				last--
			}
		}
	}
	return nil
}

func (r *pageReader[T]) learn(dictionary parquet.Dictionary) {
	if dictionary == r.dictionary {
		return
	}
	r.dictionary, r.entries = dictionary, slices.Grow(r.entries[:0], dictionary.Len())
	for index := range int32(dictionary.Len()) {
		r.entries = append(r.entries, r.convert(dictionary.Index(index)))
	}
}

func (r *pageReader[T]) readEach(values parquet.ValueReader) error {
	var batch [256]parquet.Value
	for {
		n, err := values.ReadValues(batch[:])
		for _, value := range batch[:n] {
			if value.IsNull() {
				r.values = append(r.values, r.null)
			} else {
				r.values = append(r.values, r.convert(value))
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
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

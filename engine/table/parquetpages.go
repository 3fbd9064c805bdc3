package table

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/cadxlab/cadxlab/engine/column"
)

// A pageReader reads one column of a Parquet file. It converts a dictionary's values once, not in every row.
type pageReader[T any] struct {
	convert   func(parquet.Value) T
	appendAll func([]T, parquet.Page) []T // converts all of a page's values but its nulls; nil for a rare type
	null      T

	dictionary parquet.Dictionary
	entries    []T
}

func readParquetNumbers(
	ctx context.Context, stored *parquet.Column, rows int, number func(parquet.Value) float64,
) ([]float64, error) {
	r := pageReader[float64]{convert: number, null: math.NaN()}
	isSigned := isInteger(stored.Type()) && !isUnsigned(stored.Type())
	switch stored.Type().Kind() {
	case parquet.Double, parquet.Float:
		r.appendAll = appendNumbers
	case parquet.Int32, parquet.Int64:
		if isSigned {
			r.appendAll = appendNumbers
		}
	}
	return r.read(ctx, stored, rows)
}

func appendNumbers(numbers []float64, page parquet.Page) []float64 {
	switch data := page.Data(); page.Type().Kind() {
	case parquet.Int32:
		return appendConverted(numbers, data.Int32())
	case parquet.Int64:
		return appendConverted(numbers, data.Int64())
	case parquet.Float:
		return appendConverted(numbers, data.Float())
	default:
		return append(numbers, data.Double()...)
	}
}

func appendConverted[T int32 | int64 | float32](numbers []float64, values []T) []float64 {
	for _, value := range values {
		numbers = append(numbers, float64(value))
	}
	return numbers
}

// readParquetText keeps the coding of the file. Text that is stored without a dictionary gets a code per row.
func readParquetText(
	ctx context.Context, stored *parquet.Column, rows int, spell func(parquet.Value) string,
) (*column.Coded, error) {
	values := new(column.Dictionary)
	r := pageReader[int32]{convert: func(v parquet.Value) int32 { return values.Append(spell(v)) }, null: -1}
	if stored.Type().Kind() == parquet.ByteArray {
		r.appendAll = func(codes []int32, page parquet.Page) []int32 { return appendCodes(codes, page, values) }
	}
	codes, err := r.read(ctx, stored, rows)
	if err != nil {
		return nil, err
	}
	return column.NewCoded(values, codes), nil
}

// appendCodes adds a page's texts to the values, and their codes to the codes.
func appendCodes(codes []int32, page parquet.Page, values *column.Dictionary) []int32 {
	const longestID = 64
	data := page.Data()
	text, offsets := data.ByteArray()
	first, left := values.Len(), cap(codes)-len(codes)
	values.Grow(left, left*min(len(text)/max(1, len(offsets)-1), longestID)) // as if the other pages are like this one
	values.AppendPacked(text, offsets)
	for code := first; code < values.Len(); code++ {
		codes = append(codes, int32(code))
	}
	return codes
}

// read reads a column's pages in turn.
func (r *pageReader[T]) read(ctx context.Context, stored *parquet.Column, rows int) ([]T, error) {
	pages := stored.Pages()
	defer pages.Close() //nolint:errcheck // it was only read
	values := make([]T, 0, rows)
	for len(values) < rows {
		page, err := pages.ReadPage()
		if err != nil {
			return nil, damaged(err)
		}
		if page.NumValues() > int64(rows-len(values)) {
			return nil, damaged(errors.New("a column has too many values"))
		}
		values, err = r.appendPage(values, page)
		parquet.Release(page)
		if err != nil {
			return nil, damaged(err)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return values, nil
}

func (r *pageReader[T]) appendPage(values []T, page parquet.Page) ([]T, error) {
	start, end := len(values), len(values)+int(page.NumValues())
	switch {
	case page.Dictionary() != nil:
		if err := r.learn(page.Dictionary()); err != nil {
			return nil, err
		}
		data := page.Data()
		indexes, entries := data.Int32(), r.entries
		values = values[:start+len(indexes)]
		added := values[start:]
		for k, index := range indexes {
			added[k] = entries[index]
		}
	case r.appendAll != nil:
		values = r.appendAll(values, page)
	default:
		return r.appendEach(values, page.Values())
	}
	if page.NumNulls() == 0 {
		return values, nil
	}
	last := len(values) - 1 // spread the values out, from the last
	values = values[:end]
	for k, level := range slices.Backward(page.DefinitionLevels()) {
		if level == 0 {
			values[start+k] = r.null
		} else {
			values[start+k] = values[last]
			last--
		}
	}
	return values, nil
}

func (r *pageReader[T]) learn(dictionary parquet.Dictionary) (err error) {
	if dictionary != r.dictionary {
		r.dictionary = dictionary
		r.entries, err = r.appendPage(make([]T, 0, dictionary.Len()), dictionary.Page())
	}
	return err
}

func (r *pageReader[T]) appendEach(values []T, reader parquet.ValueReader) ([]T, error) {
	var batch [256]parquet.Value
	for {
		n, err := reader.ReadValues(batch[:])
		for _, value := range batch[:n] {
			if value.IsNull() {
				values = append(values, r.null)
			} else {
				values = append(values, r.convert(value))
			}
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

package table

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

// Save is frame.Save, and also writes Parquet, for a path that ends in ".parquet". There, numbers
// are 64-bit integers if all are whole and otherwise doubles, and a missing value is null.
func Save(ctx context.Context, path string, f *frame.Frame) error {
	if !IsParquet(path) {
		return frame.Save(ctx, path, f)
	}
	if len(f.Columns()) == 0 {
		return errors.New("the table has no columns")
	}
	return atomicfile.Write(path, func(w io.Writer) error { return writeParquet(ctx, w, f) })
}

// IsParquet reports whether a path ends as a Parquet file's does.
func IsParquet(path string) bool { return strings.EqualFold(filepath.Ext(path), ".parquet") }

func writeParquet(ctx context.Context, w io.Writer, f *frame.Frame) error {
	const batchRows, groupRows = 1 << 12, 1 << 20
	columns := f.Columns()
	schema := orderedGroup{Group: parquet.Group{}}
	var values []func(row int) parquet.Value
	for j := range columns {
		node, value := parquetType(&columns[j])
		node = parquet.Optional(node)
		schema.Group[columns[j].Name] = node
		schema.fields, values = append(schema.fields, namedNode{node, columns[j].Name}), append(values, value)
	}
	writer := parquet.NewWriter(w, parquet.NewSchema("table", schema), parquet.Compression(&parquet.Snappy))
	batch := make([]parquet.Value, 0, batchRows)
	for start := 0; start < f.Len(); start += batchRows {
		for j, out := range writer.ColumnWriters() {
			batch = batch[:0]
			for row := start; row < min(start+batchRows, f.Len()); row++ {
				if columns[j].Missing(row) {
					batch = append(batch, parquet.NullValue().Level(0, 0, j))
				} else {
					batch = append(batch, values[j](row).Level(0, 1, j))
				}
			}
			if _, err := out.WriteRowValues(batch); err != nil {
				return err
			}
		}
		err := ctx.Err()
		if err == nil && (start+batchRows)%groupRows == 0 {
			err = writer.Flush()
		}
		if err != nil {
			return err
		}
	}
	return writer.Close()
}

// parquetType returns how a column is stored, and a function that gives a row's value if it has one.
func parquetType(c *column.Column) (parquet.Node, func(row int) parquet.Value) {
	needsDouble := func(x float64) bool {
		return !math.IsNaN(x) && (x != math.Trunc(x) || math.Abs(x) > column.LargestExact)
	}
	switch {
	case c.Kind == column.BoolKind:
		return parquet.Leaf(parquet.BooleanType), func(row int) parquet.Value {
			return parquet.BooleanValue(c.Numbers[row] != 0)
		}
	case c.HasText():
		return textNode(c), func(row int) parquet.Value { return parquet.ByteArrayValue([]byte(c.Exact(row))) }
	case c.Kind == column.CurveKind || slices.ContainsFunc(c.Numbers, needsDouble):
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value {
			return parquet.DoubleValue(c.Numbers[row])
		}
	}
	return parquet.Int(64), func(row int) parquet.Value { return parquet.Int64Value(int64(c.Numbers[row])) }
}

// textNode stores labels that repeat by dictionary, which is smaller and quicker to read.
func textNode(c *column.Column) parquet.Node {
	const leastRowsEach = 4
	if column.Group(c.Len(), *c).Len()*leastRowsEach > c.Len() {
		return parquet.String()
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

// An orderedGroup keeps its columns in their own order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type namedNode struct {
	parquet.Node
	name string
}

func (n namedNode) Name() string { return n.name }

func (n namedNode) Value(row reflect.Value) reflect.Value {
	return row.MapIndex(reflect.ValueOf(n.name))
}

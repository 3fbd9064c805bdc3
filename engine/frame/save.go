package frame

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

// Save writes a table atomically as CSV, TSV, XLSX or JSON, by the path's
// extension. Numbers keep every digit, and text never becomes a formula. JSON
// holds a curve's points; the other formats hold its area.
func Save(ctx context.Context, path string, f *Frame) error {
	if f == nil {
		return errors.New("the table is nil")
	}
	var write func(io.Writer) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		write = func(w io.Writer) error { return f.writeDelimited(ctx, w, ',') }
	case ".tsv":
		write = func(w io.Writer) error { return f.writeDelimited(ctx, w, '\t') }
	case ".xlsx":
		write = func(w io.Writer) error { return f.writeWorkbook(ctx, w) }
	case ".json":
		write = func(w io.Writer) error { return f.writeJSON(ctx, w) }
	case ".parquet": // its library is large, and every package that has a table would link it
		return errors.New("this result cannot be saved as Parquet directly; save its Table(), in Go with table.Save")
	default:
		return fmt.Errorf("cannot save a table as %q; end the name in .csv, .tsv, .xlsx, .parquet or .json", path)
	}
	return atomicfile.Write(path, write)
}

// eachRow visits the rows until it is interrupted.
func (f *Frame) eachRow(ctx context.Context, visit func(row int) error) error {
	for row := range f.Len() {
		if err := cmp.Or(visit(row), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (f *Frame) writeDelimited(ctx context.Context, w io.Writer, separator rune) error {
	// A spreadsheet may split a line at semicolons and tabs as well as commas.
	formula := regexp.MustCompile(`(^|[;\t])([ \n\r\p{Z}"]*[=+\-@＝＋－＠])`)
	inert := func(text string) string {
		if !strings.ContainsAny(text, "=+-@＝＋－＠") {
			return text
		}
		if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
			return text
		}
		return formula.ReplaceAllString(text, "$1'$2")
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	record := convert(f.Names(), inert)
	if err := out.Write(record); err != nil {
		return err
	}
	err := f.eachRow(ctx, func(row int) error {
		for j := range f.columns {
			if record[j] = f.columns[j].Exact(row); f.columns[j].Kind == TextKind {
				record[j] = inert(record[j])
			}
		}
		if len(record) == 1 && record[0] == "" {
			record[0] = "NA" // readers skip a blank line
		}
		return out.Write(record)
	})
	out.Flush()
	return errors.Join(err, out.Error())
}

// plain returns what JSON and XLSX can hold of a value: nil, a finite number, text or a boolean.
func plain(c *Column, row int) any {
	if c.HasText() || c.Kind == BoolKind {
		return c.Value(row)
	}
	return plainNumber(c.Numbers[row])
}

func plainNumber(x float64) any {
	switch {
	case math.IsNaN(x):
		return nil
	case math.IsInf(x, 0):
		return column.Spell(x)
	}
	return x
}

// writeJSON writes an array with one object per row, in the columns' order.
func (f *Frame) writeJSON(ctx context.Context, w io.Writer) error {
	keys := convert(f.Names(), func(name string) []byte {
		quoted, _ := json.Marshal(name) // a string always encodes
		return append(quoted, ':')
	})
	line := []byte("[")
	err := f.eachRow(ctx, func(row int) error {
		line = append(line, "\n{"...)
		for j := range f.columns {
			c := &f.columns[j]
			line = append(line, keys[j]...)
			if c.Kind == NumberKind && !c.HasText() && c.Numbers[row]-c.Numbers[row] == 0 {
				line = append(column.AppendSpelling(line, c.Numbers[row]), ',')
				continue
			}
			value, err := json.Marshal(forJSON(c, row))
			if err != nil {
				return err
			}
			line = append(append(line, value...), ',')
		}
		line[len(line)-1] = '}'
		_, err := w.Write(line)
		line = append(line[:0], ',')
		return err
	})
	if err == nil {
		_, err = io.WriteString(w, strings.TrimPrefix(string(line), ",")+"\n]\n")
	}
	return err
}

func forJSON(c *Column, row int) any {
	if c.Kind != CurveKind || c.Missing(row) {
		return plain(c, row)
	}
	curve := c.Curves[row].Outline()
	return map[string]any{
		"auc": curve.AUC, "se": plainNumber(curve.SE), "low": plainNumber(curve.Low), "high": plainNumber(curve.High),
		"fpf": curve.FPF, "tpf": curve.TPF,
	}
}

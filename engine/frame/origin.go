package frame

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cadxlab/cadxlab/engine/column"
)

// An Origin says where each of a table's rows came from. Rows of two tables are the
// same if they agree in source and number.
type Origin struct {
	Source  string   // such as a file's hash
	Sources []string // each row's source, where there are several; otherwise nil
	Row     []int    // each row's number in its source

	// Lineages are what the datasets behind the table knew of leakage. Package data reads them.
	Lineages []any
}

// Built starts the Source of rows that were put together from bare values.
const Built = "built:"

// An origin is an Origin that may leave its Source, Sources and Row to be worked out when needed.
type origin struct {
	Origin
	built []Column // if there is no Source: the table as it was first made
	runs  []run    // in place of Sources and Row: those of the tables that were concatenated
}

// WithOrigin returns the table with its rows' origin, which the caller must not change afterwards.
//
//cadxlab:hide
func (f *Frame) WithOrigin(o Origin) *Frame {
	placed := *f
	placed.origin = origin{Origin: o}
	return &placed
}

// Origin returns where a table's rows came from. It is read-only.
//
//cadxlab:hide
func (f *Frame) Origin() Origin {
	o := f.origin.Origin
	if f.origin.runs != nil {
		o = f.origin.withoutRuns()
	}
	if o.Source == "" {
		o.Source = sourceOf(f.origin.built)
	}
	if o.Row == nil {
		o.Row = column.Sequence(f.Len())
	}
	return o
}

// sourceOf names a table by its values.
func sourceOf(columns []Column) string {
	digest := xxhash.New()
	var buffer []byte
	for j := range columns {
		buffer = buffer[:0]
		for _, x := range columns[j].Numbers {
			buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(x))
		}
		for row := 0; columns[j].HasText() && row < columns[j].Len(); row++ {
			buffer = append(append(buffer, columns[j].Exact(row)...), 0)
		}
		_, _ = digest.Write(buffer) // it never fails
	}
	return fmt.Sprintf("%s%016x", Built, digest.Sum64())
}

func (o *origin) take(rows []int) origin {
	if o.runs == nil {
		return origin{Origin: o.Take(rows), built: o.built}
	}
	return origin{Origin: o.takeFromRuns(rows)}
}

// SourceOf returns a row's source.
func (o *Origin) SourceOf(row int) string {
	if o.Sources != nil {
		return o.Sources[row]
	}
	return o.Source
}

// Take returns the origin of some of the rows. It takes over the slice.
func (o Origin) Take(rows []int) Origin {
	if o.Row == nil {
		o.Row = rows
	} else {
		o.Row = column.Gather(o.Row, rows)
	}
	o.Sources = column.Gather(o.Sources, rows)
	return o.simplified()
}

// simplified drops the Sources if all are the same.
func (o Origin) simplified() Origin {
	isOther := func(source string) bool { return source != o.Sources[0] }
	if len(o.Sources) > 0 && !slices.ContainsFunc(o.Sources, isOther) {
		o.Source, o.Sources = o.Sources[0], nil
	}
	return o
}

// Groups groups the rows that are copies of one row of a source, as Stack makes them.
func (o Origin) Groups() column.Groups {
	keys := []Column{Ints("row", o.Row)}
	if o.Sources != nil {
		keys = append(keys, Text("source", o.Sources))
	}
	return column.Group(len(o.Row), keys...)
}

// Line returns the number by which a message calls a row: its line in its file, if
// it came from one, and otherwise its position, counting from 1.
func (o Origin) Line(row int) int {
	if strings.HasPrefix(o.SourceOf(row), File) && o.Row != nil {
		return o.Row[row]
	}
	return row + 1
}

// Line is Origin.Line, whether or not there are runs.
func (o *origin) Line(row int) int {
	if o.runs == nil {
		return o.Origin.Line(row)
	}
	if r := o.runOf(row); strings.HasPrefix(r.SourceOf(row-r.start), File) {
		return r.Row[row-r.start]
	}
	return row + 1
}

// File starts the Source of rows that were read from a file.
const File = "file:"

func (f *Frame) place(row int) string { return fmt.Sprint("row ", f.origin.Line(row)) }

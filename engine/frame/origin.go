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

// An origin is an Origin that may leave its Source and Row to be worked out when needed.
type origin struct {
	Origin
	built []Column // if there is no Source: the table as it was first made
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

func (o origin) take(rows []int) origin { return origin{o.Take(rows), o.built} }

// Take returns the origin of some of the rows. It takes over the slice.
func (o Origin) Take(rows []int) Origin {
	if o.Row == nil {
		o.Row = rows
	} else {
		o.Row = column.Gather(o.Row, rows)
	}
	if o.Sources = column.Gather(o.Sources, rows); len(o.Sources) > 0 && allEqual(o.Sources) {
		o.Source, o.Sources = o.Sources[0], nil
	}
	return o
}

func allEqual(sources []string) bool {
	return !slices.ContainsFunc(sources, func(source string) bool { return source != sources[0] })
}

// concatOrigins returns the origin of one table's rows after another's.
func concatOrigins(tables ...*Frame) origin {
	origins := convert(tables, (*Frame).Origin)
	names := convert(origins, func(o Origin) string { return o.Source })
	rows := convert(origins, func(o Origin) []int { return o.Row })
	whole := Origin{Source: names[0], Row: slices.Concat(rows...)}
	several := !allEqual(names) || slices.ContainsFunc(origins, func(o Origin) bool { return o.Sources != nil })
	if several {
		whole.Sources = make([]string, 0, len(whole.Row))
	}
	for _, o := range origins {
		whole.Lineages = append(whole.Lineages, o.Lineages...)
		if o.Sources != nil {
			whole.Sources = append(whole.Sources, o.Sources...)
		} else if several {
			for range o.Row {
				whole.Sources = append(whole.Sources, o.Source)
			}
		}
	}
	if several {
		whole.Source = fmt.Sprintf("several:%016x", xxhash.Sum64String(strings.Join(names, " ")))
	}
	return origin{Origin: whole}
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
	source := o.Source
	if o.Sources != nil {
		source = o.Sources[row]
	}
	if strings.HasPrefix(source, File) && o.Row != nil {
		return o.Row[row]
	}
	return row + 1
}

// File starts the Source of rows that were read from a file.
const File = "file:"

func (f *Frame) place(row int) string { return fmt.Sprint("row ", f.origin.Line(row)) }

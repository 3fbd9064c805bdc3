package frame

import "github.com/cadxlab/cadxlab/engine/column"

// The parts of a table are those of package column.
type (
	Column = column.Column
	Cell   = column.Cell
	Kind   = column.Kind
	Role   = column.Role
)

// The kinds of column.
const (
	NumberKind = column.NumberKind
	TextKind   = column.TextKind
	BoolKind   = column.BoolKind
	CurveKind  = column.CurveKind
)

// The roles of a study's columns. Summaries cover only results by default.
const (
	Result    = column.Result
	Parameter = column.Parameter
	Identity  = column.Identity
)

// Numbers returns a column of numbers.
func Numbers(name string, values []float64) Column { return Column{Name: name, Numbers: values} }

// Ints returns a column of whole numbers.
func Ints(name string, values []int) Column {
	return Numbers(name, convert(values, func(i int) float64 { return float64(i) }))
}

// Text returns a column of text.
func Text(name string, values []string) Column {
	return Column{Name: name, Kind: TextKind, Text: values}
}

// Bools returns a column of booleans.
func Bools(name string, values []bool) Column {
	return Column{Name: name, Kind: BoolKind, Numbers: convert(values, column.Indicator)}
}

// Unused returns name, or if a column has it already, name with underscores added.
func Unused(name string, taken []string) string { return column.Unused(name, taken) }

func convert[T, U any](values []T, to func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = to(value)
	}
	return converted
}

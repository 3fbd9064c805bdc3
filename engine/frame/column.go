package frame

import (
	"cmp"
	"math"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/roc"
)

// A Kind is the type of a column's values.
type Kind int

// The kinds of column.
const (
	NumberKind Kind = iota
	TextKind
	BoolKind
	CurveKind
)

func (k Kind) String() string { return [...]string{"numbers", "text", "booleans", "ROC curves"}[k] }

// A Column is a name and one value a row. A missing value is NaN, "" or nil.
type Column struct {
	Name    string
	Kind    Kind
	Numbers []float64 // numbers; 0 or 1 for booleans; the areas of curves; nil, or the numbers among text
	Text    []string
	Curves  []*roc.Curve
	Role    Role
}

// A Role says what a column is for. Summaries cover only results by default.
type Role int

// The roles of a column.
const (
	Result    Role = iota
	Parameter      // a setting that was varied
	Identity       // what tells repeats apart, such as a seed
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
	return Column{Name: name, Kind: BoolKind, Numbers: convert(values, indicator)}
}

// Curves returns a column of ROC curves.
func Curves(name string, values []*roc.Curve) Column {
	return Column{Name: name, Kind: CurveKind, Curves: values, Numbers: convert(values, area)}
}

// Len returns the number of rows.
func (c *Column) Len() int { return max(len(c.Numbers), len(c.Text)) }

// Missing reports whether a row has no value.
func (c *Column) Missing(row int) bool {
	if c.Kind == TextKind {
		return c.Text[row] == ""
	}
	return math.IsNaN(c.Numbers[row])
}

// Value returns a row's float64, string, bool or curve. A missing boolean or curve is nil.
func (c *Column) Value(row int) any {
	switch {
	case c.Kind == NumberKind:
		return c.Numbers[row]
	case c.Kind == TextKind:
		return c.Text[row]
	case c.Missing(row):
		return nil
	case c.Kind == BoolKind:
		return c.Numbers[row] != 0
	}
	return c.Curves[row]
}

// Exact spells a row's value with every digit, and a missing one as "".
func (c *Column) Exact(row int) string {
	switch {
	case c.Missing(row):
		return ""
	case c.Kind == TextKind:
		return c.Text[row]
	case c.Kind == BoolKind:
		return strconv.FormatBool(c.Numbers[row] != 0)
	}
	return exact(c.Numbers[row])
}

// Level spells a row's value as a setting: a fraction to six digits, which hides rounding.
func (c *Column) Level(row int) string {
	if c.Kind != NumberKind || c.Missing(row) || math.Abs(c.Numbers[row]) >= 1e5 {
		return c.Exact(row)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(c.Numbers[row], 'g', 6, 64), 64)
	return exact(rounded)
}

// exact returns the shortest spelling that reads back as x.
func exact(x float64) string {
	var buffer [32]byte
	return string(appendExact(buffer[:0], x))
}

func appendExact(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size < largestExact && x == math.Trunc(x):
		return strconv.AppendInt(b, int64(x), 10)
	case x > math.MaxFloat64:
		return append(b, "Inf"...)
	case size < 1e-5 || size >= 1e16:
		return strconv.AppendFloat(b, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'f', -1, 64)
}

// compare orders two rows, with missing values last.
func (c *Column) compare(i, j int) int {
	if a, b := c.Missing(i), c.Missing(j); a || b {
		return cmp.Compare(indicator(a), indicator(b))
	}
	if c.Kind == TextKind {
		return cmp.Compare(c.Text[i], c.Text[j])
	}
	return cmp.Compare(c.Numbers[i], c.Numbers[j])
}

func (c *Column) take(rows []int) Column {
	taken := *c
	taken.Numbers, taken.Text, taken.Curves = at(c.Numbers, rows), at(c.Text, rows), at(c.Curves, rows)
	return taken
}

func at[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	return convert(rows, func(row int) T { return values[row] })
}

func convert[T, U any](values []T, to func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = to(value)
	}
	return converted
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func area(c *roc.Curve) float64 {
	if c == nil {
		return math.NaN()
	}
	return c.AUC
}

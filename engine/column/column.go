// Package column holds the columns that every table is made of, and what is done
// to one column at a time: finding it by name, grouping its rows, choosing rows by
// value and putting its values in order.
//
// A column has numbers, text or both:
//
//	Kind        Numbers                     text
//	NumberKind  the values                  nil, or their spelling if that matters, as in 007
//	TextKind    nil, or the cells' numbers  the values
//	BoolKind    0 or 1                      nil, or "false" and "true"
//	CurveKind   the curves' areas           nil
//
// Text is held in one of two ways. A column that is written by hand has one string per row in
// Text. One that was read from a file, stacked or concatenated is dictionary-coded, in [Coded].
// [Column.HasText], [Column.Exact] and [Texts] read both.
//
// A missing value is NaN, "" or a nil curve. Tables share their columns' slices,
// so nothing changes a column once it is in a table.
package column

import (
	"math"
	"slices"
	"strconv"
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

// A Role says what a column is for. It stays with the column from table to table.
type Role int

// The roles of a column.
const (
	Result    Role = iota // a value that was measured or computed
	Parameter             // a setting that was varied
	Identity              // what tells repeats apart, such as a seed
	Key                   // what two tables were joined on
	Truth                 // a dataset's classes, which Order lists
	Case                  // a dataset's patients
	Kept                  // readable in a dataset, but no feature
	Feature               // a dataset's feature
	Category              // what a dataset's indicators were made from
)

// A Column is a name and one value per row.
type Column struct {
	Name    string
	Kind    Kind
	Numbers []float64
	Text    []string // nil if the text is Coded; read either with Exact or Texts
	Coded   *Coded
	Curves  []Curve
	Role    Role

	Order  []string // the values from lowest to highest, if they have a stated order
	BIRADS bool     // the values are BI-RADS assessment categories, of which 0 has no rank
	From   []string // the columns that this one was computed from
	Impute bool     // a dataset was told to impute its missing values

	Unnamed bool // its file's header gave it no name
	Leading bool // it stood where IDs often do: first in its file, or in a file without a header
}

// A Curve is a ROC curve, as much of it as a table needs. Package roc, which
// builds on tables, has the only kind.
type Curve interface {
	Outline() Outline
}

// An Outline is a curve's area, with its standard error and interval, and its points.
type Outline struct {
	AUC, SE, Low, High float64
	FPF, TPF           []float64
}

// Len returns the number of rows.
func (c *Column) Len() int {
	if c.Coded != nil {
		return len(c.Coded.codes)
	}
	return max(len(c.Numbers), len(c.Text))
}

// HasText reports whether the column holds text, either as its values or as the spelling of its numbers.
func (c *Column) HasText() bool { return c.Text != nil || c.Coded != nil }

// SetText replaces the column's text. Nil leaves it with none.
func (c *Column) SetText(text *Coded) { c.Text, c.Coded = nil, text }

// IsText reports whether the values are text, as they are in any column without Numbers.
func (c *Column) IsText() bool { return c.Kind == TextKind || c.Numbers == nil && c.HasText() }

// Missing reports whether a row has no value.
func (c *Column) Missing(row int) bool {
	switch {
	case c.Coded != nil:
		return c.Coded.codes[row] < 0
	case c.Text != nil:
		return c.Text[row] == ""
	}
	return math.IsNaN(c.Numbers[row])
}

// Value returns a row's float64, string, bool or curve. A number whose spelling
// matters is a string, and a missing boolean or curve is nil.
func (c *Column) Value(row int) any {
	switch {
	case c.HasText() && c.Kind != BoolKind:
		return c.Exact(row)
	case c.Kind == NumberKind:
		return c.Numbers[row]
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
	case c.Coded != nil:
		return c.Coded.at(row)
	case c.Text != nil:
		return c.Text[row]
	case c.Missing(row):
		return ""
	case c.Kind == BoolKind:
		return strconv.FormatBool(c.Numbers[row] != 0)
	}
	return Spell(c.Numbers[row])
}

// Level spells a row's value as a setting: a fraction to six digits, which hides rounding.
func (c *Column) Level(row int) string {
	if c.Kind != NumberKind || c.HasText() || c.Missing(row) || math.Abs(c.Numbers[row]) >= 1e5 {
		return c.Exact(row)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(c.Numbers[row], 'g', 6, 64), 64)
	return Spell(rounded)
}

// Texts returns every row's Exact. The slice may be the column's own.
func Texts(c *Column) []string {
	if c.Text != nil {
		return c.Text
	}
	return codedOf(c).texts()
}

// AnyText reports whether a function is true for the text of any row that has some.
func AnyText(c *Column, is func(string) bool) bool {
	if c.Coded == nil {
		return slices.ContainsFunc(c.Text, func(text string) bool { return text != "" && is(text) })
	}
	isTested := make([]bool, c.Coded.values.Len())
	for _, code := range c.Coded.codes {
		if code < 0 || isTested[code] {
			continue
		}
		if is(c.Coded.values.at(int(code))) {
			return true
		}
		isTested[code] = true
	}
	return false
}

// LargestExact is the size up to which a float64 holds every whole number.
const LargestExact = 1 << 53

// Spell returns the shortest spelling that reads back as x.
func Spell(x float64) string {
	var buffer [32]byte
	return string(AppendSpelling(buffer[:0], x))
}

// AppendSpelling appends Spell(x) to b.
func AppendSpelling(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size < LargestExact && x == math.Trunc(x):
		return strconv.AppendInt(b, int64(x), 10)
	case x > math.MaxFloat64:
		return append(b, "Inf"...)
	case size < 1e-5 || size >= 1e16:
		return strconv.AppendFloat(b, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'f', -1, 64)
}

// A Cell is one value of any kind. Number is set as in a Column.
type Cell struct {
	Kind   Kind
	Number float64
	Text   string
	Curve  Curve
}

// String spells the value with every digit.
func (c Cell) String() string {
	switch c.Kind {
	case TextKind:
		return c.Text
	case BoolKind:
		return strconv.FormatBool(c.Number != 0)
	default:
		return Spell(c.Number)
	}
}

package column

import (
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// Concat returns the rows of one column after another's, under the first one's
// name. Unlike kinds become text; a column with no value at all fits any kind.
func Concat(parts ...Column) (Column, error) {
	filled := slices.DeleteFunc(slices.Clone(parts), func(c Column) bool { return isEmpty(&c) })
	if len(filled) == 0 {
		filled = parts[:1]
	}
	whole := parts[0]
	whole.Kind = kindOf(&filled[0])
	hasText, hasNumbers := false, false
	for j := range filled {
		c := &filled[j]
		if kind := kindOf(c); kind != whole.Kind {
			if kind == CurveKind || whole.Kind == CurveKind {
				return Column{}, fmt.Errorf("column %q would mix %v with %v", whole.Name, whole.Kind, kind)
			}
			whole.Kind = TextKind
		}
		hasText = hasText || c.HasText() || whole.Kind == TextKind
		hasNumbers = hasNumbers || c.Numbers != nil
		whole.inherit(c)
	}

	var numbers [][]float64
	var texts []*Coded
	var curves [][]Curve
	for j := range parts {
		c := &parts[j]
		if hasNumbers && (c.Numbers == nil || c.Kind == BoolKind && whole.Kind != BoolKind) {
			numbers = append(numbers, Absent(c.Len()))
		} else if hasNumbers {
			numbers = append(numbers, c.Numbers)
		}
		if hasText {
			texts = append(texts, codedOf(c))
		}
		if whole.Kind == CurveKind {
			curves = append(curves, c.Curves, make([]Curve, c.Len()-len(c.Curves)))
		}
	}
	whole.Numbers = joined(numbers)
	whole.Curves = joined(curves)
	whole.SetText(nil)
	if hasText {
		whole.SetText(concatCoded(texts))
	}
	return whole, nil
}

// inherit adds what a part says of its values to the whole column.
func (c *Column) inherit(part *Column) {
	c.BIRADS = c.BIRADS || part.BIRADS
	if c.Role == Result {
		c.Role = part.Role
	}
	if len(part.Order) > len(c.Order) {
		c.Order = part.Order
	}
	for _, name := range part.From {
		if !slices.Contains(c.From, name) {
			c.From = append(slices.Clip(c.From), name)
		}
	}
}

// joined is slices.Concat, but nil only if there are no parts.
func joined[T any](parts [][]T) []T {
	whole := slices.Concat(parts...)
	if whole == nil && parts != nil {
		return []T{}
	}
	return whole
}

// Repeat returns all of a column's rows several times over.
func Repeat(c Column, copies int) Column {
	c.Numbers = Tile(c.Numbers, copies)
	c.Curves = Tile(c.Curves, copies)
	if c.HasText() {
		text := codedOf(&c)
		c.SetText(text.withCodes(Tile(text.codes, copies)))
	}
	return c
}

// Tile returns a slice several times over, and nil for nil.
func Tile[T any](values []T, copies int) []T {
	if values == nil {
		return nil
	}
	return slices.Repeat(values, copies)
}

func kindOf(c *Column) Kind {
	if c.IsText() {
		return TextKind
	}
	return c.Kind
}

func isEmpty(c *Column) bool {
	for row := range c.Len() {
		if !c.Missing(row) {
			return false
		}
	}
	return true
}

// Blank returns the column with the marked rows missing. Text of which only numbers are left becomes numbers.
func Blank(c Column, marked []bool) Column {
	rows := make([]int, len(marked))
	for row := range rows {
		rows[row] = row
		if marked[row] {
			rows[row] = -1
		}
	}
	return Retype(Take(c, rows))
}

// Retype returns text as numbers if every cell is one, as after a table's rows with words were left out.
func Retype(c Column) Column {
	if c.Kind != TextKind || c.Numbers == nil || c.Order != nil {
		return c
	}
	for row := 0; row < len(c.Numbers); row++ {
		skipped := scan.FirstNonFinite(c.Numbers[row:])
		if skipped < 0 {
			break
		}
		row += skipped
		if math.IsNaN(c.Numbers[row]) && !c.Missing(row) {
			return c
		}
	}
	c.Kind = NumberKind
	if !AnyText(&c, NeedsSpelling) {
		c.SetText(nil)
	}
	return c
}

// NeedsSpelling reports whether a number would lose something as a float64: zeros
// in front, as in 007, or the last digits of a long ID.
func NeedsSpelling(number string) bool {
	const exactDigits = 15
	isPadded := len(number) > 1 && number[0] == '0'
	if !isPadded && len(number) <= exactDigits {
		return false
	}
	for i := range len(number) {
		if number[i]-'0' > 9 {
			return false
		}
	}
	return true
}

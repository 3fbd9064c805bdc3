package table

import (
	"math"
	"slices"
	"strings"
)

// renumber reads a column again whose words may be numbers as a spreadsheet shows
// them: all percentages, or with groups of thousands that leave one way to read the column.
func (s *Sheet) renumber(j int) {
	c := &s.columns[j]
	word := s.cellAt(c.firstWord(), j)
	var values []float64
	var forms form
	switch {
	case strings.HasSuffix(word, "%"):
		if values, forms = s.reread(j, s.layout.notation().percentage); values != nil {
			s.note("Column %q holds percentages, which were read as fractions.", c.name)
		}
	case s.layout.Decimal == "" && isNumber(word):
		values, forms = s.reread(j, notation{point: true}.parse)
		other, otherForms := s.reread(j, notation{comma: true}.parse)
		// A workbook's own points are decimal.
		commasMayBeDecimal := s.marks&surePoint == 0 && s.delimiter != ',' && s.sheetName == ""
		switch {
		case values == nil && commasMayBeDecimal:
			values, forms = other, otherForms
		case other == nil && s.marks&sureComma != 0, other != nil && slices.Compare(values, other) != 0:
			return
		}
	}
	if values != nil {
		c.values, c.words = values, 0
		c.forms = forms&^(unsurePoint|unsureComma) | decorated
	}
}

// reread returns nil unless parse takes every cell of a column that is not missing.
func (s *Sheet) reread(j int, parse func(string) (float64, form)) (values []float64, forms form) {
	for row := range s.rows {
		value := math.NaN()
		if cell := s.cellAt(row, j); cell != "" {
			var f form
			if value, f = parse(cell); f == 0 {
				return nil, 0
			}
			forms |= f
		}
		values = append(values, value)
	}
	return values, forms
}

// percentage reads "12.5%" as 0.125, rounding once.
func (n notation) percentage(cell string) (float64, form) {
	number, found := strings.CutSuffix(cell, "%")
	if !found {
		return 0, 0
	}
	return n.parse(strings.TrimSpace(number) + "e-2")
}

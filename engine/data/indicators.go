package data

import (
	"math"
	"strings"
)

// Indicator makes a feature named "column=value" from a kept text column, or
// returns nil if there is none such. A table that lacks a value has no indicator
// for it, but a classifier from another table may need one.
func Indicator(d *Dataset, name string) []float64 {
	for _, c := range d.parts.Kept {
		prefix := c.Name + "="
		if c.Text == nil || len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
			continue
		}
		values := make([]float64, len(c.Text))
		for i, text := range c.Text {
			switch {
			case text == "" && !d.parts.Impute:
				return nil
			case text == "":
				values[i] = math.NaN()
			case strings.EqualFold(text, name[len(prefix):]):
				values[i] = 1
			}
		}
		return values
	}
	return nil
}

package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

// A Category is a text column behind features named "column=value".
type Category struct {
	Column string   `json:"column"`
	Values []string `json:"values"` // that the training rows have
}

// learnCategories lists the values of each kept column that has an indicator among d's features.
func learnCategories(d *Dataset) []Category {
	indicators := slices.DeleteFunc(d.Names(), func(name string) bool { return !strings.Contains(name, "=") })
	var categories []Category
	for _, c := range d.parts.Kept {
		if c.Text == nil || !slices.ContainsFunc(indicators, Category{Column: c.Name}.owns) {
			continue
		}
		values, seen := []string{}, map[string]bool{"": true}
		for _, text := range c.Text {
			if !seen[text] {
				values, seen[text] = append(values, text), true
			}
		}
		slices.Sort(values)
		categories = append(categories, Category{c.Name, values})
	}
	return categories
}

func (c Category) owns(feature string) bool { return strings.HasPrefix(feature, c.Column+"=") }

// unseen returns the rows whose value training never had, and the first such value.
func (c Category) unseen(d *Dataset) (rows []int, first string) {
	text, err := d.labels(c.Column)
	if err != nil { // the table came with its indicators ready-made
		return nil, ""
	}
	folded, known := map[string]bool{}, map[string]bool{"": true}
	for _, value := range c.Values {
		folded[spelling.Fold(value)] = true
	}
	for i, value := range text {
		if _, met := known[value]; !met {
			known[value] = folded[spelling.Fold(value)]
		}
		if !known[value] {
			rows = append(rows, i)
		}
	}
	if rows != nil {
		first = text[rows[0]]
	}
	return rows, first
}

// checkCategories refuses a value that training never saw, which would read as the
// one without an indicator. In the training table itself, a fold or split may lack
// a value by chance or by design; such rows read as the training rows' mean.
func (in Inputs) checkCategories(d *Dataset, features [][]float64) error {
	for _, c := range in.Categories {
		rows, first := c.unseen(d)
		if rows == nil {
			continue
		}
		if d.parts.Source != in.Table {
			return fmt.Errorf("column %q has the value %q (row %d), which the classifier never saw in training; it knows %s. Correct the value, or leave its rows out with Except(%[1]q, %[2]q)",
				c.Column, first, d.parts.Row[rows[0]], c.known())
		}
		for j, name := range in.Names {
			if c.owns(name) {
				features[j] = slices.Clone(features[j])
				for _, i := range rows {
					features[j][i] = math.NaN()
				}
			}
		}
	}
	return nil
}

func (c Category) known() string {
	const shown = 8
	if len(c.Values) > shown {
		return fmt.Sprintf("%q and %d more", c.Values[:shown], len(c.Values)-shown)
	}
	return fmt.Sprintf("%q", c.Values)
}

// indicator makes a feature named "column=value" from its column, or returns nil
// if there is none such. A table that lacks a value has no indicator for it, but a
// classifier from another table may need one.
func (d *Dataset) indicator(name string) ([]float64, error) {
	for end := range len(name) {
		if name[end] != '=' {
			continue
		}
		if text, err := d.labels(name[:end]); err == nil {
			return d.marking(name[:end], text, spelling.Fold(name[end+1:]))
		}
	}
	return nil, nil
}

func (d *Dataset) marking(column string, text []string, folded string) ([]float64, error) {
	values, reads := make([]float64, len(text)), map[string]float64{"": math.NaN()}
	for i, value := range text {
		if value == "" && !d.parts.Impute {
			return nil, fmt.Errorf(`row %d has no value in column %q; load the table with Missing: "impute", or leave such rows out with Except(%[2]q, "")`, d.parts.Row[i], column)
		}
		if _, met := reads[value]; !met {
			if reads[value] = 0; spelling.Fold(value) == folded {
				reads[value] = 1
			}
		}
		values[i] = reads[value]
	}
	return values, nil
}

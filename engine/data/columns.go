package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Column returns the numbers in a feature or a kept column. Ordered text gives its Ranks.
func (d *Dataset) Column(name string) ([]float64, error) {
	c, err := d.column(name)
	switch {
	case err != nil:
		return nil, err
	case !c.IsText():
		return slices.Clone(c.Numbers), nil
	case column.IsOrdered(&c):
		return column.Ranks(&c), nil
	}
	return nil, fmt.Errorf("column %q holds text; read it with Text or, to use it as a score, give its values from "+
		"lowest to highest when loading, as in Order: map[string][]string{%[1]q: {%s}}", c.Name, firstLevels(&c))
}

func firstLevels(c *Column) string { return suggest.Listed(column.SortedLevels(c).Names) }

// Ranks returns a column as ratings. A value of a column with an Order is its position there,
// from 1. BI-RADS 4a, 4b and 4c are 4.1, 4.2 and 4.3, with an undivided 4 among them as 4.2, and
// category 0, which means incomplete, is refused. Other numbers are themselves, and a missing value is NaN.
func (d *Dataset) Ranks(name string) ([]float64, error) {
	c, err := d.column(name)
	if err != nil || !column.IsOrdered(&c) || c.Role == column.Truth {
		return d.Column(name)
	}
	if rows := incomplete(&c); rows > 0 {
		labels := column.SortedLevels(&c).Names
		count := suggest.Counted(rows, "row")
		return nil, fmt.Errorf("column %q holds BI-RADS 0 in %s, which means incomplete and has no rank; "+
			"leave those rows out with Except(%[1]q, %[3]q), or give it a place when loading, "+
			"as in Order: map[string][]string{%[1]q: %[4]s}", c.Name, count, labels[0], asRecall(labels))
	}
	ranks := column.Ranks(&c)
	for row, rank := range ranks {
		if math.IsNaN(rank) && !c.Missing(row) {
			return nil, fmt.Errorf("column %q holds %q, which has no place in its order; "+
				"leave it out with Except(%[1]q, %[2]q)",
				c.Name, c.Exact(row))
		}
	}
	return ranks, nil
}

// incomplete counts the rows of BI-RADS category 0, unless an Order gives it a rank.
func incomplete(c *Column) (rows int) {
	if !c.BIRADS || c.Order != nil {
		return 0
	}
	for _, rank := range column.Ranks(c) {
		if rank == 0 {
			rows++
		}
	}
	return rows
}

// asRecall spells sorted BI-RADS labels with category 0 where screening studies put it, between 3 and 4.
func asRecall(labels []string) string {
	order := slices.Clone(labels[1:])
	at := slices.IndexFunc(order, func(label string) bool { return column.BIRADSCategory(label) >= 4 })
	if at < 0 {
		at = len(order)
	}
	return fmt.Sprintf("%#v", slices.Insert(order, at, labels[0]))[len("[]string"):]
}

// Text returns a feature or a kept column as text. A missing value is "".
func (d *Dataset) Text(name string) ([]string, error) {
	text, err := d.labels(name)
	return slices.Clone(text), err
}

// labels is Text without the copy.
func (d *Dataset) labels(name string) ([]string, error) {
	c, err := d.column(name)
	if err != nil {
		return nil, err
	}
	return column.Texts(&c), nil
}

// Select returns the same rows with only the named features, in that order. The name of
// a text column stands for all its indicators, and a pattern such as "original_*" for all that fit.
func (d *Dataset) Select(names ...string) (*Dataset, error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one feature")
	}
	var features []int
	chosen := make([]bool, len(d.names))
	for _, name := range names {
		named, err := d.featuresNamed(name)
		if err != nil {
			return nil, err
		}
		for _, j := range named {
			if !chosen[j] {
				features, chosen[j] = append(features, j), true
			} else if !column.IsPattern(name, d.names) {
				return nil, fmt.Errorf("feature %q is named twice", d.names[j])
			}
		}
	}
	return d.WithFeatures(features).NarrowedFrom(d, names), nil
}

// featuresNamed returns the positions of a feature, of those that fit a pattern, or of a text column's indicators.
func (d *Dataset) featuresNamed(name string) ([]int, error) {
	found, unknown := column.Match("feature", name, d.names)
	if unknown == nil {
		return found, nil
	}
	c, err := d.column(name)
	if err != nil {
		return nil, unknown
	}
	var indicators []int
	for j, feature := range d.names {
		if (Category{Column: c.Name}).owns(feature) {
			indicators = append(indicators, j)
		}
	}
	if indicators == nil {
		return nil, fmt.Errorf("column %q is readable but not a feature; "+
			"to use it, load the table with it in Features and not in Keep", c.Name)
	}
	return indicators, nil
}

// WithFeatures is Select by position. It copies no values.
//
//cadxlab:hide
func (d *Dataset) WithFeatures(features []int) *Dataset {
	return d.withColumns(gather(d.names, features), gather(d.features, features), d.kept())
}

// Find returns a label's position: an exact match, or else the only other spelling
// of it, as in another letter case. The error calls the label a kind.
func Find(kind, label string, known []string) (int, error) { return column.Find(kind, label, known) }

// FindName is Find for a column's name, which also matches whatever stands between its words.
func FindName(kind, name string, known []string) (int, error) {
	return column.FindName(kind, name, known)
}

func (d *Dataset) column(name string) (Column, error) {
	c, err := d.table.Find(name)
	if err != nil {
		return Column{}, err
	}
	return *c, nil
}

// gather returns the values at the given positions, and nil for nil.
func gather[T any](values []T, positions []int) []T { return column.Gather(values, positions) }

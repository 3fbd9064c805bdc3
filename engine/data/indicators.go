package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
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
	for _, c := range d.kept() {
		if slices.ContainsFunc(indicators, Category{Column: c.Name}.owns) {
			values := column.LevelsOf(&c).Names
			slices.Sort(values)
			categories = append(categories, Category{c.Name, values})
		}
	}
	return categories
}

func (c Category) owns(feature string) bool { return strings.HasPrefix(feature, c.Column+"=") }

// unseen returns the rows whose value training never had, and those values.
func (c Category) unseen(d *Dataset) (rows []int, values []string) {
	own, err := d.column(c.Column)
	if err != nil { // the table came with its indicators ready-made
		return nil, nil
	}
	known := map[string]bool{}
	for _, value := range c.Values {
		known[column.LabelKey(value)] = true
	}
	levels := column.LevelsOf(&own)
	isNew := make([]bool, len(levels.Names))
	for level, value := range levels.Names {
		if isNew[level] = !known[column.LabelKey(value)]; isNew[level] {
			values = append(values, value)
		}
	}
	for row, level := range levels.Of {
		if level >= 0 && isNew[level] {
			rows = append(rows, row)
		}
	}
	return rows, values
}

// blankUnseen makes the indicators missing in each row whose value training never saw. Left
// at 0, they would read as the one value that has no indicator; missing, as the training mean.
func (in Inputs) blankUnseen(d *Dataset, features [][]float64) {
	for _, c := range in.Categories {
		rows, _ := c.unseen(d)
		for j, name := range in.Names {
			if rows != nil && c.owns(name) {
				features[j] = slices.Clone(features[j])
				for _, i := range rows {
					features[j][i] = math.NaN()
				}
			}
		}
	}
}

// Notes counts the rows of d with a value that training never saw. Match gives them missing values.
func (in Inputs) Notes(d *Dataset) (notes []string) {
	const ending = "which the classifier never saw in training and reads as it does a missing value."
	for _, c := range in.Categories {
		if rows, values := c.unseen(d); rows != nil {
			notes = append(notes, fmt.Sprintf("In %s, column %q holds %s, %s",
				suggest.Counted(len(rows), "row"), c.Column, suggest.Listed(values), ending))
		}
	}
	for _, c := range d.kept() {
		if c.BIRADS && column.Named(c.Name, in.Names) != nil {
			if rows := incomplete(&c); rows > 0 {
				notes = append(notes, fmt.Sprintf("In %s, column %q holds BI-RADS 0, which has no rank and is read "+
					"as a missing value.", suggest.Counted(rows, "row"), c.Name))
			}
		}
	}
	return notes
}

// derived makes a trained feature that d does not list, or returns nil if it cannot. A table that
// lacks a value has no indicator for it, and a few rows may look like IDs where many did not.
func (d *Dataset) derived(name string) ([]float64, error) {
	if kept := column.Named(name, column.Names(d.kept())); len(kept) == 1 {
		return d.keptAsFeature(d.kept()[kept[0]])
	}
	for end := range len(name) {
		if name[end] != '=' {
			continue
		}
		if c, err := d.column(name[:end]); err == nil {
			return d.indicator(&c, name[end+1:])
		}
	}
	return nil, nil
}

func (d *Dataset) keptAsFeature(c Column) ([]float64, error) {
	if c.Role == column.Truth || c.Role == column.Case || c.IsText() && !c.BIRADS {
		return nil, nil
	}
	if err := d.checkFilled(&c); err != nil || !c.BIRADS {
		return c.Numbers, err
	}
	c.Order = nil
	categories := column.Ranks(&c)
	for row, category := range categories {
		if categories[row] = math.Floor(category); category == 0 {
			categories[row] = math.NaN()
		}
	}
	return categories, nil
}

func (d *Dataset) checkFilled(c *Column) error {
	for row := 0; !d.impute && row < c.Len(); row++ {
		if c.Missing(row) {
			return fmt.Errorf(`row %d has no value in column %q; load the table with Missing: "impute", `+
				`or leave such rows out with Except(%[2]q, "")`, d.table.Origin().Row[row], c.Name)
		}
	}
	return nil
}

// indicator is 1 in the rows that hold a value, and 0 in those that hold another.
func (d *Dataset) indicator(c *Column, value string) ([]float64, error) {
	levels, key := column.LevelsOf(c), column.LabelKey(value)
	holdsValue := make([]float64, len(levels.Names))
	for level, name := range levels.Names {
		holdsValue[level] = column.Indicator(column.LabelKey(name) == key)
	}
	return levels.Spread(holdsValue), d.checkFilled(c)
}

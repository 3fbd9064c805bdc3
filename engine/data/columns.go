package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Column returns the numbers in a feature or a kept column.
func (d *Dataset) Column(name string) ([]float64, error) {
	c, err := d.column(name)
	if err == nil && c.Numbers == nil {
		err = fmt.Errorf("column %q holds text; read it with Text", c.Name)
	}
	return slices.Clone(c.Numbers), err
}

// Text returns a feature or a kept column as text. A missing value is "".
func (d *Dataset) Text(name string) ([]string, error) {
	text, err := d.labels(name)
	return slices.Clone(text), err
}

// labels is Text without the copy.
func (d *Dataset) labels(name string) ([]string, error) {
	c, err := d.column(name)
	if err != nil || c.Text != nil {
		return c.Text, err
	}
	numbers, levels := c.levels()
	return gather(levels, numbers), nil
}

// levels returns a column's distinct values as text, and each row's position among them.
func (c Column) levels() (numbers []int, levels []string) {
	if c.Text != nil {
		return number(c.Text)
	}
	keys := make([]uint64, len(c.Numbers))
	for i, x := range c.Numbers {
		if math.IsNaN(x) {
			x = math.NaN() // there are many
		}
		keys[i] = math.Float64bits(x + 0) // and -0 is 0
	}
	numbers, distinct := number(keys)
	levels = make([]string, len(distinct))
	for k, key := range distinct {
		if x := math.Float64frombits(key); !math.IsNaN(x) {
			levels[k] = strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return numbers, levels
}

// Select returns the same rows with only the named features, in that order.
// The name of a text column stands for all its indicators.
func (d *Dataset) Select(names ...string) (*Dataset, error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one feature")
	}
	var features []int
	for _, name := range names {
		named, err := d.featuresNamed(name)
		if err != nil {
			return nil, err
		}
		for _, j := range named {
			if slices.Contains(features, j) {
				return nil, fmt.Errorf("feature %q is named twice", d.parts.Names[j])
			}
			features = append(features, j)
		}
	}
	return NarrowedBy(d, WithFeatures(d, features), names), nil
}

// featuresNamed returns the position of a feature, or of a text column's indicators.
func (d *Dataset) featuresNamed(name string) ([]int, error) {
	j, unknown := FindName("feature", name, d.parts.Names)
	if unknown == nil {
		return []int{j}, nil
	}
	c, err := d.column(name)
	if err != nil {
		return nil, unknown
	}
	var indicators []int
	for j, feature := range d.parts.Names {
		if (Category{Column: c.Name}).owns(feature) {
			indicators = append(indicators, j)
		}
	}
	if indicators == nil {
		return nil, fmt.Errorf("column %q is readable but not a feature; to use it, load the table with it in Features and not in Keep", c.Name)
	}
	return indicators, nil
}

// WithFeatures is Select by position. It copies no values.
func WithFeatures(d *Dataset, features []int) *Dataset {
	p := d.parts
	p.Names, p.Features = gather(p.Names, features), gather(p.Features, features)
	return &Dataset{p}
}

// Where returns the rows whose column holds one of the values.
func (d *Dataset) Where(column string, values ...string) (*Dataset, error) {
	return d.filter(column, values, true)
}

// Except returns the rows whose column holds none of the values.
func (d *Dataset) Except(column string, values ...string) (*Dataset, error) {
	return d.filter(column, values, false)
}

func (d *Dataset) filter(column string, values []string, keep bool) (*Dataset, error) {
	c, err := d.column(column)
	if err != nil {
		return nil, err
	}
	numbers, levels := c.levels()
	named := make([]bool, len(levels))
	for _, value := range values {
		level, err := Find("value of "+column, value, levels)
		if err != nil {
			return nil, err
		}
		named[level] = true
	}
	rows := numbers[:0]
	for i, level := range numbers {
		if named[level] == keep {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row is left after choosing by %s", column)
	}
	return Subset(d, rows), nil
}

// Subset returns the given rows, which keep their identity.
func Subset(d *Dataset, rows []int) *Dataset {
	p := d.parts
	p.Truth, p.Case, p.Row = gather(p.Truth, rows), gather(p.Case, rows), gather(p.Row, rows)
	p.Sources = gather(p.Sources, rows)
	p.Features, p.Kept = slices.Clone(p.Features), slices.Clone(p.Kept)
	for j, feature := range p.Features {
		p.Features[j] = gather(feature, rows)
	}
	for j, c := range p.Kept {
		p.Kept[j] = Column{c.Name, gather(c.Numbers, rows), gather(c.Text, rows)}
	}
	return &Dataset{p}
}

// Find returns a label's position: an exact match, or else the only other spelling
// of it, as in another letter case. The error calls the label a kind.
func Find(kind, label string, known []string) (int, error) {
	return find(kind, label, known, spelling.Fold)
}

// FindName is Find for a column's name, which also matches whatever stands between its words.
func FindName(kind, name string, known []string) (int, error) {
	return find(kind, name, known, spelling.Fold, spelling.FoldName)
}

func find(kind, name string, known []string, folds ...func(string) string) (int, error) {
	if i := slices.Index(known, name); i >= 0 {
		return i, nil
	}
	for _, fold := range folds {
		key := fold(name)
		alike := func(k string) bool { return fold(k) == key }
		if i := slices.IndexFunc(known, alike); i >= 0 && !slices.ContainsFunc(known[i+1:], alike) {
			return i, nil
		}
	}
	return 0, suggest.Unknown(kind, name, known)
}

func (d *Dataset) column(name string) (Column, error) {
	columns := d.parts.columns()
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	j, err := FindName("column", name, names)
	if err != nil {
		return Column{}, err
	}
	return columns[j], nil
}

// columns lists the features, then the kept columns.
func (p *Parts) columns() []Column {
	columns := make([]Column, 0, len(p.Names)+len(p.Kept))
	for j, name := range p.Names {
		columns = append(columns, Column{Name: name, Numbers: p.Features[j]})
	}
	return append(columns, p.Kept...)
}

// gather returns the values at the given positions, and nil for nil.
func gather[T any](values []T, positions []int) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(positions))
	for i, position := range positions {
		gathered[i] = values[position]
	}
	return gathered
}

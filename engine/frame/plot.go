package frame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Lines describes a plot of means against a column.
//
//cadxlab:type Lines
type Lines struct {
	X, Y   Axis
	Series []Series
	Note   string // what the points pool, if they pool unlike settings
}

// An Axis names a column. If that holds text or booleans, Levels names the positions 0, 1 and so on.
type Axis struct {
	Name   string
	Levels []string
}

// A Series is one line. SE is NaN where a point has one row.
type Series struct {
	Name        string
	X, Mean, SE []float64
}

// A HeatMap describes a grid of means. Mean[i][j] belongs to Y.Levels[i] and
// X.Levels[j], and is NaN where there is no row.
//
//cadxlab:type HeatMap
type HeatMap struct {
	X, Y  Axis
	Value string
	Mean  [][]float64
	Note  string // as in Lines
}

// Plot draws the mean of y against x, with bars of two standard errors, and a
// line for each value of the further columns.
//
//	tabulate(Row{"n": 160, "mse": 0.07}, Row{"n": 160, "mse": 0.09}, Row{"n": 1000, "mse": 0.01}).Plot("n", "mse")
func (f *Frame) Plot(x, y string, by ...string) (*Lines, error) {
	used, err := f.plotted(y, append([]string{x}, by...))
	if err != nil {
		return nil, err
	}
	value, across := used[0], used[1]
	keys := used[2:]
	lines := &Lines{X: Axis{Name: across.Name}, Y: Axis{Name: labelOf(value)}, Note: f.pooling(used)}
	if across.Kind == TextKind || across.Kind == BoolKind {
		lines.X, across = axisOf(across)
	}
	for _, rows := range groupRows(keys, f.Len()) {
		name := convert(keys, func(key Column) string { return key.Name + " = " + key.Level(rows[0]) })
		series := Series{Name: strings.Join(name, ", ")}
		xs, ys := column.Take(across, rows), column.Take(value, rows)
		seeds := column.Gather(f.seeds, rows)
		for _, point := range sortedGroups(xs) {
			values := column.Gather(ys.Numbers, point)
			series.X = append(series.X, xs.Numbers[point[0]])
			series.Mean = append(series.Mean, mean(values, nil))
			series.SE = append(series.SE, standardError(values, column.Gather(seeds, point)))
		}
		lines.Series = append(lines.Series, series)
	}
	return lines, nil
}

// maxHeatCells stops a column of measurements from passing as an axis.
const maxHeatCells = 1_000_000

// HeatMap draws the mean of value as a colour, for each pair of x and y.
//
//	tabulate(Row{"a": 1, "b": 1, "z": 0.2}, Row{"a": 2, "b": 1, "z": 0.6}).HeatMap("a", "b", "z")
func (f *Frame) HeatMap(x, y, value string) (*HeatMap, error) {
	used, err := f.plotted(value, []string{x, y})
	if err != nil {
		return nil, err
	}
	h := &HeatMap{Value: labelOf(used[0]), Note: f.pooling(used)}
	var across, up Column
	h.X, across = axisOf(used[1])
	h.Y, up = axisOf(used[2])
	if len(h.X.Levels)*len(h.Y.Levels) > maxHeatCells {
		return nil, fmt.Errorf("%d values of %q by %d of %q is more than the limit of %d cells",
			len(h.X.Levels), x, len(h.Y.Levels), y, maxHeatCells)
	}
	for range h.Y.Levels {
		h.Mean = append(h.Mean, column.Absent(len(h.X.Levels)))
	}
	for _, rows := range groupRows([]Column{across, up}, f.Len()) {
		h.Mean[int(up.Numbers[rows[0]])][int(across.Numbers[rows[0]])] = mean(column.Gather(used[0].Numbers, rows), nil)
	}
	return h, nil
}

// plotted returns the value's column and then the others, none with a missing number.
func (f *Frame) plotted(value string, others []string) ([]Column, error) {
	if f.Len() == 0 {
		return nil, errors.New("the table has no rows")
	}
	if _, err := f.numeric(value); err != nil {
		return nil, err
	}
	used, err := f.find(append([]string{value}, others...))
	for _, c := range used {
		if absent := column.CountMissing(&c); absent > 0 && c.Kind != TextKind {
			return nil, fmt.Errorf("column %q is missing in %d of %d rows; drop those with Complete(%[1]q)",
				c.Name, absent, c.Len())
		}
	}
	return used, err
}

// pooling names the parameters that vary within a plotted point.
func (f *Frame) pooling(used []Column) string {
	keys := slices.Clip(used[1:])
	points := len(groupRows(keys, f.Len()))
	var pooled []string
	for _, c := range f.columns {
		if c.Role == Parameter && c.Name != used[0].Name && len(groupRows(append(keys, c), f.Len())) > points {
			pooled = append(pooled, c.Name)
		}
	}
	if pooled == nil {
		return ""
	}
	return "pooled over " + strings.Join(pooled, ", ")
}

// axisOf lists a column's values, and returns each row's position among them.
func axisOf(c Column) (Axis, Column) {
	axis, positions := Axis{Name: c.Name}, make([]float64, c.Len())
	for position, rows := range sortedGroups(c) {
		axis.Levels = append(axis.Levels, c.Level(rows[0]))
		for _, row := range rows {
			positions[row] = float64(position)
		}
	}
	return axis, Numbers(c.Name, positions)
}

// sortedGroups groups rows by value: numbers and ordered text rising, other text in order of appearance.
func sortedGroups(c Column) [][]int {
	groups := groupRows([]Column{c}, c.Len())
	if c.Kind != TextKind || column.IsOrdered(&c) {
		compare := column.Comparer(&c)
		slices.SortFunc(groups, func(a, b []int) int { return compare(a[0], b[0]) })
	}
	return groups
}

func labelOf(c Column) string {
	if c.Kind == CurveKind {
		return c.Name + " AUC"
	}
	return c.Name
}

package frame

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Groups are a table's rows, divided by the values of some columns. Each
// summary is a table with a row for each group, in order of first appearance.
// With no column named, it covers every column of results.
//
//cadxlab:type Groups
type Groups struct {
	frame *Frame
	keys  []Column
	of    column.Groups
	sizes []int
}

// GroupBy divides the rows by the values of the named columns.
//
//	t := tabulate(Row{"n": 160, "mse": 0.07}, Row{"n": 160, "mse": 0.09}, Row{"n": 1000, "mse": 0.01})
//	t.GroupBy("n").Mean("mse")
func (f *Frame) GroupBy(names ...string) (*Groups, error) {
	keys, err := f.find(names)
	if err != nil {
		return nil, err
	}
	if _, err := New(keys...); err != nil {
		return nil, err
	}
	groups := column.Group(f.Len(), keys...)
	return &Groups{frame: f, keys: keys, of: groups, sizes: groups.Sizes()}, nil
}

// Summary is Groups.Summary over a sweep's grid points, or over all rows of any other table.
func (f *Frame) Summary(columns ...string) (*Frame, error) {
	g, err := f.GroupBy(f.parameters()...)
	if err != nil {
		return nil, err
	}
	return g.Summary(columns...)
}

func (f *Frame) parameters() (names []string) {
	for _, c := range f.Columns() {
		if c.Role == Parameter {
			names = append(names, c.Name)
		}
	}
	return names
}

// groupRows lists the rows that have each combination of the keys' values.
func groupRows(keys []Column, n int) [][]int { return column.Group(n, keys...).Rows() }

// Len returns the number of groups.
func (g *Groups) Len() int { return g.of.Len() }

// Tables returns each group's rows as a table.
func (g *Groups) Tables() []*Frame {
	return convert(g.of.Rows(), func(rows []int) *Frame { return g.frame.Take(rows) })
}

// Count returns the number of rows in each group.
func (g *Groups) Count() (*Frame, error) { return New(g.counted()...) }

// Mean returns each group's mean of the columns.
func (g *Groups) Mean(columns ...string) (*Frame, error) {
	return g.summarise(g.labels(), columns, func(c *Column) []Column {
		return []Column{Numbers(c.Name, g.means(c.Numbers))}
	})
}

// SD returns each group's sample standard deviation of the columns.
func (g *Groups) SD(columns ...string) (*Frame, error) { return g.each(columns, deviation) }

// SE returns the standard error of each group's mean of the columns.
func (g *Groups) SE(columns ...string) (*Frame, error) { return g.each(columns, standardError) }

// Median returns each group's median of the columns.
func (g *Groups) Median(columns ...string) (*Frame, error) { return g.Quantile(0.5, columns...) }

// Min returns each group's least value of the columns.
func (g *Groups) Min(columns ...string) (*Frame, error) { return g.Quantile(0, columns...) }

// Max returns each group's greatest value of the columns.
func (g *Groups) Max(columns ...string) (*Frame, error) { return g.Quantile(1, columns...) }

// Quantile returns each group's quantile p of the columns.
func (g *Groups) Quantile(p float64, columns ...string) (*Frame, error) {
	if err := checkFraction(p); err != nil {
		return nil, err
	}
	return g.each(columns, quantile(p))
}

// Summary returns each group's count and, for a column x, the columns x_mean,
// x_se, x_sd, x_q25, x_median and x_q75.
func (g *Groups) Summary(columns ...string) (*Frame, error) {
	measures := []measure{
		{"_se", standardError}, {"_sd", deviation},
		{"_q25", quantile(0.25)}, {"_median", quantile(0.5)}, {"_q75", quantile(0.75)},
	}
	return g.summarise(g.counted(), columns, func(c *Column) []Column {
		means := Numbers(c.Name+"_mean", g.means(c.Numbers))
		return append([]Column{means}, g.measured(c, measures...)...)
	})
}

// A measure is a statistic and what it adds to a column's name.
type measure struct {
	suffix string
	of     statistic
}

func (g *Groups) each(columns []string, s statistic) (*Frame, error) {
	return g.summarise(g.labels(), columns, func(c *Column) []Column { return g.measured(c, measure{"", s}) })
}

// summarise adds the summaries of each named column to the columns of a table.
func (g *Groups) summarise(table []Column, names []string, summaries func(*Column) []Column) (*Frame, error) {
	if len(names) == 0 {
		names = g.results()
	}
	positions, err := column.MatchAll("column", names, g.frame.Names())
	if err != nil {
		return nil, err
	}
	for _, j := range positions {
		c, err := g.frame.numeric(g.frame.columns[j].Name)
		if err != nil {
			return nil, err
		}
		table = append(table, summaries(c)...)
	}
	return New(table...)
}

// means returns each group's mean, in one pass over the rows.
func (g *Groups) means(values []float64) []float64 {
	sums := make([]exactSum, len(g.sizes))
	values = values[:len(g.of.Of)]
	for row, group := range g.of.Of {
		sums[group].add(values[row])
	}
	means := make([]float64, len(sums))
	for group, sum := range sums {
		means[group] = sum.over(float64(g.sizes[group]))
	}
	return means
}

// measured returns a column for each measure, with one row per group.
func (g *Groups) measured(c *Column, measures ...measure) []Column {
	values, seeds := g.arranged(c.Numbers), g.arranged(g.frame.seeds)
	return convert(measures, func(m measure) Column { return Numbers(c.Name+m.suffix, g.apply(m.of, values, seeds)) })
}

// arranged returns a copy of one value per row, one group after another. It is nil for nil.
func (g *Groups) arranged(values []float64) []float64 {
	if values == nil {
		return nil
	}
	next := make([]int, len(g.sizes))
	for group := 1; group < len(next); group++ {
		next[group] = next[group-1] + g.sizes[group-1]
	}
	arranged := make([]float64, len(values))
	for row, group := range g.of.Of {
		arranged[next[group]] = values[row]
		next[group]++
	}
	return arranged
}

// apply returns a statistic of each group of arranged values.
func (g *Groups) apply(s statistic, values, seeds []float64) []float64 {
	results, start := make([]float64, len(g.sizes)), 0
	for group, size := range g.sizes {
		var ownSeeds []float64
		if seeds != nil {
			ownSeeds = seeds[start : start+size]
		}
		results[group] = s(values[start:start+size], ownSeeds)
		start += size
	}
	return results
}

func isResult(r Role) bool { return r == Result || r == column.Feature || r == column.Kept }

// results names the columns that are summarised by default.
func (g *Groups) results() (names []string) {
	for _, c := range g.frame.Columns() {
		isKey := slices.ContainsFunc(g.keys, func(key Column) bool { return key.Name == c.Name })
		if !c.HasText() && isResult(c.Role) && !isKey {
			names = append(names, c.Name)
		}
	}
	return names
}

// labels returns the keys with one row per group.
func (g *Groups) labels() []Column {
	return convert(g.keys, func(key Column) Column {
		key.Role = Parameter
		return column.Take(key, g.of.First)
	})
}

func (g *Groups) counted() []Column {
	labels := g.labels()
	name := Unused("count", column.Names(labels))
	return append(labels, Ints(name, g.sizes))
}

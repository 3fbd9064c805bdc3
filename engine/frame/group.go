package frame

import (
	"iter"
	"math"
	"slices"
)

// Groups are a table's rows, divided by the values of some columns. Each
// summary is a table with a row for each group, in order of first appearance.
// With no column named, it covers every column of results.
//
//cadxlab:type Groups
type Groups struct {
	frame *Frame
	keys  []Column
	rows  [][]int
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
	return &Groups{f, keys, groupRows(keys, f.Len())}, nil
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
	for _, c := range ColumnsOf(f) {
		if c.Role == Parameter {
			names = append(names, c.Name)
		}
	}
	return names
}

// groupRows divides rows by their keys. Missing values form a group.
func groupRows(keys []Column, n int) [][]int {
	groupOf, count := make([]int32, n), min(n, 1)
	for _, key := range keys {
		if key.Kind == TextKind {
			count = refine(groupOf, key.Text, func(text string) string { return text })
		} else {
			count = refine(groupOf, key.Numbers, identity)
		}
	}
	sizes := make([]int, count)
	for first, end := range runs(groupOf) {
		sizes[groupOf[first]] += end - first
	}
	groups, space := make([][]int, count), make([]int, n)
	for group, size := range sizes {
		groups[group], space = space[:0:size], space[size:]
	}
	for first, end := range runs(groupOf) {
		rows := groups[groupOf[first]]
		for row := first; row < end; row++ {
			rows = append(rows, row)
		}
		groups[groupOf[first]] = rows
	}
	return groups
}

// runs yields the bounds of each run of equal values. A sweep's keys come in long runs.
func runs[T comparable](values []T) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		first := 0
		for end := 1; end <= len(values); end++ {
			if end == len(values) || values[end] != values[first] {
				if !yield(first, end) {
					return
				}
				first = end
			}
		}
	}
}

// refine splits each group by one more key, and returns the number of groups.
func refine[T, I comparable](groupOf []int32, values []T, identify func(T) I) int {
	type part struct {
		group int32
		value I
	}
	numbers := map[part]int32{}
	for offset, limit := range runs(values) {
		groups, value := groupOf[offset:limit], identify(values[offset])
		for first, end := range runs(groups) { // which never looks back at a finished run
			p := part{groups[first], value}
			number, ok := numbers[p]
			if !ok {
				number = int32(len(numbers))
				numbers[p] = number
			}
			for row := first; row < end; row++ {
				groups[row] = number
			}
		}
	}
	return len(numbers)
}

// identity is the same for both zeros, and for every NaN.
func identity(x float64) uint64 {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		return math.MaxUint64
	}
	return math.Float64bits(x)
}

// Len returns the number of groups.
func (g *Groups) Len() int { return len(g.rows) }

// Tables returns each group's rows as a table.
func (g *Groups) Tables() []*Frame { return convert(g.rows, g.frame.take) }

// Count returns the number of rows in each group.
func (g *Groups) Count() (*Frame, error) { return New(g.counted()...) }

// Mean returns each group's mean of the columns.
func (g *Groups) Mean(columns ...string) (*Frame, error) { return g.each(columns, mean) }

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
	return g.summarise(g.counted(), columns, []measure{
		{"_mean", mean}, {"_se", standardError}, {"_sd", deviation},
		{"_q25", quantile(0.25)}, {"_median", quantile(0.5)}, {"_q75", quantile(0.75)},
	})
}

// A measure is a statistic and what it adds to a column's name.
type measure struct {
	suffix string
	of     statistic
}

func (g *Groups) each(columns []string, s statistic) (*Frame, error) {
	return g.summarise(g.labels(), columns, []measure{{"", s}})
}

func (g *Groups) summarise(table []Column, names []string, measures []measure) (*Frame, error) {
	if len(names) == 0 {
		names = g.results()
	}
	for _, name := range names {
		c, err := g.frame.numeric(name)
		if err != nil {
			return nil, err
		}
		summaries := convert(measures, func(m measure) Column { return Numbers(c.Name+m.suffix, make([]float64, len(g.rows))) })
		var values []float64
		for group, rows := range g.rows {
			values = values[:0]
			for _, row := range rows {
				values = append(values, c.Numbers[row])
			}
			seeds := at(g.frame.seeds, rows)
			for j, m := range measures {
				summaries[j].Numbers[group] = m.of(values, seeds)
			}
		}
		table = append(table, summaries...)
	}
	return New(table...)
}

// results names the columns that are summarised by default.
func (g *Groups) results() (names []string) {
	for _, c := range ColumnsOf(g.frame) {
		isKey := slices.ContainsFunc(g.keys, func(key Column) bool { return key.Name == c.Name })
		if c.Kind != TextKind && c.Role == Result && !isKey {
			names = append(names, c.Name)
		}
	}
	return names
}

// labels returns the keys with one row a group.
func (g *Groups) labels() []Column {
	first := convert(g.rows, func(rows []int) int { return rows[0] })
	return convert(g.keys, func(key Column) Column {
		key.Role = Parameter
		return key.take(first)
	})
}

func (g *Groups) counted() []Column {
	labels := g.labels()
	name := Unused("count", (&Frame{columns: labels}).Names())
	return append(labels, Ints(name, convert(g.rows, func(rows []int) int { return len(rows) })))
}

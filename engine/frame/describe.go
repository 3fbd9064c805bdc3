package frame

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Describe returns a row for each column, or each named one: its kind, how many values
// are missing and how many differ, the spread of its numbers and the commonest of its
// texts. The figures are of the values that are present.
//
//	tabulate(Row{"site": "A", "size": 12.5}, Row{"site": "B", "size": 8}, Row{"site": "A"}).Describe()
func (f *Frame) Describe(names ...string) (*Frame, error) {
	columns, err := f.matchOrAll(names)
	if err != nil {
		return nil, err
	}
	measures := []measure{
		{"mean", mean}, {"sd", deviation}, {"min", quantile(0)}, {"median", quantile(0.5)}, {"max", quantile(1)},
	}
	figures := convert(measures, func(m measure) Column { return Numbers(m.suffix, column.Absent(len(columns))) })
	var kinds, commonest []string
	var missing, distinct []int
	for j, c := range columns {
		c = column.Retype(c)
		groups := column.Group(c.Len(), c)
		absent := column.CountMissing(&c)
		kinds, missing = append(kinds, c.Kind.String()), append(missing, absent)
		distinct = append(distinct, groups.Len()-min(absent, 1))
		if c.HasText() {
			commonest = append(commonest, commonestOf(&c, groups))
			continue
		}
		commonest = append(commonest, "")
		present := slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)
		for k, m := range measures {
			figures[k].Numbers[j] = m.of(present, nil)
		}
	}
	table := []Column{
		Text("column", column.Names(columns)), Text("kind", kinds),
		Ints("missing", missing), Ints("distinct", distinct),
	}
	return New(append(append(table, figures...), Text("commonest", commonest))...)
}

// commonestOf lists a column's commonest values, with their counts.
func commonestOf(c *Column, groups column.Groups) string {
	const shown, longest = 3, 24
	sizes := groups.Sizes()
	var listed []string
	for len(listed) < shown && len(sizes) > 0 && slices.Max(sizes) > 0 {
		group := slices.Index(sizes, slices.Max(sizes))
		if text := []rune(c.Exact(groups.First[group])); len(text) > longest {
			listed = append(listed, fmt.Sprintf("%s… (%d)", string(text[:longest]), sizes[group]))
		} else if len(text) > 0 {
			listed = append(listed, fmt.Sprintf("%s (%d)", string(text), sizes[group]))
		}
		sizes[group] = 0
	}
	return strings.Join(listed, ", ")
}

package frame

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A run is the origin of consecutive rows.
type run struct {
	Origin
	start int
}

// concatOrigins returns the origin of one table's rows after another's. It copies nothing per row.
func concatOrigins(tables ...*Frame) *origin {
	whole, rows := new(origin), 0
	var names []string
	for _, t := range tables {
		name, runs := t.origin.Source, t.origin.runs
		if runs == nil {
			runs = []run{{Origin: t.Origin()}}
			name = runs[0].Source
		}
		for _, r := range runs {
			whole.runs = append(whole.runs, run{r.Origin, rows})
			rows += len(r.Row)
		}
		names = append(names, name)
		whole.Lineages = append(whole.Lineages, t.origin.Lineages...)
	}
	whole.Source = names[0]
	if hasSeveralSources(whole.runs) {
		whole.Source = fmt.Sprintf("several:%016x", xxhash.Sum64String(strings.Join(names, " ")))
	}
	return whole
}

func (r *run) end() int { return r.start + len(r.Row) }

func (o *origin) runOf(row int) *run {
	return &o.runs[sort.Search(len(o.runs), func(k int) bool { return o.runs[k].end() > row })]
}

// withoutRuns gives each row its own entry.
func (o *origin) withoutRuns() Origin {
	whole := o.Origin
	whole.Row = slices.Concat(convert(o.runs, func(r run) []int { return r.Row })...)
	if hasSeveralSources(o.runs) {
		whole.Sources = make([]string, len(whole.Row))
		for _, r := range o.runs {
			for row := range r.Row {
				whole.Sources[r.start+row] = r.SourceOf(row)
			}
		}
	}
	return whole
}

func hasSeveralSources(runs []run) bool {
	return slices.ContainsFunc(runs, func(r run) bool { return r.Sources != nil || r.Source != runs[0].Source })
}

func (o *origin) takeFromRuns(rows []int) Origin {
	taken := o.Origin
	taken.Row = make([]int, len(rows))
	if hasSeveralSources(o.runs) {
		taken.Sources = make([]string, len(rows))
	}
	r := &o.runs[0]
	for i, row := range rows {
		if row < r.start || row >= r.end() {
			r = o.runOf(row)
		}
		taken.Row[i] = r.Row[row-r.start]
		if taken.Sources != nil {
			taken.Sources[i] = r.SourceOf(row - r.start)
		}
	}
	return taken.simplified()
}

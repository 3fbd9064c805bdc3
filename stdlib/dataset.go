package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// showDataset says what a dataset holds, and what its reader decided.
//
//cadxlab:show
func showDataset(_ context.Context, d *data.Dataset) (view.Page, error) {
	if d == nil || d.Len() == 0 {
		return nil, errors.New("the dataset is empty; make one with load, example, simulate or dataset")
	}
	parts := d.Parts()
	features, missing := featureTable(parts)
	figures := view.Figures{
		{"rows", strconv.Itoa(d.Len())},
		{"cases", caseCount(parts)},
		{"features", strconv.Itoa(len(parts.Names))},
		{"classes", classCounts(d)},
		{"positive class", parts.Classes[min(1, len(parts.Classes)-1)]},
		{"missing values", strconv.Itoa(missing)},
	}
	if missing > 0 {
		figures[len(figures)-1][1] += ", to be imputed from the training rows"
	}
	if data.IsUnlabelled(parts.Classes) {
		figures = slices.Replace(figures, 3, 5, [2]string{"classes", "unknown"})
	}
	if len(parts.Kept) > 0 {
		figures = append(figures, [2]string{"other columns", keptNames(parts.Kept)})
	}
	return append(view.Page{view.Heading("Dataset"), figures, features}, firstNotes(parts.Notes)...), nil
}

func caseCount(parts data.Parts) string {
	if parts.Case == nil {
		return fmt.Sprintf("%d, one per row", len(parts.Truth))
	}
	cases := map[string]bool{}
	for _, name := range parts.Case {
		cases[name] = true
	}
	return strconv.Itoa(len(cases))
}

func classCounts(d *data.Dataset) string {
	classes := d.Classes()
	for k, count := range d.Counts() {
		classes[k] = fmt.Sprintf("%s (%d)", classes[k], count)
	}
	return strings.Join(classes, ", ")
}

func keptNames(kept []data.Column) string {
	const most = 20
	var names []string
	for _, column := range kept[:min(len(kept), most)] {
		names = append(names, column.Name)
	}
	if len(kept) > most {
		names = append(names, fmt.Sprintf("and %d more", len(kept)-most))
	}
	return strings.Join(names, ", ")
}

// featureTable summarises the first features, and counts the missing values of all.
func featureTable(parts data.Parts) (table view.Table, missing int) {
	const shown = 40
	table = view.Table{Header: []string{"feature", "mean", "least", "greatest", "missing"}, Total: len(parts.Names)}
	for j, feature := range parts.Features {
		low, high := math.Inf(1), math.Inf(-1)
		sum, absent := 0.0, 0
		for _, x := range feature {
			if math.IsNaN(x) {
				absent++
				continue
			}
			if sum += x; x < low {
				low = x
			}
			if x > high {
				high = x
			}
		}
		missing += absent
		if j >= shown {
			continue
		}
		if absent == len(feature) {
			low, high = math.NaN(), math.NaN()
		}
		mean := sum / float64(len(feature)-absent)
		table.Add(view.Label(parts.Names[j]), view.Value(mean), view.Value(low), view.Value(high), view.Count(absent))
	}
	return table, missing
}

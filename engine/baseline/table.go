package baseline

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/results"
)

// Check reports a Description that did not come from Describe, or whose slices no longer match.
//
//cadxlab:hide
func (d *Description) Check() error {
	if d == nil || len(d.Groups) == 0 {
		return errors.New("the description is empty; make one with describe")
	}
	lengths := []int{len(d.Rows), len(d.Cases)}
	for _, v := range d.Variables {
		lengths = append(lengths, len(v.Known), len(v.Missing))
		if v.Summaries != nil {
			lengths = append(lengths, len(v.Summaries))
		}
		for _, level := range v.Levels {
			lengths = append(lengths, len(level.Count))
		}
	}
	if slices.Min(lengths) != len(d.Groups) || slices.Max(lengths) != len(d.Groups) {
		return errors.New("the description was changed, and no longer has one entry per group")
	}
	return nil
}

// Table returns the description as a journal prints it, with a column of text for each group.
func (d *Description) Table() (*frame.Frame, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	clustered := d.Cases[0] < d.Rows[0]
	compared := len(d.Groups) > 2
	t := results.Table{Labels: []string{"characteristic", "statistic"}}
	if clustered {
		t.Labels = append(t.Labels, "counts")
	}
	if compared {
		t.Figures = []string{"standardised difference"}
	}
	for _, group := range d.Groups {
		t.Labels = append(t.Labels, column.Unused(group, slices.Concat(t.Labels, t.Figures)))
	}
	add := func(l line) {
		labels := []string{l.characteristic, l.statistic}
		if clustered {
			labels = append(labels, l.unit)
		}
		for group := range d.Groups {
			labels = append(labels, l.cell(group))
		}
		t.Add(labels, l.difference)
	}
	add(countLine("Cases", "n", "cases", d.Cases))
	if clustered {
		add(countLine("Rows", "n", "rows", d.Rows))
	}
	for _, v := range d.Variables {
		for _, l := range v.lines() {
			add(l)
		}
	}
	title := "Characteristics"
	if d.By != "" {
		title += " by " + d.By
	}
	return t.Frame(title, append([]string{"Percentages are of the known values."}, d.Notes...)...)
}

// A line is one row of the table.
type line struct {
	characteristic, statistic, unit string
	cell                            func(group int) string
	difference                      float64
}

func countLine(characteristic, statistic, unit string, counts []int) line {
	cell := func(group int) string { return strconv.Itoa(counts[group]) }
	return line{characteristic, statistic, unit, cell, math.NaN()}
}

func (v Variable) lines() (lines []line) {
	unit := "rows"
	if v.PerCase {
		unit = "cases"
	}
	add := func(characteristic, statistic string, cell func(group int) string) {
		known := func(group int) string {
			if v.Known[group] == 0 {
				return ""
			}
			return cell(group)
		}
		lines = append(lines, line{characteristic, statistic, unit, known, math.NaN()})
	}
	if v.Summaries != nil {
		number := numberFormat(v.Summaries[0])
		add(v.Name, "mean (SD)", func(group int) string {
			return fmt.Sprintf("%s (%s)", number(v.Summaries[group].Mean), number(v.Summaries[group].SD))
		})
		add(v.Name, "median (IQR)", func(group int) string {
			s := v.Summaries[group]
			return fmt.Sprintf("%s (%s to %s)", number(s.Median), number(s.Q1), number(s.Q3))
		})
	}
	for _, level := range v.Levels {
		add(v.Name+": "+level.Value, "n (%)", func(group int) string {
			return fmt.Sprintf("%d (%.1f)", level.Count[group], 100*float64(level.Count[group])/float64(v.Known[group]))
		})
	}
	if v.Missing[0] > 0 {
		lines = append(lines, countLine(v.Name+": missing", "n", unit, v.Missing))
	}
	if lines != nil {
		lines[0].difference = v.Difference
	}
	return lines
}

// numberFormat gives all of a column's figures the decimals that show three digits of its
// spread, or two if its quartiles look like those of whole numbers.
func numberFormat(overall Summary) func(float64) string {
	spread := overall.Q3 - overall.Q1
	if !(spread > 0) {
		spread = overall.SD
	}
	format, digits := byte('g'), 3
	if spread > 1e-4 && spread < 1e9 {
		format = 'f'
		digits = 2 - int(math.Floor(math.Log10(spread)))
		if math.Mod(overall.Q1, 0.25) == 0 && math.Mod(overall.Median, 0.25) == 0 && math.Mod(overall.Q3, 0.25) == 0 {
			digits--
		}
		digits = max(digits, 1)
	}
	return func(x float64) string {
		if math.IsNaN(x) {
			return "-"
		}
		text := strconv.FormatFloat(x, format, digits, 64)
		if strings.Trim(text, "-0.") == "" { // a zero has no sign
			return strings.TrimPrefix(text, "-")
		}
		return text
	}
}

package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

// tableStart opens the element in which a table scrolls if it is wider than the page.
const tableStart = `<div class="table" style="overflow:auto">`

// Figures are names with their values, one pair a line.
type Figures [][2]string

func (f Figures) render(out *output) error {
	if len(f) == 0 {
		return nil
	}
	rows := make([][]string, len(f))
	out.write(tableStart + `<table class="figures" style="margin-left:0"><tbody>` + "\n")
	for i, pair := range f {
		rows[i] = pair[:]
		out.write(`<tr><th style="text-align:left">`, escape(pair[0]), "</th>")
		out.write(`<td style="text-align:left">`, escape(pair[1]), "</td></tr>\n")
	}
	out.write("</tbody></table></div>\n")
	out.columns(rows, make([]bool, 2))
	return nil
}

// A Table has a header and rows of text. Columns of numbers are set flush right.
type Table struct {
	// Header names the columns. HTML, and any table with a caption, shows them as [Words].
	// The plain text of other tables keeps the names, as a cell must type them.
	Header []string
	Rows   [][]string
	// MaxRows is how many rows show, 60 by default. Of a longer table, the first
	// and last ones do, with a count of the rest.
	MaxRows int
	// Total is the whole table's number of rows, if Rows holds only its first ones.
	Total int

	added [][]Cell
}

const defaultMaxRows = 60

// shown returns the rows to print, all of one length, and how many there are in all.
func (t Table) shown() (rows [][]string, total int) {
	limit, width := t.MaxRows, len(t.Header)
	if limit <= 0 {
		limit = defaultMaxRows
	}
	rows, total = slices.Clone(t.Rows[:min(len(t.Rows), limit)]), max(t.Total, len(t.Rows))
	switch {
	case total > len(t.Rows):
		rows = append(rows, nil)
	case total > limit:
		tail := limit / 4
		rows = append(append(rows[:limit-tail], nil), t.Rows[total-tail:]...)
	default:
		total = 0
	}
	for _, row := range rows {
		width = max(width, len(row))
	}
	for i, row := range rows {
		filler := ""
		if row == nil && total > 0 {
			filler = "…"
		}
		rows[i] = append(slices.Clip(row), slices.Repeat([]string{filler}, width-len(row))...)
	}
	return rows, total
}

func (t Table) render(out *output) error {
	t.Rows = slices.Concat(t.Rows, written(t.Header, t.added))
	rows, total := t.shown()
	if len(rows) == 0 && len(t.Header) == 0 {
		return nil
	}
	width := len(t.Header)
	if len(rows) > 0 {
		width = len(rows[0])
	}
	right := make([]bool, width)
	for j := range right {
		right[j] = !slices.ContainsFunc(rows, func(row []string) bool { return !numeric(row[j]) })
	}
	out.grid(grid{names: t.Header, rows: rows, right: right})
	if total > 0 {
		return Note(fmt.Sprintf("%d of %d rows are shown.", len(rows)-1, total)).render(out)
	}
	return nil
}

// numeric reports whether a cell is a number, or what stands in for one.
func numeric(cell string) bool {
	cell = strings.ReplaceAll(strings.Trim(cell, "<>≤≥ −%∞…–"), ",", "")
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil || cell == ""
}

// columns adds rows to the text form, padded to line up.
func (out *output) columns(rows [][]string, right []bool) {
	oneLine := strings.NewReplacer("\n", " ", "\t", " ")
	widths := make([]int, len(right))
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], uniseg.StringWidth(oneLine.Replace(plain(cell))))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cell = oneLine.Replace(plain(cell))
			padding := strings.Repeat(" ", widths[j]-uniseg.StringWidth(cell))
			if cells[j] = cell + padding; right[j] {
				cells[j] = padding + cell
			}
		}
		out.text = append(out.text, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

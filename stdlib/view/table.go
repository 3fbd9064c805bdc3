package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

// Figures are names with their values, one pair a line.
type Figures [][2]string

func (f Figures) render(out *output) error {
	if len(f) == 0 {
		return nil
	}
	rows := make([][]string, len(f))
	out.html.WriteString(`<table class="figures" style="margin-left:0"><tbody>` + "\n")
	for i, pair := range f {
		rows[i] = pair[:]
		fmt.Fprintf(&out.html, `<tr><th style="text-align:left">%s</th><td style="text-align:left">%s</td></tr>`+"\n", escape(pair[0]), escape(pair[1]))
	}
	out.html.WriteString("</tbody></table>\n")
	out.columns(rows, make([]bool, 2))
	return nil
}

// A Table has a header and rows of text. Columns of numbers are set flush right.
type Table struct {
	Header []string
	Rows   [][]string
	// MaxRows is how many rows show, 60 by default. Of a longer table, the first
	// and last ones do, with a count of the rest.
	MaxRows int
	// Total is the whole table's number of rows, if Rows holds only its first ones.
	Total int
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
	out.html.WriteString(`<div class="table" style="overflow:auto"><table style="margin-left:0">` + "\n")
	lines := rows
	if len(t.Header) > 0 {
		out.html.WriteString("<thead>")
		out.row("th", t.Header, right)
		out.html.WriteString("</thead>")
		lines = append([][]string{t.Header}, rows...)
	}
	out.html.WriteString("<tbody>\n")
	for _, row := range rows {
		out.row("td", row, right)
	}
	out.html.WriteString("</tbody></table></div>\n")
	out.columns(lines, right)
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

func (out *output) row(tag string, cells []string, right []bool) {
	out.html.WriteString("<tr>")
	for j, cell := range cells {
		side, wrapping := "left", ""
		if right[j] {
			side = "right"
		}
		if len(cell) > 24 && tag == "td" { // on a narrow screen, the table scrolls rather than set one word a line
			wrapping = ";min-width:11em"
		} else if len(cell) < 20 && strings.Contains(cell, " ") && tag == "td" {
			wrapping = ";white-space:nowrap"
		}
		fmt.Fprintf(&out.html, `<%s style="text-align:%s%s">%s</%[1]s>`, tag, side, wrapping, escape(cell))
	}
	out.html.WriteString("</tr>\n")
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

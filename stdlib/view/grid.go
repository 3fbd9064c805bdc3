package view

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// A grid is a table that is ready to be written. Its rows have one length.
type grid struct {
	names []string // of the columns, if it has a header
	rows  [][]string
	right []bool // which columns are set flush right
}

// grid writes a table. If that is too wide for paper, a report also has it in parts, for printing.
func (out *output) grid(g grid) {
	all := make([]int, len(g.right))
	for j := range all {
		all[j] = j
	}
	whole := g.html(all)
	out.html.WriteString(whole)
	if out.forReport {
		out.report.WriteString(g.forReport(whole))
	}
	lines := g.rows
	if header := g.names; len(header) > 0 {
		if out.captioned {
			header = g.labels()
		}
		lines = slices.Concat([][]string{header}, g.rows)
	}
	out.columns(lines, g.right)
}

func (g grid) forReport(whole string) string {
	parts := g.printedParts()
	if len(parts) < 2 {
		return whole
	}
	markup := `<div class="on-screen">` + whole + `</div><div class="on-paper">`
	for _, columns := range parts {
		markup += g.html(columns)
	}
	return markup + "</div>\n"
}

// printedParts divides the columns into parts that fit on paper. Each part starts with the first column.
func (g grid) printedParts() (parts [][]int) {
	const (
		paperWidth = 88 // in digits: 174 mm at 9 points, in the widest usual font
		padding    = 2
	)
	widths := make([]int, len(g.right)) // of the longest text in each column that is not broken
	for i, row := range slices.Concat([][]string{g.labels()}, g.rows) {
		for j, cell := range row {
			words := strings.Fields(cell)
			if isShort(cell) {
				words = []string{cell}
			}
			for _, word := range words {
				width := uniseg.StringWidth(word)
				if i == 0 {
					width += width / 4 // the header is bold
				}
				widths[j] = max(widths[j], width)
			}
		}
	}
	free := 0
	for j := 1; j < len(widths); j++ {
		if widths[j]+padding > free {
			parts = append(parts, []int{0})
			free = paperWidth - widths[0] - padding
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], j)
		free -= widths[j] + padding
	}
	return parts
}

func (g grid) labels() []string {
	labels := make([]string, len(g.names))
	for j, name := range g.names {
		labels[j] = Words(name)
	}
	return labels
}

// html writes some of the columns.
func (g grid) html(columns []int) string {
	var b strings.Builder
	b.WriteString(tableStart + `<table style="margin-left:0">` + "\n")
	if len(g.names) > 0 {
		b.WriteString("<thead><tr>")
		for _, j := range columns {
			if j < len(g.names) {
				b.WriteString(headerCell(g.names[j], g.right[j]))
			}
		}
		b.WriteString("</tr>\n</thead>")
	}
	b.WriteString("<tbody>\n")
	for _, row := range g.rows {
		b.WriteString("<tr>")
		for _, j := range columns {
			b.WriteString(bodyCell(row[j], g.right[j]))
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody></table></div>\n")
	return b.String()
}

func alignment(right bool) string {
	if right {
		return "text-align:right"
	}
	return "text-align:left"
}

// headerCell shows a column's name as words. The name itself, which a cell must type, is its tooltip.
func headerCell(name string, right bool) string {
	label, tooltip := Words(name), ""
	if label != name {
		tooltip = ` title="` + attribute(name) + `"`
	}
	return `<th style="` + alignment(right) + `"` + tooltip + ">" + escape(label) + "</th>"
}

// isShort reports whether a text, such as "± 0.005", stays on one line even on paper.
func isShort(text string) bool { return uniseg.StringWidth(text) <= 10 }

func bodyCell(text string, right bool) string {
	const phrase = 24 // bytes; an estimate with its interval is no longer
	class, style := "", alignment(right)
	switch {
	case len(text) > phrase: // on a narrow screen, the table scrolls rather than set one word per line
		style += ";min-width:11em"
	case strings.ContainsAny(text, " -"):
		style += ";white-space:nowrap"
		if isShort(text) {
			class = ` class="short"`
		}
	}
	return "<td" + class + ` style="` + style + `">` + escape(text) + "</td>"
}

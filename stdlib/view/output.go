package view

import (
	"cmp"
	"context"
	"html"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/dsl"
)

type reportKey struct{}

// ForReport returns a context in which displays have their Report form too.
func ForReport(ctx context.Context) context.Context {
	return context.WithValue(ctx, reportKey{}, true)
}

// An output gathers the forms of a page as its blocks are rendered.
type output struct {
	forReport bool
	captioned bool // it is written for a paper's reader, who types no column's name

	html   strings.Builder
	report strings.Builder
	text   []string
	svg    string // of the first chart
	png    []byte // of the first image
}

func newOutput(ctx context.Context) *output {
	return &output{forReport: ctx.Value(reportKey{}) != nil}
}

// write adds markup that a notebook and a report share.
func (out *output) write(markup ...string) {
	for _, part := range markup {
		out.html.WriteString(part)
		if out.forReport {
			out.report.WriteString(part)
		}
	}
}

// add appends all that another output holds.
func (out *output) add(other *output) {
	out.html.WriteString(other.html.String())
	out.report.WriteString(other.report.String())
	out.text = append(out.text, other.text...)
	out.svg = cmp.Or(out.svg, other.svg)
	if out.png == nil {
		out.png = other.png
	}
}

func (out *output) display() dsl.Display {
	const start, end = `<div class="cadxlab">` + "\n", "</div>"
	display := dsl.Display{
		Text: strings.Join(out.text, "\n"),
		HTML: start + out.html.String() + end,
		SVG:  out.svg,
		PNG:  out.png,
	}
	if out.forReport {
		display.Report = start + out.report.String() + end
	}
	return display
}

// element adds text between two tags, unless it is empty.
func (out *output) element(open, text, end string) error {
	if text != "" {
		out.write(open, escape(text), end, "\n")
		out.text = append(out.text, plain(text))
	}
	return nil
}

// plain keeps data from moving a terminal's cursor or changing its colours.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// attribute makes text safe as the value of an HTML attribute.
func attribute(text string) string { return html.EscapeString(plain(text)) }

// escape makes text safe in HTML. Jupyter typesets whatever lies between two
// dollar signs or after a backslash, unless an element stands in the way.
func escape(text string) string {
	text = attribute(text)
	if strings.ContainsAny(text, `$\`) {
		text = strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`).Replace(text)
	}
	return text
}

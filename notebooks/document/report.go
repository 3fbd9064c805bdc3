package document

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
)

//go:embed report.css
var styleSheet string

// policy lets the page run no script and fetch nothing, whatever a cell showed.
const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

const pageTemplate = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + policy + `">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<label class="toggle"><input type="checkbox" id="show-code"> Show all code</label>
<main>
%s</main>
</body>
</html>
`

type report struct {
	bytes.Buffer
	prose  *prose
	colors *regexp.Regexp
}

// Report returns the document as one HTML page that needs no other file. After a
// failure it ends at the cell that failed.
func (d *Document) Report() ([]byte, error) {
	r := &report{
		prose:  newProse(filepath.Dir(d.location)),
		colors: regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]"),
	}
	if d.stopped != nil {
		r.WriteString(`<p class="failure">This report is incomplete: `)
		fmt.Fprintf(r, `the run stopped at <a href="#stopped">cell %d</a>.</p>`+"\n", d.stopped.count)
	}
	for _, c := range d.Cells {
		if c == d.stopped {
			r.WriteString(`<span id="stopped"></span>`)
		}
		if err := r.cell(c, c == d.stopped); err != nil {
			return nil, err
		}
		if c == d.stopped {
			break
		}
	}
	r.provenance(d)
	title := cmp.Or(lookup[string](d.metadata, "title"), r.prose.title, filepath.Base(d.path))
	body := bytes.ToValidUTF8(r.Bytes(), []byte("\uFFFD"))
	return fmt.Appendf(nil, pageTemplate, html.EscapeString(title), styleSheet, body), nil
}

func (r *report) cell(c *Cell, failed bool) error {
	removed := func(part string) bool { return !failed && c.removed(part) }
	switch {
	case removed("cell"), strings.TrimSpace(c.Source) == "":
		return nil
	case c.Type == Markdown:
		return r.prose.write(r, c.Source, c.attachments)
	case c.Type == Raw:
		hasFormat := c.metadata["format"] != nil || c.metadata["raw_mimetype"] != nil
		forOtherTools := hasFormat || strings.HasPrefix(c.Source, "---\n")
		if !forOtherTools {
			r.preformatted("raw", c.Source)
		}
		return nil
	}
	if !removed("input") {
		state := ""
		if failed || c.tagged("show-input") {
			state = " open"
		}
		summary := "Code, not run"
		if c.count > 0 {
			summary = fmt.Sprint("Code of cell ", c.count)
		}
		if title := lookup[string](c.metadata, "title"); title != "" {
			summary += ": " + title
		}
		fmt.Fprintf(r, `<details class="code"%s><summary>%s</summary><pre><code>%s</code></pre></details>`+"\n",
			state, html.EscapeString(summary), highlight(strings.Trim(c.Source, "\n")))
	}
	for _, o := range c.outputs {
		switch {
		case removed("output"):
		case o.failure != nil:
			r.preformatted("failure", o.failure.Error())
		case o.display == nil:
			r.preformatted(o.stream, string(o.text))
		default:
			if err := r.display(o.display); err != nil {
				return err
			}
		}
	}
	return nil
}

// preformatted writes text as a terminal would leave it, without its colours.
func (r *report) preformatted(class, text string) {
	fmt.Fprintf(r, "<pre class=\"output %s\">\n", class)
	for line := range strings.Lines(r.colors.ReplaceAllString(text, "")) {
		r.WriteString(html.EscapeString(line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:]))
	}
	r.WriteString("</pre>\n")
}

func (r *report) display(d *dsl.Display) error {
	switch {
	case d.HTML != "":
		r.WriteString(`<div class="output">` + cmp.Or(d.Report, d.HTML) + "</div>\n")
	case d.Markdown != "":
		return r.prose.write(r, d.Markdown, nil)
	case d.SVG != "" || d.PNG != nil:
		source := dataURL("image/png", d.PNG)
		if d.SVG != "" {
			source = dataURL("image/svg+xml", []byte(d.SVG))
		}
		description := html.EscapeString(d.Text)
		fmt.Fprintf(r, `<div class="output figure"><img src="%s" alt="%s"></div>`+"\n", source, description)
	default:
		r.preformatted("result", d.Text)
	}
	return nil
}

func dataURL(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}

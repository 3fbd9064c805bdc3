package document

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/version"
)

//go:embed report.css
var styleSheet string

// The policy lets the page run no script and fetch nothing, whatever a cell showed.
const pageTemplate = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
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
		fmt.Fprintf(r, `<p class="failure">This report is incomplete: the run stopped at <a href="#stopped">cell %d</a>.</p>`+"\n", d.stopped.count)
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
	return fmt.Appendf(nil, pageTemplate, html.EscapeString(title), styleSheet, bytes.ToValidUTF8(r.Bytes(), []byte("\uFFFD"))), nil
}

func (r *report) cell(c *Cell, failed bool) error {
	removed := func(part string) bool { return !failed && c.removed(part) }
	switch {
	case removed("cell"), strings.TrimSpace(c.Source) == "":
		return nil
	case c.Type == Markdown:
		return r.prose.write(r, c.Source, c.attachments)
	case c.Type == Raw:
		forOtherTools := c.metadata["format"] != nil || c.metadata["raw_mimetype"] != nil || strings.HasPrefix(c.Source, "---\n")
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
		fmt.Fprintf(r, `<div class="output figure"><img src="%s" alt="%s"></div>`+"\n", source, html.EscapeString(d.Text))
	default:
		r.preformatted("result", d.Text)
	}
	return nil
}

func dataURL(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// highlight marks up Go's keywords, literals and comments.
func highlight(source string) string {
	source = strings.ReplaceAll(source, "\r", "") // the scanner drops these from its literals
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	var out strings.Builder
	copied := 0
	for position, kind, text := s.Scan(); kind != token.EOF; position, kind, text = s.Scan() {
		class := "number"
		switch {
		case kind.IsKeyword():
			class = "keyword"
		case kind == token.COMMENT:
			class = "comment"
		case kind == token.STRING, kind == token.CHAR:
			class = "string"
		case kind == token.IDENT, !kind.IsLiteral():
			continue
		}
		start := file.Offset(position)
		fmt.Fprintf(&out, `%s<span class="%s">%s</span>`, html.EscapeString(source[copied:start]), class, html.EscapeString(text))
		copied = start + len(text)
	}
	return out.String() + html.EscapeString(source[copied:])
}

// provenance ends the report with what a reader needs to repeat it.
func (r *report) provenance(d *Document) {
	command := []string{"cadxlab", "run", shellWord(shortPath(d.path))}
	for _, argument := range d.arguments {
		command = append(command, "-p", shellWord(argument))
	}
	fmt.Fprintf(r, "<footer>\n<h2>How to repeat this</h2>\n<p>Made by cadxlab %s (%s, %s/%s) with:</p>\n<pre>%s</pre>\n",
		html.EscapeString(version.String()), runtime.Version(), runtime.GOOS, runtime.GOARCH, html.EscapeString(strings.Join(command, " ")))
	var rows [][2]string
	for _, p := range d.parameters {
		rows = append(rows, [2]string{p.Name, cmp.Or(p.Value, "its zero value")})
	}
	r.pairs("Parameter", "Value", rows)
	rows = [][2]string{{shortPath(d.path), fmt.Sprintf("%x", d.hash)}}
	for _, path := range d.inputs.Paths() {
		if hash := fileHash(path); hash != "" {
			rows = append(rows, [2]string{shortPath(path), hash})
		}
	}
	const listed = 20
	r.pairs("Input file", "SHA-256", rows[:min(len(rows), listed)])
	if len(rows) > listed {
		fmt.Fprintf(r, "<details><summary>%d more input files</summary>\n", len(rows)-listed)
		r.pairs("Input file", "SHA-256", rows[listed:])
		r.WriteString("</details>\n")
	}
	r.WriteString("</footer>\n")
}

func (r *report) pairs(left, right string, rows [][2]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(r, "<table><thead><tr><th>%s</th><th>%s</th></tr></thead><tbody>\n", left, right)
	for _, row := range rows {
		fmt.Fprintf(r, "<tr><td>%s</td><td><code>%s</code></td></tr>\n", html.EscapeString(row[0]), html.EscapeString(row[1]))
	}
	r.WriteString("</tbody></table>\n")
}

// shortPath names a file from the working folder, or by its last two parts if it
// lies elsewhere, so that a shared report does not give away a user's folders.
func shortPath(path string) string {
	if !filepath.IsAbs(path) {
		return filepath.ToSlash(path)
	}
	if folder, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return "…/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}

// fileHash returns a file's SHA-256 or why there is none, and "" for a folder or a device.
func fileHash(path string) string {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return ""
	}
	hash := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		_, err = io.Copy(hash, file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Sprint("unreadable at the end of the run: ", errors.Unwrap(err))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " \t\n\"'`$\\|&;<>()[]{}*?!#~") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

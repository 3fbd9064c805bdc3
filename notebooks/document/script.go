package document

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A scriptReader reads the percent format, as jupytext writes it.
type scriptReader struct {
	jupytext bool // the header says that jupytext wrote the file

	marker, option, escapedMagic, ownMagic, escapedMarker *regexp.Regexp
}

func (d *Document) parseScript(text string) error {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	r := scriptReader{
		marker:        regexp.MustCompile(`^\s*//\s*%%+(?:[\s\x{a0}]|$|(\[|tags\b))(.*)$`),
		option:        regexp.MustCompile(`(?:^|\s)([\w.-]+)\s*=`),
		escapedMagic:  regexp.MustCompile(`^(// ?)+(!\*?|%{1,3})[a-zA-Z]`),
		ownMagic:      regexp.MustCompile(`^// ?%%?(time|who|reset)\b`),
		escapedMarker: regexp.MustCompile(`^((?://\s*)*)//\s*gonb:%%`),
	}
	start, err := d.parseHeader(lines)
	if err != nil {
		return err
	}
	r.jupytext = len(d.metadata) > 0
	for start < len(lines) {
		cell := &Cell{Type: Code, metadata: metadata{}}
		options := r.marker.FindStringSubmatch(lines[start])
		if options != nil {
			r.parseOptions(cell, options[1]+options[2])
			start++
		}
		end, err := r.parseBody(cell, lines, start)
		if err != nil {
			return err
		}
		if options != nil || strings.TrimSpace(cell.Source) != "" {
			d.Cells = append(d.Cells, cell)
		}
		start = end
	}
	return nil
}

// parseHeader reads the YAML between two lines of dashes, and returns the first
// line after it. The key jupyter holds the notebook's metadata, and any others
// make a raw cell.
func (d *Document) parseHeader(lines []string) (next int, err error) {
	if strings.HasPrefix(lines[0], "#!") {
		next++
	}
	if next < len(lines) && strings.HasPrefix(lines[next], "// -*- coding") { // jupytext adds it for any non-ASCII text
		next++
	}
	dashes := func(line string) bool { return strings.TrimSpace(line) == "// ---" }
	if next == len(lines) || !dashes(lines[next]) {
		return next, nil
	}
	var all, others []string
	inJupyter := false
	for _, line := range lines[next+1:] {
		if dashes(line) || !strings.HasPrefix(line, "//") {
			break
		}
		if line = uncomment(line); line != "" && line[0] != ' ' {
			inJupyter = strings.HasPrefix(line, "jupyter:")
		}
		if all = append(all, line); !inJupyter {
			others = append(others, line)
		}
	}
	end := next + 1 + len(all)
	var header struct{ Jupyter map[string]any }
	err = yaml.Unmarshal([]byte(strings.Join(all, "\n")), &header)
	switch {
	case err != nil && len(all) > len(others):
		return 0, fmt.Errorf("its header is damaged: %w", err)
	case err != nil || end == len(lines) || !dashes(lines[end]):
		return next, nil // an ordinary comment
	}
	for key, value := range header.Jupyter {
		if err := d.metadata.set(key, value); err != nil {
			return 0, fmt.Errorf("its header's %s cannot go in a notebook: %w", key, err)
		}
	}
	if others != nil {
		source := "---\n" + strings.Join(others, "\n") + "\n---"
		d.Cells = append(d.Cells, &Cell{Type: Raw, Source: source, metadata: metadata{}})
	}
	return end + 1, nil
}

func uncomment(line string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "//"); ok {
		return strings.TrimPrefix(rest, " ")
	}
	return line
}

// parseOptions reads what follows a marker: a title, a [type], and metadata as
// key=value pairs or as one JSON object.
func (r *scriptReader) parseOptions(cell *Cell, text string) {
	title := text
	keys := r.option.FindAllStringSubmatchIndex(text, -1)
	brace := strings.Index(text, "{")
	braceFirst := brace >= 0 && (keys == nil || brace < keys[0][0])
	if braceFirst && json.Unmarshal([]byte(text[brace:]), &cell.metadata) == nil {
		title, keys = text[:brace], nil
	} else if keys != nil {
		title = text[:keys[0][0]]
	}
	for i := 0; i < len(keys); {
		key, from := text[keys[i][2]:keys[i][3]], keys[i][1]
		for i++; ; i++ { // what looks like the next key may lie inside this value
			to := len(text)
			if i < len(keys) {
				to = keys[i][0]
			}
			if cell.metadata.setLiteral(key, text[from:to]) || i >= len(keys) {
				break
			}
		}
	}
	for _, kind := range [][2]string{{"[markdown]", Markdown}, {"[md]", Markdown}, {"[raw]", Raw}} {
		if at := strings.Index(strings.ToLower(title), kind[0]); at >= 0 && at+len(kind[0]) <= len(title) {
			cell.Type, title = kind[1], title[:at]+title[at+len(kind[0]):]
		}
	}
	if title = strings.TrimSpace(title); title != "" {
		_ = cell.metadata.set("title", title) // any string can be JSON
	}
	if tag := lookup[string](cell.metadata, "tags"); tag != "" {
		_ = cell.metadata.set("tags", []string{tag})
	}
}

// setLiteral stores a value written as JSON, or loosely as in tags=['a'].
func (m metadata) setLiteral(key, text string) (ok bool) {
	if json.Valid([]byte(text)) {
		m[key] = json.RawMessage(text)
		return true
	}
	var value any
	if yaml.Unmarshal([]byte(text), &value) != nil {
		return false
	}
	if err := m.set(key, value); err != nil {
		delete(m, key)
		return false
	}
	return true
}

// parseBody reads a cell's source, and returns the line of the next marker.
func (r *scriptReader) parseBody(cell *Cell, lines []string, start int) (end int, err error) {
	language := lookup[string](cell.metadata, "language")
	foreign := cell.Type == Code && language != "" && language != "go"
	notebookOnly := cell.tagged("active-ipynb") || lookup[string](cell.metadata, "active") == "ipynb"
	commented := cell.Type != Code || foreign || notebookOnly
	var body []string
	var open string // what would end the raw string or comment that is open
	for end = start; end < len(lines) && (open != "" || !r.marker.MatchString(lines[end])); end++ {
		line := lines[end]
		switch trimmed := strings.TrimSpace(line); {
		case !commented:
			quoted := open != ""
			open = stillOpen(line, open)
			line = r.unescape(line, quoted)
		case trimmed != "" && !strings.HasPrefix(trimmed, "//") && cell.Type != Code:
			return 0, fmt.Errorf("line %d is not a comment, but is in a %s cell; "+
				"start it with //, or start a code cell before it with // %%%%", end+1, cell.Type)
		default:
			line = uncomment(r.escapedMarker.ReplaceAllString(line, "${1}%%"))
		}
		body = append(body, line)
	}
	blank := func(back int) bool { return len(body) >= back && strings.TrimSpace(lines[end-back]) == "" }
	gap := 0
	for ; gap < 2 && blank(gap+1); gap++ {
	}
	if gap == 2 && (blank(3) || len(body) == 2) {
		gap = 1 // the cell itself ends in blank lines
	}
	if body = body[:len(body)-gap]; foreign {
		body = slices.Insert(body, 0, "%%"+language)
		delete(cell.metadata, "language")
	}
	cell.Source, cell.line = strings.Join(body, "\n"), start
	return end, nil
}

// unescape restores a line of code that jupytext commented out. In a script that
// jupytext did not write, only our own magics count, so that a comment such as
// "// %d is the count" stays one.
func (r *scriptReader) unescape(line string, quoted bool) string {
	switch {
	case !strings.HasPrefix(line, "//"):
		return line
	case r.jupytext && r.escapedMagic.MatchString(line), !quoted && r.ownMagic.MatchString(line):
		return uncomment(line)
	}
	return r.escapedMarker.ReplaceAllString(line, "${1}%%")
}

// stillOpen follows a line of Go, and returns what must end the raw string or
// block comment that is open at its end. A marker inside either splits nothing.
func stillOpen(line, open string) string {
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case (open == `"` || open == "'") && rest[0] == '\\':
			i++
		case open != "":
			if strings.HasPrefix(rest, open) {
				i, open = i+len(open)-1, ""
			}
		case strings.HasPrefix(rest, "//"):
			return ""
		case strings.HasPrefix(rest, "/*"):
			i, open = i+1, "*/"
		case strings.IndexByte("\"'`", rest[0]) >= 0:
			open = rest[:1]
		}
	}
	if open == `"` || open == "'" {
		return ""
	}
	return open
}

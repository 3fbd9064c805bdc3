package document

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
)

const (
	kernelName   = "cadxlab"
	minorWithIDs = 5
)

// The fields of these types are in alphabetical order, as Jupyter writes them.
type (
	notebookJSON struct {
		Cells    []cellJSON `json:"cells"`
		Metadata metadata   `json:"metadata"`
		Major    int        `json:"nbformat"`
		Minor    int        `json:"nbformat_minor"`
	}
	cellJSON struct {
		Attachments json.RawMessage `json:"attachments,omitempty"`
		Type        string          `json:"cell_type"`
		Count       json.RawMessage `json:"execution_count,omitempty"`
		ID          string          `json:"id,omitempty"`
		Metadata    metadata        `json:"metadata"`
		Outputs     outputsJSON     `json:"outputs,omitzero"`
		Source      multiline       `json:"source"`
	}
	outputJSON struct {
		Data      *bundleJSON `json:"data,omitempty"`
		Kind      string      `json:"ename,omitempty"`
		Message   *string     `json:"evalue,omitempty"`
		Count     int         `json:"execution_count,omitempty"`
		Metadata  *struct{}   `json:"metadata,omitempty"`
		Name      string      `json:"name,omitempty"`
		Type      string      `json:"output_type"`
		Text      multiline   `json:"text,omitempty"`
		Traceback []string    `json:"traceback,omitempty"`
	}
	bundleJSON struct {
		PNG      []byte    `json:"image/png,omitempty"`
		SVG      multiline `json:"image/svg+xml,omitempty"`
		HTML     multiline `json:"text/html,omitempty"`
		Markdown multiline `json:"text/markdown,omitempty"`
		Text     multiline `json:"text/plain"`
	}
	kernelspec struct {
		DisplayName string `json:"display_name"`
		Language    string `json:"language"`
		Name        string `json:"name"`
	}
)

// outputsJSON are written but never read: a run replaces them all.
type outputsJSON []outputJSON

func (*outputsJSON) UnmarshalJSON([]byte) error { return nil }

// multiline is text that a notebook stores as a string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

func (m multiline) MarshalJSON() ([]byte, error) {
	return encodeJSON(slices.AppendSeq([]string{}, strings.Lines(string(m))), "")
}

func encodeJSON(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// strictJSON replaces the numbers that Python writes but JSON lacks, as papermill
// does for a parameter. Python and JavaScript both read 1e999 as infinity.
func strictJSON(content []byte) []byte {
	if !bytes.Contains(content, []byte("Infinity")) && !bytes.Contains(content, []byte("NaN")) {
		return content
	}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|Infinity|NaN`).ReplaceAllFunc(content, func(token []byte) []byte {
		switch string(token) {
		case "Infinity":
			return []byte("1e999")
		case "NaN":
			return []byte("null")
		}
		return token
	})
}

func (d *Document) parseNotebook(content []byte) error {
	content = strictJSON(content)
	var file notebookJSON
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch err := json.Unmarshal(content, &file); {
	case errors.As(err, &syntax):
		line := 1 + bytes.Count(content[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("it is not a notebook, or is damaged at line %d: %w", line, err)
	case errors.As(err, &mistyped):
		field := cmp.Or(mistyped.Field, "the file")
		return fmt.Errorf("it is not a notebook: %s cannot be a JSON %s", field, mistyped.Value)
	case err != nil:
		return err
	case file.Major == 0 || file.Major == 4 && file.Cells == nil:
		return errors.New(`it is not a notebook: it has no "nbformat" or no "cells"`)
	case file.Major != 4:
		return fmt.Errorf("it is in notebook format %d, and only format 4 can be read; "+
			"convert it with jupyter nbconvert --to notebook --nbformat 4", file.Major)
	}
	maps.Copy(d.metadata, file.Metadata)
	d.minor = file.Minor
	for i, c := range file.Cells {
		if !slices.Contains([]string{Code, Markdown, Raw}, c.Type) {
			return fmt.Errorf("cell %d has the unknown type %q", i+1, c.Type)
		}
		cell := &Cell{
			Type:        c.Type,
			Source:      string(c.Source),
			id:          c.ID,
			metadata:    metadata{},
			attachments: c.Attachments,
		}
		maps.Copy(cell.metadata, c.Metadata)
		d.Cells = append(d.Cells, cell)
		if c.ID != "" {
			d.minor = max(d.minor, minorWithIDs)
		}
	}
	return nil
}

// assignIDs gives each cell that needs one an ID that depends only on its source.
func (d *Document) assignIDs() {
	taken := map[string]bool{"": true}
	for i, c := range d.Cells {
		for salt := ""; d.minor >= minorWithIDs && taken[c.id]; salt += fmt.Sprint(i) {
			hash := sha256.Sum256([]byte(salt + c.Source))
			c.id = fmt.Sprintf("%x", hash[:4])
		}
		taken[c.id] = true
	}
}

// Notebook returns the document as an .ipynb file.
func (d *Document) Notebook() ([]byte, error) {
	const spec = `{"display_name": "cadxlab (Go)", "language": "go", "name": "` + kernelName + `"}`
	file := notebookJSON{Cells: []cellJSON{}, Metadata: metadata{
		"kernelspec":    json.RawMessage(spec),
		"language_info": json.RawMessage(`{"file_extension": ".go", "mimetype": "text/x-go", "name": "go"}`),
	}, Major: 4, Minor: d.minor}
	maps.Copy(file.Metadata, d.metadata)
	for _, c := range d.Cells {
		cell := cellJSON{
			Attachments: c.attachments,
			Type:        c.Type,
			ID:          c.id,
			Metadata:    c.metadata,
			Source:      multiline(c.Source),
		}
		if c.Type == Code {
			cell.Attachments = nil
			cell.Count, cell.Outputs = json.RawMessage("null"), outputsJSON{}
		}
		if c.count > 0 {
			cell.Count = fmt.Append(nil, c.count)
		}
		for _, o := range c.outputs {
			cell.Outputs = append(cell.Outputs, o.json(c.count))
		}
		file.Cells = append(file.Cells, cell)
	}
	return encodeJSON(file, " ")
}

// An output is text on a stream, a display or a failure.
type output struct {
	stream  string // "stdout" or "stderr"
	text    []byte
	display *dsl.Display
	result  bool // the display is of the cell's last expression
	failure *dsl.Error
}

func (o *output) json(count int) outputJSON {
	switch {
	case o.failure != nil:
		return outputJSON{
			Type:      "error",
			Kind:      o.failure.Kind,
			Message:   &o.failure.Message,
			Traceback: o.failure.Lines(),
		}
	case o.display == nil:
		return outputJSON{Type: "stream", Name: o.stream, Text: multiline(o.text)}
	}
	d := o.display
	out := outputJSON{Type: "display_data", Metadata: &struct{}{}, Data: &bundleJSON{
		PNG: d.PNG, SVG: multiline(d.SVG),
		HTML: multiline(d.HTML), Markdown: multiline(d.Markdown), Text: multiline(d.Text),
	}}
	if o.result {
		out.Type, out.Count = "execute_result", count
	}
	return out
}

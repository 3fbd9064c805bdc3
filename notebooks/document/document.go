// Package document reads notebooks and scripts, runs them without Jupyter, and
// writes them as notebooks or HTML reports.
//
// A [Document] is a list of cells, from an .ipynb file or from a script in jupytext's percent
// format. It takes four steps: [Read], [Document.SetParameters], [Document.Run] in a session, and
// [Document.Write]. A report is one HTML file that runs no script and fetches nothing.
package document

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cadxlab/cadxlab/dsl/parameters"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// The types of Cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// A Document is a notebook, or a script split into cells.
type Document struct {
	Cells []*Cell

	path     string            // as it was given
	location string            // the same, whatever folder a cell moves to
	hash     [sha256.Size]byte // of the file as it was read
	metadata metadata
	minor    int // of nbformat 4

	arguments  []string // as given to SetParameters
	parameters []parameters.Parameter
	inputs     *inputs.Ledger
	stopped    *Cell // where the run ended early
}

// A Cell is code, Markdown or raw text.
type Cell struct {
	Type   string
	Source string

	id          string
	metadata    metadata
	attachments json.RawMessage
	line        int // in a script, the number of lines before Source
	count       int // of the cell's execution, or 0
	outputs     []*output
}

// metadata keeps whatever other tools stored, unread.
type metadata map[string]json.RawMessage

// lookup returns a value of the metadata, or zero if it is absent or of another type.
func lookup[T any](m metadata, key string) (value T) {
	_ = json.Unmarshal(m[key], &value)
	return value
}

func (m metadata) set(key string, value any) (err error) {
	m[key], err = json.Marshal(value)
	return err
}

func (c *Cell) tagged(tag string) bool {
	return slices.Contains(lookup[[]string](c.metadata, "tags"), tag)
}

// removed reports whether a tag leaves a part out of a report: "cell", "input" or "output".
func (c *Cell) removed(part string) bool {
	return c.tagged("remove-"+part) || c.tagged("remove_"+part)
}

// Read reads a .go script or an .ipynb notebook.
func Read(path string) (*Document, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	return Parse(path, content)
}

// Parse is Read for content in memory. The ending of path gives its format.
func Parse(path string, content []byte) (*Document, error) {
	d := &Document{
		path:     path,
		hash:     sha256.Sum256(content),
		metadata: metadata{},
		minor:    minorWithIDs,
		inputs:   new(inputs.Ledger),
	}
	d.location, _ = filepath.Abs(path) // without a working folder, the file was not read
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	switch {
	case !slices.Contains([]string{".go", ".ipynb"}, extension(path)):
		err = errors.New("it is neither a script (.go) nor a notebook (.ipynb)")
	case err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		err = errors.New("it is not UTF-8 text; save it with that encoding")
	case extension(path) == ".go":
		err = d.parseScript(string(text))
	default:
		err = d.parseNotebook(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	d.assignIDs()
	return d, nil
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckOutput reports why Write would refuse a path, as far as that is known yet.
func (d *Document) CheckOutput(path string) error {
	if !slices.Contains([]string{".ipynb", ".html", ".htm"}, extension(path)) {
		return fmt.Errorf("cannot write %s: end the name in .html for a report, or .ipynb for a notebook", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	// A folder that takes no files must be found before a long run, not after it.
	probe, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return err
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil
	}
	switch source, err := os.Stat(d.location); {
	case !target.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is a folder or a device", path)
	case err == nil && os.SameFile(source, target):
		return fmt.Errorf("%s is the input itself; choose another name for the output", path)
	case d.inputs.Holds(path):
		return fmt.Errorf("%s was read as input by a cell; choose another name for the output", path)
	}
	return nil
}

// Write saves the document with the outputs that Run recorded, as a notebook or
// a report by the path's ending. It is atomic, and never replaces an input.
func (d *Document) Write(path string) error {
	if err := d.CheckOutput(path); err != nil {
		return err
	}
	encode := d.Report
	if extension(path) == ".ipynb" {
		encode = d.Notebook
	}
	content, err := encode()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

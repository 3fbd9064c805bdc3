// Package notebooks holds the bundled executable papers.
//
// Each is a script in _papers that repeats a published study, or shows a kind of study, and ends
// with a table of its claims. [Open] returns one as a document to run, and [Write] saves them all
// as Jupyter notebooks. The tests pin each claim's verdict in testdata.
package notebooks

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/suggest"
	"github.com/cadxlab/cadxlab/notebooks/document"
)

// The papers are scripts, in a folder that the go tool does not compile.
//
//go:embed _papers/*.go
var papers embed.FS

// Names lists the bundled notebooks in reading order, such as "0-quickstart".
func Names() (names []string) {
	entries, _ := papers.ReadDir("_papers") // it is embedded
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".go"); ok {
			names = append(names, name)
		}
	}
	return names
}

// Open returns a bundled notebook.
func Open(name string) (*document.Document, error) {
	script, err := papers.ReadFile("_papers/" + name + ".go")
	if err != nil {
		return nil, suggest.Unknown("notebook", name, Names())
	}
	return document.Parse(name+".go", script)
}

// Write puts every bundled notebook in dir as an .ipynb file, making dir if need
// be. It never replaces a file, and returns the paths that it wrote and that it
// kept as they were.
func Write(dir string) (written, kept []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, fmt.Errorf("cannot make the folder %s: %w", dir, errors.Unwrap(err))
	}
	for _, name := range Names() {
		path := filepath.Join(dir, name+".ipynb")
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			if err != nil {
				return written, kept, err
			}
			kept = append(kept, path)
			continue
		}
		if err := write(name, path); err != nil {
			return written, kept, err
		}
		written = append(written, path)
	}
	return written, kept, nil
}

func write(name, path string) error {
	d, err := Open(name)
	if err != nil {
		return err
	}
	content, err := d.Notebook()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

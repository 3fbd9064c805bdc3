package notebooks_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/net/html"

	"github.com/cadxlab/cadxlab/notebooks"
	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteKeepsWhatIsThere(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "papers")
	written, kept, err := notebooks.Write(dir)
	check(t, err)
	if len(written) != len(notebooks.Names()) || kept != nil || filepath.Base(written[0]) != "0-quickstart.ipynb" {
		t.Fatalf("wrote %v and kept %v", written, kept)
	}
	check(t, os.WriteFile(written[0], []byte("my edits"), 0o666))
	check(t, os.Remove(written[1]))
	again, _, err := notebooks.Write(dir)
	check(t, err)
	content, _ := os.ReadFile(written[0])
	if string(content) != "my edits" || len(again) != 1 || again[0] != written[1] {
		t.Errorf("wrote %v, and left %q", again, content)
	}
}

var all = flag.Bool("all", false, "also run the notebooks that take over ten seconds")

var quick = []string{"5-limited-data", "7-reader-study", "8-validation"}

// Each runs as a user gets it: written out, in an empty folder, at its default size.
func TestEveryNotebookRuns(t *testing.T) {
	dir := t.TempDir()
	_, _, err := notebooks.Write(dir)
	check(t, err)
	for _, name := range notebooks.Names() {
		t.Run(name, func(t *testing.T) {
			if !*all && !slices.Contains(quick, name) {
				t.Skip("it runs with -all, as in .ci/run")
			}
			verdicts, _ := os.ReadFile(filepath.Join("testdata", name+".txt")) // the quickstart makes no claims
			t.Chdir(t.TempDir())
			d, err := document.Read(filepath.Join(dir, name+".ipynb"))
			check(t, err)
			check(t, d.Run(t.Context(), stdlib.NewSession(stdlib.Settings{}), document.Console{Record: true}))
			report, err := d.Report()
			check(t, err)
			page, err := html.Parse(bytes.NewReader(report))
			check(t, err)
			checkProse(t, string(report))
			checkCaptions(t, page)
			checkLabels(t, page)
			if name != "0-quickstart" {
				checkVerdicts(t, page, string(verdicts))
				check(t, d.SetParameters(stdlib.NewSession(stdlib.Settings{}), []string{"full=true"}))
			}
		})
	}
}

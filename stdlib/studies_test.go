package stdlib

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/engine/roc"
)

const projectTestdata = "../testdata"

// Each study in the top-level testdata must print its expected.txt, and so must
// the script that opens the stored files. testdata/README.md describes them.
func TestStudiesAndStoredFiles(t *testing.T) {
	studies := must(filepath.Glob(projectTestdata + "/studies/*/study.go"))
	if len(studies) == 0 {
		t.Fatal("there are no studies")
	}
	for _, script := range append(studies, projectTestdata+"/formats/open.go") {
		folder := must(filepath.Abs(filepath.Dir(script)))
		t.Run(filepath.Base(folder), func(t *testing.T) {
			output := runInCopy(t, folder, filepath.Base(script))
			path := filepath.Join(folder, "expected.txt")
			if *update {
				must(0, os.WriteFile(path, []byte(tidy(output)), 0o644))
			}
			if expected := string(must(os.ReadFile(path))); !matches(output, expected) {
				reportMismatch(t, path, output, expected)
			}
			// -update never rewrites the scores that the first release printed.
			released, err := os.ReadFile(filepath.Join(folder, "first-release", "scores.txt"))
			if err == nil && !strings.HasPrefix(output, string(released)) {
				t.Errorf("the first release's files gave\n%s\nand now give\n%s", released, output)
			}
		})
	}
}

var cellMarker = regexp.MustCompile(`(?m)^// %%.*`)

// runInCopy runs a script in a temporary copy of its folder, and returns what it printed and showed.
func runInCopy(t *testing.T, folder, script string) string {
	t.Chdir(t.TempDir())
	must(0, os.CopyFS(".", os.DirFS(folder)))
	session := NewSession(Settings{})
	var output strings.Builder
	for _, source := range cellMarker.Split(string(must(os.ReadFile(script))), -1) {
		text, err := dsltest.Run(t.Context(), session, script, source)
		if err != nil {
			t.Fatal(err)
		}
		output.WriteString(text)
	}
	return output.String()
}

// A stored file that the script does not name in its output is one that it may never open.
func TestEveryStoredFileIsOpened(t *testing.T) {
	formats := os.DirFS(projectTestdata + "/formats")
	opened := string(must(fs.ReadFile(formats, "expected.txt")))
	notStored := regexp.MustCompile(`\.(go|txt|score)$|^journal-1[./]`)
	for _, path := range append(must(fs.Glob(formats, "*")), must(fs.Glob(formats, "*/*"))...) {
		switch {
		case notStored.MatchString(path), path == "models", path == "first-release":
		case filepath.Ext(path) == ".curve": // a cell meets this format only inside a journal
			if _, err := roc.ParseCurve(must(fs.ReadFile(formats, path))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		case !strings.Contains(opened, filepath.Base(path)):
			t.Errorf("testdata/formats/open.go does not open %s", path)
		}
	}
}

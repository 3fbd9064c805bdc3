package stdlib

import (
	"fmt"
	"go/doc/comment"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/dsl/numbering"
)

// Every verb's help has an example, and every example in the help runs.
func TestHelpExamples(t *testing.T) {
	for _, doc := range docs() {
		var cells []string
		for _, block := range new(comment.Parser).Parse(doc.Text).Content {
			if code, ok := block.(*comment.Code); ok {
				cells = append(cells, code.Text)
			}
		}
		if doc.Topic != "" && cells == nil {
			t.Errorf("the verb %s has no example", doc.Name)
		}
		if cells != nil {
			t.Run(doc.Name, func(t *testing.T) { runExamples(t, cells) })
		}
	}
}

// The snippet must work in an empty session, or it would show the notebook's results as the user's.
func TestQuickstartSnippetUsesOnlyTheUsersData(t *testing.T) {
	notebook := must(os.ReadFile("../notebooks/_papers/0-quickstart.go"))
	snippet := regexp.MustCompile("(?ms)^// ```go\n(.*?)^// ```").FindSubmatch(notebook)
	if snippet == nil {
		t.Fatal("the quickstart has no snippet")
	}
	runOnUsersTable(t, regexp.MustCompile(`(?m)^// ?`).ReplaceAllString(string(snippet[1]), ""), "lesions.csv")
}

func TestReadmeSnippetComparesANetworkWithReaders(t *testing.T) {
	readme := must(os.ReadFile("../README.md"))
	snippet := regexp.MustCompile("(?ms)^```text\n(.*?)^```").FindSubmatch(readme)
	if snippet == nil {
		t.Fatal("the README has no snippet")
	}
	if output := runOnUsersTable(t, string(snippet[1]), "lesions.xlsx"); !strings.Contains(output, "Paired") {
		t.Errorf("got no paired comparison:\n%s", output)
	}
}

// runOnUsersTable runs a snippet with a small table in place of the file that it names.
func runOnUsersTable(t *testing.T, snippet, name string) (output string) {
	table := "patient,size,birads,pathology\n"
	for i := range 24 {
		class := i % 2
		size := i%7 + 3*class
		birads := 2 + i%3 + class
		table += fmt.Sprintf("P%d,%d,%d,%s\n", i, size, birads, []string{"benign", "malignant"}[class])
	}
	path := filepath.Join(t.TempDir(), "lesions.csv")
	must(0, os.WriteFile(path, []byte(table), 0o600))
	return runExamples(t, []string{strings.Replace(snippet, strconv.Quote(name), strconv.Quote(path), 1)})[0]
}

// runExamples runs cells in one new session, and returns what each printed and
// showed. It also checks that they are safe to paste: a cell that writes a file
// in the working folder would replace a user's file of that name.
func runExamples(t *testing.T, cells []string) (outputs []string) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Chdir(t.TempDir())
	// The folder of tempFile has another name in each run.
	temporaryFolder := regexp.MustCompile(regexp.QuoteMeta(temporary) + `/[^/\s]+`)
	session := NewSession(Settings{})
	var captions numbering.Register
	for i, source := range cells {
		output, err := dsltest.Run(captions.Begin(t.Context(), strconv.Itoa(i)), session, "the example", source)
		if err != nil {
			t.Fatal(err)
		}
		if written, _ := filepath.Glob("*"); written != nil {
			t.Fatalf("the example writes %s in the user's folder; give it a path from tempFile:\n%s", written, source)
		}
		outputs = append(outputs, temporaryFolder.ReplaceAllString(output, "/tmp/cadxlab"))
	}
	return outputs
}

package stdlib

import (
	"go/doc/comment"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// The go blocks of a page run in order, as cells of one session.
func TestManualExamples(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal(pages, err)
	}
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			var cells []string
			for _, block := range regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllSubmatch(text, -1) {
				cells = append(cells, string(block[1]))
			}
			runExamples(t, cells)
		})
	}
}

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

func runExamples(t *testing.T, cells []string) {
	t.Chdir(t.TempDir())
	session := NewSession(Settings{})
	for _, source := range cells {
		if _, err := dsltest.Run(t.Context(), session, "the example", source); err != nil {
			t.Fatal(err)
		}
	}
}

package notebooks_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// elements returns those below a node that have one of the names.
func elements(root *html.Node, names ...string) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(names, n.Data) {
			found = append(found, n)
		}
	}
	return found
}

func textOf(root *html.Node) (text string) {
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text += n.Data
		}
	}
	return text
}

func hasClass(n *html.Node, class string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "class" && slices.Contains(strings.Fields(a.Val), class)
	})
}

func checkProse(t *testing.T, report string) {
	t.Helper()
	if formula := regexp.MustCompile(`<code>(\$|\\begin).*?</code>`).FindString(report); formula != "" {
		t.Errorf("a formula is not typeset: %s", formula)
	}
	if !regexp.MustCompile(`(?s)<strong>Sources?\.</strong>.{40,400}(19|20)\d\d`).MatchString(report) {
		t.Error("it cites no source")
	}
}

// checkCaptions checks that every chart and table has a caption, and that the numbers count up.
func checkCaptions(t *testing.T, page *html.Node) {
	t.Helper()
	for _, output := range elements(page, "div") {
		if hasClass(output, "output") && len(elements(output, "figcaption")) != 1 {
			t.Errorf("an output has no caption: %.80q", textOf(output))
		}
	}
	counts := map[string]int{}
	for _, caption := range elements(page, "figcaption") {
		kind := "Table"
		if len(elements(caption.Parent, "svg")) > 0 {
			kind = "Figure"
		}
		counts[kind]++
		if want := fmt.Sprintf("%s %d. ", kind, counts[kind]); !strings.HasPrefix(textOf(caption), want) {
			t.Errorf("%q does not start with %q", textOf(caption), want)
		}
	}
	if counts["Figure"] == 0 || counts["Table"] == 0 {
		t.Errorf("it has only %v", counts)
	}
}

// checkLabels checks that charts and tables show no name from the code, such as error_q25, x1 or TDom.
func checkLabels(t *testing.T, page *html.Node) {
	t.Helper()
	name := regexp.MustCompile(`\w_\w|\bx\d\b|\b[A-Z]?[a-z]*[A-Z][a-z]+[A-Z]|\b[A-Z]{2}[a-z]{2}`)
	for _, figure := range elements(page, "figure") {
		for _, label := range elements(figure, "text", "th", "td") {
			if text := strings.NewReplacer("DeLong", "", "McNemar", "").Replace(textOf(label)); name.MatchString(text) {
				t.Errorf("%q is not in words", text)
			}
		}
	}
}

// checkVerdicts compares the table of claims with lines of "verdict: claim". A claim that disagrees needs a cause.
func checkVerdicts(t *testing.T, page *html.Node, want string) {
	t.Helper()
	got := ""
	for _, table := range elements(page, "table") {
		var header []string
		for _, cell := range elements(table, "th") {
			header = append(header, textOf(cell))
		}
		verdictColumn := slices.Index(header, "agrees")
		if verdictColumn < 0 || got != "" {
			continue
		}
		for _, row := range elements(table, "tr")[1:] {
			cells := elements(row, "td")
			claim, verdict := textOf(cells[0]), textOf(cells[verdictColumn])
			got += verdict + ": " + claim + "\n"
			if verdict == "no" && !strings.Contains(textOf(row), "Cause: ") {
				t.Errorf("%q disagrees, and gives no cause", claim)
			}
		}
	}
	if got == "" || got != want {
		t.Errorf("the verdicts are\n%s\nbut testdata has\n%s", got, want)
	}
}

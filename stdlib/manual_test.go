package stdlib

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// examplePattern matches a go block, and the output block that may follow it.
var examplePattern = regexp.MustCompile("(?ms)^```go\n(.*?)^```\n(?:\n*```output\n(.*?)^```\n)?")

// onlyPlots matches no output, or the text that stands for plots, which a reader would not see.
var onlyPlots = regexp.MustCompile(`\A(?:(?:Plot|Figure|  ).*\n)*\z`)

// manualPages returns the text of each page of the manual, by its absolute path.
func manualPages(t *testing.T) map[string]string {
	root := must(filepath.Abs(".."))
	paths := must(filepath.Glob(filepath.Join(root, "docs", "*.md")))
	if len(paths) == 0 {
		t.Fatal("the manual has no pages")
	}
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		pages[path] = string(must(os.ReadFile(path)))
	}
	return pages
}

// The go blocks of a page run in order, as cells of one session. An output block
// after one holds all that it prints and shows, and the paragraph after that
// quotes only figures of the example. Only an example that shows no text may lack one.
func TestManualExamples(t *testing.T) {
	for path, text := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkPage(t, path, text) })
	}
}

func checkPage(t *testing.T, path, text string) {
	examples := examplePattern.FindAllStringSubmatchIndex(text, -1)
	var cells []string
	for _, bounds := range examples {
		cells = append(cells, text[bounds[2]:bounds[3]])
	}
	outputs := runExamples(t, cells)

	updated := text
	for i, bounds := range slices.Backward(examples) {
		start, end := bounds[4], bounds[5]
		if start < 0 {
			if !onlyPlots.MatchString(tidy(outputs[i])) {
				t.Errorf("%s:%d: this example's output is not checked; add an empty output block and run with -update",
					filepath.Base(path), strings.Count(text[:bounds[1]], "\n"))
			}
			continue
		}
		where := fmt.Sprintf("%s:%d", filepath.Base(path), strings.Count(text[:start], "\n"))
		expected := text[start:end]
		switch {
		case matches(outputs[i], expected):
		case *update:
			expected = tidy(outputs[i])
			updated = updated[:start] + expected + updated[end:]
		default:
			reportMismatch(t, where, outputs[i], expected)
		}
		paragraph, _, _ := strings.Cut(strings.TrimLeft(text[bounds[1]:], "\n"), "\n\n")
		for _, figure := range unsupportedFigures(paragraph, cells[i]+expected) {
			t.Errorf("%s: the paragraph after this output quotes %s, which the example does not give", where, figure)
		}
	}
	if updated != text {
		must(0, os.WriteFile(path, []byte(updated), 0o644))
	}
}

var decimalPattern = regexp.MustCompile(`\d+\.(\d+)(%?)`)

// unsupportedFigures returns the decimals in a paragraph that are no rounding of one in the
// example. It leaves out those under three significant digits, such as a level of 0.05.
func unsupportedFigures(paragraph, example string) (figures []string) {
	if strings.HasPrefix(paragraph, "```") {
		return nil
	}
	for _, quoted := range decimalPattern.FindAllStringSubmatch(paragraph, -1) {
		digits := strings.TrimLeft(strings.NewReplacer(".", "", "%", "").Replace(quoted[0]), "0")
		if len(digits) < 3 {
			continue
		}
		// Half a unit of the last place, and a little more for the error of binary fractions.
		tolerance := 0.5001 * math.Pow10(-len(quoted[1]))
		if quoted[2] == "%" {
			tolerance /= 100
		}
		supports := func(given string) bool { return math.Abs(decimal(given)-decimal(quoted[0])) <= tolerance }
		if !slices.ContainsFunc(decimalPattern.FindAllString(example, -1), supports) {
			figures = append(figures, quoted[0])
		}
	}
	return figures
}

// decimal reads a number such as 0.25 or 25.0%.
func decimal(text string) float64 {
	digits, percent := strings.CutSuffix(text, "%")
	value := must(strconv.ParseFloat(digits, 64))
	if percent {
		return value / 100
	}
	return value
}

func TestQuotedFiguresMustComeFromTheExample(t *testing.T) {
	got := unsupportedFigures("At a level of 0.05: 0.938, 93.8%, 0.939, 12.5 and 12.5%.", "AUC 0.9375, size 12.5")
	if want := []string{"0.939", "12.5%"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	codePattern    = regexp.MustCompile("(?ms)^```.*?^```$")
	linkPattern    = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(text string) (names []string) {
	for _, heading := range headingPattern.FindAllStringSubmatch(codePattern.ReplaceAllString(text, ""), -1) {
		name := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	readme := pages[must(filepath.Abs("../README.md"))]
	for path, text := range pages {
		name := filepath.Base(path)
		if name != "README.md" && !strings.Contains(readme, "(docs/"+name) {
			t.Errorf("the README does not link to docs/%s", name)
		}
		if name == "reference.md" { // generated, and its signatures look like links
			continue
		}
		for _, link := range linkPattern.FindAllStringSubmatch(codePattern.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], name))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if link[2] != "" && !slices.Contains(anchors(string(must(os.ReadFile(target)))), link[2]) {
				t.Errorf("%s: %s has no heading #%s", name, filepath.Base(target), link[2])
			}
		}
	}
}

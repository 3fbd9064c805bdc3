package slips_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/stdlib"
	"github.com/cadxlab/cadxlab/stdlib/internal/slips"
)

const prelude = `%reset
t, clinical := loadTable("a.csv"), loadTable("b.csv")
data := t.Dataset(Table{Truth: "truth", Features: []string{"age", "size"}})
train, test := data.Split(0.5, 1)
model := trainLDA(train)
s := model.Score(test)
curve := roc(s)
x, n := 0.7, 4
xs, labels := []float64{1, 2, 4}, []int{0, 1, 1}`

// newSession returns a session in a folder with two tables.
func newSession(t *testing.T) *dsl.Session {
	t.Chdir(t.TempDir())
	lesions, patients := "patient,age,size,site,rating,truth\n", "patient,stage\n"
	for i := range 40 {
		site, truth := []string{"A", "B", "C"}[i%3], []string{"benign", "malignant"}[i%2]
		lesions += fmt.Sprintf("P%d,%d,%d,%s,%d,%s\n", i, 40+i*7%31, 5+i*5%13+i%2*4, site, 1+i%3+i%2, truth)
		patients += fmt.Sprintf("P%d,%d\n", i, i%4)
	}
	for name, text := range map[string]string{"a.csv": lesions, "b.csv": patients} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	session := stdlib.NewSession(stdlib.Settings{})
	mustRun(t, session, prelude)
	return session
}

func mustRun(t *testing.T, session *dsl.Session, source string) {
	t.Helper()
	if _, err := dsltest.Run(t.Context(), session, "cell", source); err != nil {
		t.Errorf("%s\nfails: %v", source, err)
	}
}

// refusal returns the compile error of a cell, without running it, or nil.
func refusal(session *dsl.Session, source string) *dsl.Error {
	_, err := session.Preview(dsl.Cell{Name: "cell", Source: source})
	failure, _ := errors.AsType[*dsl.Error](err)
	return failure
}

var instruction = regexp.MustCompile(`(?m)^(Write:|In place of|Leave out|Add this as)` +
	`(?: lines? (\d+)(?: to (\d+))?.*)?((?:\n    .*)*)`)

// follow changes a cell as some advice says, as a user would. It returns false if the advice has no correction.
func follow(source, advice string) (string, bool) {
	match := instruction.FindStringSubmatch(advice)
	if match == nil {
		return "", false
	}
	code := strings.Split(match[4], "\n    ")[1:]
	if match[1] == "Write:" {
		return strings.Join(code, "\n"), true
	}
	first, _ := strconv.Atoi(match[2])
	last, _ := strconv.Atoi(match[3])
	if last = max(first, last); match[1] == "Add this as" {
		last--
	}
	return strings.Join(slices.Replace(strings.Split(source, "\n"), first-1, last, code...), "\n"), true
}

// A slip is a cell with a mistake, the cell that its advice must lead to, and what the report must say.
type slip struct {
	cell, corrected string
	says            []string
}

// readSlips reads testdata/slips.txt, whose head describes it.
func readSlips(t *testing.T) (list []slip) {
	text, err := os.ReadFile("testdata/slips.txt")
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		var s slip
		for line := range strings.Lines(paragraph + "\n") {
			switch mark, rest, _ := strings.Cut(line, " "); mark {
			case "--":
			case "=>":
				s.corrected += rest
			case "says":
				s.says = append(s.says, strings.TrimSpace(rest))
			default:
				s.cell += line
			}
		}
		if s.cell != "" {
			list = append(list, slip{strings.TrimSuffix(s.cell, "\n"), strings.TrimSuffix(s.corrected, "\n"), s.says})
		}
	}
	return list
}

func TestSlipsGetACorrectionThatRuns(t *testing.T) {
	cases := readSlips(t)
	session := newSession(t)
	for _, c := range cases {
		_, err := dsltest.Run(t.Context(), session, "cell", c.cell)
		failure, ok := errors.AsType[*dsl.Error](err)
		if !ok || failure.Kind != dsl.CompileError {
			t.Errorf("%s\nis no compile error: %v", c.cell, err)
			mustRun(t, session, prelude)
			continue
		}
		corrected, _ := follow(c.cell, failure.Advice)
		report := strings.Join(strings.Fields(failure.Message+" "+failure.Advice), " ")
		omits := func(text string) bool { return !strings.Contains(report, text) }
		if corrected != c.corrected || slices.ContainsFunc(c.says, omits) {
			t.Errorf("%s\ngives %v\nwant %s %q", c.cell, failure, c.corrected, c.says)
		} else if corrected != "" {
			mustRun(t, session, corrected)
			mustRun(t, session, prelude)
		}
	}
}

func TestALaterErrorWithNoFixLeavesTheFirstItsCorrection(t *testing.T) {
	const cell = "d = load('a.csv')\nroc(held)"
	if got, _ := follow(cell, refusal(newSession(t), cell).Advice); got != "d := load(\"a.csv\")\nroc(held)" {
		t.Errorf("got %s", got)
	}
}

// Cells that are damaged at random either get no correction, or one that compiles.
func TestEveryCorrectionCompiles(t *testing.T) {
	cases := readSlips(t)
	session := newSession(t)
	random := rand.New(rand.NewPCG(1, 2))
	pieces := regexp.MustCompile(`\w+|\s+|.`)
	corrections := 0
	for range *rounds {
		tokens := pieces.FindAllString(cases[random.IntN(len(cases))].cell, -1)
		others := pieces.FindAllString(cases[random.IntN(len(cases))].cell, -1)
		at := random.IntN(len(tokens))
		insertion := []string{others[random.IntN(len(others))]}[:random.IntN(2)]
		cell := strings.Join(slices.Replace(tokens, at, at+random.IntN(2), insertion...), "")
		failure := refusal(session, cell)
		if failure == nil {
			continue
		}
		if regexp.MustCompile(`fault of its own|_options|_element|_type|ǁ`).MatchString(failure.Advice) {
			t.Errorf("%s\ngives %v", cell, failure)
		}
		corrected, ok := follow(cell, failure.Advice)
		if !ok || strings.HasPrefix(cell, "%") {
			continue
		}
		corrections++
		// A later line may still be wrong, if it has no fix.
		changed := strings.Count(corrected[:len(corrected)-commonSuffix(cell, corrected)], "\n")
		if again := refusal(session, corrected); again != nil && again.Trace[0].Line <= changed+1 {
			t.Errorf("%s\ngives %v\nand then %v", cell, failure, again)
		}
	}
	if corrections < *rounds/10 {
		t.Errorf("only %d cells were corrected", corrections)
	}
}

var rounds = flag.Int("rounds", 400, "the number of damaged cells to try")

func commonSuffix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func TestHintsNameWhatExists(t *testing.T) {
	session := newSession(t)
	for _, example := range slips.QuotedCode() {
		mustRun(t, session, example)
	}
	for ours := range slips.ForeignNames() {
		if strings.Contains(ours, " ") {
			continue
		}
		if text, err := session.Help(ours); err != nil || strings.HasPrefix(text, "Help on") {
			t.Errorf("the phrasebook names %s, which has no help", ours)
		}
	}
}

func TestSlipsThatCompileGetAWarning(t *testing.T) {
	session := newSession(t)
	for source, want := range map[string]string{
		"n ^ 2":                          "not a power",
		"y := 2^n":                       "not a power",
		"share := 7/10":                  "float64(7) / float64(10)",
		"x * (3/2)":                      "drops the fraction",
		"m := 3\nshare := n / (n + m)":   "line 2: n / (n + m) divides",
		"n / len(xs)":                    "float64(n) / float64(len(xs))",
		"share := float64(n / len(xs))":  "drops the fraction",
		`t.With("site", 'A').Len()`:      `write "A"`,
		"print(data)":                    "Write show in",
		"half := n / 2\nxs[len(xs)/2]":   "",
		"7.0/10 + x/2 + float64(n)/3":    "",
		"y := 10 / 2\nn ^ 1":             "",
		"print(x, n)":                    "Write fmt.Println in",
		"println(x, n)":                  "",
		"time.Second / 3\n":              "",
		"row := float64(n / 3)\n1e3 / 7": "",
	} {
		front := new(dsltest.Recorder)
		if _, err := session.Run(t.Context(), dsl.Cell{Source: source}, front); err != nil {
			t.Fatal(err)
		}
		got := front.Err.String()
		if !strings.Contains(got, want) || strings.Contains(got, "Warning") != (want != "") {
			t.Errorf("%s prints %q, want %q", source, got, want)
		}
	}
}

func TestTheManualQuotesTheMessageAsItIs(t *testing.T) {
	page, err := os.ReadFile("../../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	const cell = "data = load('a.csv', truth='pathology')"
	_, err = dsltest.Run(t.Context(), stdlib.NewSession(stdlib.Settings{}), "In [1]", cell)
	if !strings.Contains(string(page), fmt.Sprint("```text\n", err, "\n```")) {
		t.Errorf("docs/language.md does not have this message:\n%v", err)
	}
}

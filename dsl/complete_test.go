package dsl_test

import (
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// cursor splits a text at its "‸".
func cursor(marked string) (string, int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func preparedSession(t *testing.T) *dsl.Session {
	session := newSession()
	mustRun(t, session, `type größe struct{ width, weight float64 }
		func (g größe) wide() bool { return g.width > 1 }
		box, data := größe{}, dataset([][]float64{{1}, {2}}, []int{0, 1})`)
	return session
}

func TestComplete(t *testing.T) {
	session := preparedSession(t)
	for marked, want := range map[string]string{
		"trainL‸":                         "trainLDA trainLogistic",
		"x := grö‸":                       "größe",
		"box.w‸":                          "weight wide width",
		"if box.wi‸":                      "wide width",
		"fmt.Println(data.Spl‸":           "Split",
		"data.Select(\"x1\").Nam‸()":      "Names",
		"for i := range 3 { strings.ToU‸": "ToUpper ToUpperSpecial",
		"slices.SortS‸":                   "SortStableFunc",
		"local := box\nfunc f(p größe) { p.we‸ }":    "weight",
		"another := box\nanother.wei‸":               "weight",
		"another := 1\nanot‸":                        "another",
		"trainBANN(data, BANN{Hid‸":                  "Hidden",
		"import \"gonum.org/v1/gonum/st‸":            "gonum.org/v1/gonum/stat gonum.org/v1/gonum/stat/distuv",
		"import (\n\t\"fmt\"\n\t\"container/h‸\"\n)": "container/heap",
		"%ti‸":             "%time",
		"fallt‸":           "fallthrough",
		"s := \"trainL‸":   "",
		"// trainL‸":       "",
		"data.par‸":        "",
		"1 +* ) nothing.‸": "",
	} {
		var got []string
		for _, match := range session.Complete(cursor(marked)).Matches {
			got = append(got, match.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q offers %q, want %q", marked, got, want)
		}
	}
}

func TestInspect(t *testing.T) {
	session := preparedSession(t)
	for marked, want := range map[string]string{
		"data‸set(":              "\tdataset([][]float64{{1, 2}, {3, 5}}, []int{0, 1})",
		"trainBANN(data, ‸":      "Options: type BANN struct",
		"data.Split‸":            "the rows of a case stay together",
		"da‸ta":                  "var data *Dataset",
		"box.wi‸de()":            "func (größe).wide() bool",
		"BANN{Hid‸den: 1}":       "Hidden int",
		"math.Sq‸rt(2)":          "func math.Sqrt(float64) float64",
		"roc := 1\nroc‸(scores)": "roc(",
	} {
		if got := session.Inspect(cursor(marked)); !strings.Contains(got, want) {
			t.Errorf("%q gives\n%s\nwant it to have %q", marked, got, want)
		}
	}
	if got := session.Inspect(cursor("unkno‸wn")); got != "" {
		t.Errorf("an unknown name gives %q", got)
	}
}

func TestHelp(t *testing.T) {
	session := preparedSession(t)
	for source, want := range map[string]string{
		"help()":              " crossValidate ",
		"help(dataset)":       "dataset(rows",
		"?dataset":            "dataset(rows",
		"dataset?":            "dataset(rows",
		"dataset\n":           "dataset(rows",
		"help(BANN)":          ".Hidden int",
		"help(Dataset.Split)": "stay together",
		"help(data)":          ".Split(",
		`help("dataset")`:     "dataset(rows",
	} {
		if got := mustRun(t, session, source); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s\nwant it to have %q", source, got, want)
		}
	}
	if _, err := dsltest.Run(t.Context(), session, "cell", "help(datset)"); err == nil ||
		!strings.Contains(err.Error(), "did you mean dataset?") {
		t.Errorf("a misspelt topic gives %v", err)
	}
}

func TestIsComplete(t *testing.T) {
	for want, sources := range map[string][]string{
		"complete": {
			"", "1", "x := 1 // note", "func f() {}\nf()", "%time x := 1", "?roc", "roc?",
			"for i := 0; i < 1; i++ {}",
		},
		"incomplete": {"for {", "f(1,", "x := 1 +", "s := `a", "/* a", "data.", "import (\n\"fmt\""},
		"invalid":    {"1 +* ) 2", "x := \"a", "x := := 1", "import = 7q"},
	} {
		for _, source := range sources {
			if got, _ := dsl.IsComplete(source); got != want {
				t.Errorf("%q is %s, want %s", source, got, want)
			}
		}
	}
}

// FuzzFront feeds any text to all that reads a cell without running it.
func FuzzFront(f *testing.F) {
	for _, seed := range []string{
		"type T[E any] struct{ e E }\nfunc (t *T[E]) M() E { return t.e }\nx := T[int]{1}\nvar y, z = x.M(), 2\ny",
		"import (m \"math\"; . \"strings\")\nconst (a = iota; b)\nroc := m.Pi\nroc(ToUpper(\"\"))",
		"%time type A = Dataset\nfunc (A) M() {}\nhelp(A.M)",
		"func () f() {}\nfunc (a, b T) g()\nvar _ = map[x]y{x: 1}",
	} {
		f.Add(seed, 9)
	}
	f.Fuzz(func(t *testing.T, source string, offset int) {
		session := newSession()
		dsl.IsComplete(source)
		session.Inspect(source, offset)
		if c := session.Complete(source, offset); c.Start < 0 || c.Start > c.End || c.End > len(source) {
			t.Errorf("the completion spans %d to %d", c.Start, c.End)
		}
		if _, err := session.Preview(dsl.Cell{Source: source}); err != nil &&
			strings.Contains(err.Error(), "fault of its own") {
			t.Error(err)
		}
	})
}

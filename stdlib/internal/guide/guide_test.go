package guide_test

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/stdlib"
	"github.com/cadxlab/cadxlab/stdlib/internal/guide"
)

func mustRun(t *testing.T, session *dsl.Session, source string) string {
	t.Helper()
	output, err := dsltest.Run(t.Context(), session, "cell", source)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// codeIn returns the first block of indented lines.
func codeIn(page string) string { return regexp.MustCompile(`(?m)(^    .*\n)+`).FindString(page) }

func TestOverviewFitsAScreenAndStartsWithAnExampleThatRuns(t *testing.T) {
	session := stdlib.NewSession(stdlib.Settings{})
	page := mustRun(t, session, "help()")
	lines := strings.Split(strings.TrimSpace(page), "\n")
	isWide := func(line string) bool { return utf8.RuneCountInString(line) > 90 }
	if len(lines) > 24 || slices.ContainsFunc(lines, isWide) || !strings.HasPrefix(lines[2], "    ") {
		t.Errorf("the overview is not a short page that starts with code:\n%s", page)
	}
	if output := mustRun(t, session, codeIn(page)); !strings.Contains(output, "AUC") {
		t.Errorf("the example gives %s", output)
	}
	for _, call := range regexp.MustCompile(`help\(".*?"\)`).FindAllString(page, -1) {
		mustRun(t, session, call)
	}
	mustRun(t, session, codeIn(mustRun(t, session, `help("python")`)))
}

func TestEveryVerbIsInATask(t *testing.T) {
	session := stdlib.NewSession(stdlib.Settings{})
	listed := guide.TaskNames()
	for _, name := range listed {
		if text, err := session.Help(name); err != nil || strings.HasPrefix(text, "Help on") {
			t.Errorf("a task lists %s, which has no help", name)
		}
	}
	verbs := 0
	for _, match := range session.Complete("", 0).Matches {
		if match.Kind == "function" && types.Universe.Lookup(match.Text) == nil {
			if verbs++; !slices.Contains(listed, match.Text) {
				t.Errorf("add the verb %s to a task in tasks.go", match.Text)
			}
		}
	}
	if verbs < 50 {
		t.Errorf("only %d verbs were found", verbs)
	}
}

func TestSearchPutsTheUsualVerbFirst(t *testing.T) {
	session := stdlib.NewSession(stdlib.Settings{})
	for query, want := range map[string]string{
		"csv":                 "loadTable",
		"excel":               "loadTable",
		"read_csv":            "loadTable",
		"roc curve":           "roc",
		"ROC":                 "type ROC", // a name wins
		"merge":               "Frame.Join",
		"join two tables":     "Frame.Join",
		"cross-validation":    "crossValidate",
		"random forest":       "trainForest",
		"logistic regression": "trainLogistic",
		"odds ratio":          "oddsRatios",
		"sample size":         "sampleSize",
		"train_test_split":    "Dataset.Split",
		"confusion matrix":    "Curve.At",
		"youden":              "Cutoff",
		"dicom":               "loadImages",
		"table 1":             "describe",
		"new column":          "Frame.With",
		"compare two AUCs":    "compare",
		"delong":              "compare",
	} {
		page, err := session.Help(query)
		first := strings.TrimSpace(strings.TrimPrefix(page, "Help on \""+query+"\":"))
		if line, _, _ := strings.Cut(first, "\n"); err != nil || !regexp.MustCompile(`\b`+want+`\b`).MatchString(line) {
			t.Errorf("%s gives %v\n%s\nwant %s first", query, err, page, want)
		}
	}
	if _, err := session.Help("xylophone"); err == nil {
		t.Error("a word that is nowhere in the help is found")
	}
}

func TestTabCompletesFilesColumnsAndValues(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"lesions.csv":            "patient,size,site,truth\nP1,1,A,benign\nP2,2,B,malignant\nP3,4,B,benign\n",
		"raw data/clinical.csv":  "patient,stage,\"a \"\"b\"\"\"\nP1,1,0\n",
		"raw data/.hidden":       "",
		"raw data/Überblick.txt": "",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	session := stdlib.NewSession(stdlib.Settings{})
	mustRun(t, session, `t, other := loadTable("lesions.csv"), loadTable("raw data/clinical.csv")
		data := t.Dataset(Table{Truth: "truth", Keep: []string{"site"}})
		s, path := data.Scores("size"), "lesions.csv"
		var none *Frame
		wide := example("wdbc").Table().Cut("band", "mean radius", 14).Dataset(Table{Keep: []string{"band"}})
		folded := crossValidate(wide, func(d *Dataset) Classifier { return trainLDA(d) }, CV{Folds: 2})`)
	for marked, want := range map[string]string{
		`load("‸`:                  "lesions.csv|raw data/",
		`load("L‸")`:               "lesions.csv",
		"loadTable(`raw data/‸":    "raw data/clinical.csv|raw data/Überblick.txt",
		`os.ReadFile("raw data/ü‸`: "raw data/Überblick.txt",
		`load("nowhere/‸`:          "",

		`t.Select("s‸`:                            "size|site",
		`t.Select("size", "p‸")`:                  "patient",
		`other.Column("a‸`:                        `a \"b\"`,
		`roc(data.Scores("siz‸`:                   "size",
		`subgroups(s, "sit‸`:                      "site",
		`load("lesions.csv", Table{Truth: "t‸`:    "truth",
		`load(path, Table{Keep: []string{"si‸`:    "size|site",
		`t.Join(other, Join{On: "‸`:               "patient",
		`t.Join(other).Where("sta‸`:               "stage",
		`t.Filter(func(r Row) bool { r.Text("t‸`:  "truth",
		`crossValidate(data, nil, CV{By: "sit‸`:   "site",
		"u := t.With(\"twice\", 1)\nu.Sort(\"tw‸": "twice",
		`subgroups(folded, "b‸`:                   "band", // its trainer is not called again
		`t.Titled("s‸`:                            "",
		`roc(s).Named("s‸`:                        "",
		`none.Select("x‸`:                         "",

		`t.Where("site", "‸`:                           "A|B",
		`t.Dataset(Table{Truth: "truth", Positive: "‸`: "benign|malignant",
		`load(path, Table{Missing: "‸`:                 "error|drop|impute",
		`load(path, Table{Missing: ‸`:                  `"error"|"drop"|"impute"`,
		`trainLogistic(data, Logistic{Penalty: "l‸"})`: "lasso",
		`s.ByCase("me‸`:                                "mean|median",
		`example("‸`:                                   "wdbc",
		`t.sel‸`:                                       "Select",
	} {
		var got []string
		completion := session.Complete(strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸"))
		for _, match := range completion.Matches {
			got = append(got, match.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s offers %q, want %s", marked, got, want)
		}
	}
}

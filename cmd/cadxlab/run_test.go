package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

// inFolder moves a test to a new folder with the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func runInProcess(stdin string, arguments ...string) (stdout string, err error) {
	var printed strings.Builder
	root := rootCommand()
	root.SetArgs(append([]string{"run"}, arguments...))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&printed)
	root.SetErr(new(strings.Builder))
	err = root.Execute()
	return printed.String(), err
}

func fileText(name string) string {
	content, _ := os.ReadFile(name)
	return string(content)
}

func TestRunWritesAReportUpToAFailure(t *testing.T) {
	const table = "<i>size</i>,truth\n1,0\n2,1\n"
	inFolder(t, map[string]string{"in.csv": table, "paper.go": `// %% [markdown]
// # Title with $x^2$

// %% tags=["parameters"]
n := 1
twice := 2 * n

// %%
fmt.Print(twice, input("? "))
load("in.csv", Table{Truth: "truth"}).Names()

// %%
line([]int{1, 2}, []int{3, 4}).With(Figure{Title: "<u>"})

// %%
fmt.Println("before")
panic("stop")

// %% [markdown]
// Never reached
`})
	printed, err := runInProcess("<b>\n", "paper.go", "-p", "n=21", "-o", "paper.html")
	if want := "42<b>\n[<i>size</i>]\nPlot: <u>\n  line of 2 points\nbefore\n"; printed != want {
		t.Errorf("printed %q, not %q", printed, want)
	}
	if err == nil || !strings.Contains(err.Error(), "paper.go (cell 4), line 17") {
		t.Errorf("failed with %v", err)
	}
	report := fileText("paper.html")
	for _, want := range []string{
		"<title>Title with x2</title>", "<msup>", "<details", "42&lt;b&gt;", "&lt;u&gt;</text>",
		"incomplete", "panic: stop",
		"cadxlab run paper.go -p n=21", "<td>n</td><td><code>21<",
		fmt.Sprintf("<td>in.csv</td><td><code>%x<", sha256.Sum256([]byte(table))),
	} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %s", want)
		}
	}
	for _, unwanted := range []string{"<b>", "<i>", "<u>", "Never reached", "<script", `src="http`} {
		if strings.Contains(report, unwanted) {
			t.Errorf("the report holds %s", unwanted)
		}
	}
}

func TestRunRefusesBeforeAnythingRuns(t *testing.T) {
	const notebook = `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "fmt.Println(1)"}]}`
	const script = "fmt.Println(1)\n// %% tags=[\"parameters\"]\nreps := 1"
	inFolder(t, map[string]string{"a.go": script, "a.ipynb": notebook, "a.py": ""})
	for arguments, want := range map[string]string{
		"a.go -p rep=2":            `did you mean "reps"`,
		"a.go -p reps=many":        "not a whole number",
		"a.go -p reps=1 -p reps=2": "given twice",
		"a.ipynb -p reps=1":        "no parameters cell",
		"a.go -o a.pdf":            "end the name in .html",
		"a.go -o absent/a.html":    "no folder absent",
		"a.go --journal=":          "needs a folder",
		"a.ipynb -o ./././a.ipynb": "the input itself",
		"absent.go":                "cannot read absent.go",
		"a.py":                     "neither a script",
	} {
		printed, err := runInProcess("", strings.Fields(arguments)...)
		if printed != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("run %s printed %q and failed with %v, not %s", arguments, printed, err, want)
		}
	}
	if fileText("a.ipynb") != notebook {
		t.Error("the notebook was changed")
	}
}

func TestRunKeepsAFileThatACellRead(t *testing.T) {
	inFolder(t, map[string]string{"a.go": `os.ReadFile("page.html")`, "page.html": "precious"})
	if _, err := runInProcess("", "a.go", "-o", "page.html"); err == nil || fileText("page.html") != "precious" {
		t.Errorf("failed with %v, and left %.20q", err, fileText("page.html"))
	}
}

func TestRunWritesWhereItStarted(t *testing.T) {
	inFolder(t, map[string]string{"a.go": `os.Mkdir("inner", 0o777); os.Chdir("inner")`})
	if _, err := runInProcess("", "a.go", "-o", "a.html"); err != nil || fileText("../a.html") == "" {
		t.Errorf("there is no report beside the script (%v)", err)
	}
}

func TestRunFollowsTagsAndPapermillsValues(t *testing.T) {
	inFolder(t, map[string]string{"a.ipynb": `{"nbformat": 4, "cells": [
		{"cell_type": "code", "source": "a, b := 1, 1", "metadata": {"tags": ["parameters"]}},
		{"cell_type": "code", "source": "# Parameters\na = 2\nb = 2\n"},
		{"cell_type": "code", "source": "a = 9", "metadata": {"tags": ["skip-execution"]}},
		{"cell_type": "code", "source": "panic(1)", "metadata": {"tags": ["raises-exception"]}},
		{"cell_type": "code", "source": "fmt.Println(a, b)"}]}`})
	for _, c := range [][2]string{{"a.ipynb", "2 2\n"}, {"a.ipynb -p b=3 -o b.ipynb", "2 3\n"}, {"b.ipynb", "2 3\n"}} {
		if printed, err := runInProcess("", strings.Fields(c[0])...); err != nil || printed != c[1] {
			t.Errorf("run %s printed %q, not %q (%v)", c[0], printed, c[1], err)
		}
	}
}

func TestRunRecordsOnlyWhatRemainsAndFits(t *testing.T) {
	inFolder(t, map[string]string{"a.go": `fmt.Println("gone" + "!")
clearOutput()
fmt.Print(strings.Repeat("0123456789", 1_200_000))`})
	printed, err := runInProcess("", "a.go", "-o", "a.html")
	report := fileText("a.html")
	isCut := len(report) <= 11<<20 && !strings.Contains(report, "gone!") && strings.Contains(report, "the rest is cut")
	if err != nil || len(printed) != 12_000_006 || !isCut {
		t.Errorf("printed %d bytes and wrote %d (%v)", len(printed), len(report), err)
	}
}

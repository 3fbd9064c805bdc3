package guide_test

import (
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/stdlib"
)

// The tables in testdata are synthetic. The figures come from running the page's other columns on them.
func TestTheLinesBesidePythonAndRGiveTheirResults(t *testing.T) {
	page, err := os.ReadFile("../../../docs/from-python-and-r.md")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	session := stdlib.NewSession(stdlib.Settings{})

	// A row has a step's name, and then our line and two others.
	row := regexp.MustCompile("(?m)^\\|(?: (\\d+) \\|)? [^|`]+ \\| `([^`]+)` \\| [^|]+ \\| `[^`]+` \\|$")
	steps := map[string]string{}
	for _, match := range row.FindAllStringSubmatch(string(page), -1) {
		mustRun(t, session, match[2])
		steps[match[1]] = match[2]
	}
	if delete(steps, ""); len(steps) != 30 {
		t.Fatalf("the page has %d steps", len(steps))
	}

	for expression, want := range map[string]float64{
		"t.Len()":             78,
		steps["8"] + ".Len()": 24,
		steps["9"] + ".Len()": 51,
		steps["12"] + `.Where("site", "B").Column("count")[0]`: 27,
		steps["13"] + `.Where("site", "B").Column("size")[0]`:  16.7111111111,
		"trainLogistic(data).Coefficients(1)[1]":               0.2503556709, // glm
		steps["25"]:                                            0.7646464646,
		`roc(data.Scores("size"), ROC{Interval: "wald"}).Low`:  0.6578252652,
		steps["27"] + ".P":                                     0.2540776253,
		steps["28"]:                                            13.8,
		steps["29"] + ".FP":                                    19,
		steps["29"] + ".TP":                                    26,
	} {
		got, err := strconv.ParseFloat(strings.TrimSpace(mustRun(t, session, expression)), 64)
		if err != nil || math.Abs(got-want) > 1e-7 {
			t.Errorf("%s is %v, want %v (%v)", expression, got, want, err)
		}
	}
}

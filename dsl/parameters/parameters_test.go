package parameters_test

import (
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/dsl/parameters"
	"github.com/cadxlab/cadxlab/stdlib/imports"
)

func newSession() *dsl.Session { return dsl.NewSession(dsl.Library{Packages: imports.Packages()}) }

// valueOfX runs a cell, and returns the type and value of its x, or the failure.
func valueOfX(t *testing.T, session *dsl.Session, source string, err error) string {
	printed := ""
	if err == nil {
		printed, err = dsltest.Run(t.Context(), session, "cell", source+"\nfmt.Printf(\"%T %v\", x, x)")
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return printed
}

func check(t *testing.T, cell, given, got, want string) {
	t.Helper()
	cause, fails := strings.CutPrefix(want, "error: ")
	if fails && !(strings.HasPrefix(got, "error: ") && strings.Contains(got, cause)) || !fails && got != want {
		t.Errorf("%s with %s: got %q, want %q", cell, given, got, want)
	}
}

func TestCommandLineValues(t *testing.T) {
	for _, c := range [][3]string{
		{"x := 1", "x=010", "int 10"},
		{"x := 1", "x=1e6", "int 1000000"},
		{"x := 1", "x=-9007199254740993", "int -9007199254740993"},
		{"x := 1", "x=2.5", "error: not a whole number"},
		{"x := 1", "x=1.00000000000000001", "error: not a whole number"},
		{"x := 1", "x=1,000", "error: not a whole number"},
		{"x := 1", "x=os.Getpid()", "error: not a whole number"},
		{"x := 1", "x=", "error: not a whole number"},
		{"var x uint8 = 1", "x=256", "error: in its range"},
		{"x := 0.5", "x=3", "float64 3"},
		{"x := 0.5", "x=-inf", "float64 -Inf"},
		{"x := 0.5", "x=0,5", "error: not a number"},
		{"x := float32(1)", "x=0.1", "float32 0.1"},
		{"x := false", "x=True", "bool true"},
		{"x := true", "x=maybe", "error: not true or false"},
		{`x := "a"`, `x=C:\new "b", c=d`, `string C:\new "b", c=d`},
		{`x := "a"`, "x=", "string "},
		{"x := time.Second", "x=90s", "time.Duration 1m30s"},
		{"x := []int{1}", "x=160, 1000", "[]int [160 1000]"},
		{"x := []int{1}", "x=[]int{2,3}", "[]int [2 3]"},
		{"x := []int{1}", "x=[]", "[]int []"},
		{"x := []int{1}", "x=1 2", "error: not a whole number"},
		{"x := []int{1}", "x=[1,", "error: cannot read"},
		{"x := []int{1}", "x=1]\n---\n[2", "error: cannot read"},
		{"x := []string{}", `x=no,007,"a, b"`, "[]string [no 007 a, b]"},
		{"x := []string{}", "x=&a b", "error: cannot read"},
		{"x := [][]float64{}", "x=[[1,2],[0.5]]", "[][]float64 [[1 2] [0.5]]"},
		{"x := [2]int{}", "x=1,2,3", "error: takes 2 values"},
		{"x := map[string][]any{}", "x={n: [1, 2.5, a, true]}", "map[string][]interface {} map[n:[1 2.5 a true]]"},
		{"x := struct{ A int }{}", "x=1", "error: only numbers"},
		{"var x int", "x=4", "int 4"},
		{"n, m := 1, 2\nx := n * m", "m=21", "int 21"},
		{"const n = 1\nx := n * 0.5", "n=3", "float64 1.5"},
		{"var (\n\tn = 1 // runs\n\tx = 2 * n\n)", "n=4", "int 8"},
		{"const n = 1\nx := 1 / n", "n=0", "error: does not compile with the new values"},
		{"var x, y int", "x=1", "error: parameter"},
		{"reps := 1", "rep=2", `error: did you mean "reps"`},
	} {
		session := newSession()
		settings, err := parameters.Parse([]string{c[1]})
		if err != nil {
			t.Fatal(err)
		}
		source := ""
		cells, _, err := parameters.Apply(session, []dsl.Cell{{Name: "cell", Source: c[0]}}, []int{0}, settings)
		if err == nil {
			source = cells[0].Source
		}
		check(t, c[0], c[1], valueOfX(t, session, source, err), c[2])
	}
}

// The Python is as papermill 2.7 writes it, with and without the formatter black.
func TestPapermillValues(t *testing.T) {
	for _, c := range [][3]string{
		{"n := 1\nx := 2 * n", "n = 21", "int 42"},
		{`x := ""`, `x = "Gr\xf6\xdfe \u2265 \U0001f642 \"a\" \\n #\t= b"`, "string Größe ≥ 🙂 \"a\" \\n #\t= b"},
		{`x := ""`, "x = 7", "error: with -r"},
		{`x := ""`, "x = True", "error: with -r"},
		{`x := ""`, `x = "007"`, "string 007"},
		{`x := []string{}`, `x = ["a", 1.1]`, "error: with -r"},
		{`x := ""`, "x = (\n    \"long\"\n)", "string long"},
		{`x := ""`, "x = None", "error: None"},
		{"x := false", "x = True", "bool true"},
		{"x := false", `x = "true"`, "bool true"},
		{"x := []float64{}", "x = [1e-05, float('inf'), -2]", "[]float64 [1e-05 +Inf -2]"},
		{"x := []string{}", "x = [\n    \"a=b\",\n    \"c\",\n]", "[]string [a=b c]"},
		{"x := []int{}", `x = "1,2"`, "[]int [1 2]"},
		{"x := map[string]bool{}", `x = {"a": True, "b": False}`, "map[string]bool map[a:true b:false]"},
		{"x := 1", "x = [1]", "error: single value"},
		{"x := 1", "y = 1", `error: unknown parameter "y"`},
		{"", "x = 1", "error: no parameters cell"},
	} {
		session, injected := newSession(), "# Parameters\n"+c[1]+"\n"
		if _, err := dsltest.Run(t.Context(), session, "previous", c[0]); err != nil || !parameters.Injected(injected) {
			t.Fatal(err)
		}
		source, err := parameters.FromPapermill(session, dsl.Cell{Name: "previous", Source: c[0]}, injected)
		check(t, c[0], c[1], valueOfX(t, session, source, err), c[2])
	}
}

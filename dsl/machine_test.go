package dsl_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// allocationsOf counts what a cell allocates. yaegi and reflection allocate on every turn of a loop.
func allocationsOf(t *testing.T, session *dsl.Session, cell string) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := dsltest.Run(t.Context(), session, "cell", cell); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

func TestLoopsAvoidReflection(t *testing.T) {
	const turns = 50_000
	const setup = `import ("math"; "math/rand"; "strings")
		type point struct{ x, y float64 }
		func (p point) norm() float64 { return math.Hypot(p.x, p.y) }
		type shape interface{ norm() float64 }
		func twice(x float64) float64 { return 2 * x }
		var s shape = point{3, 4}
		total := 0.0
		rng, seen := rand.New(rand.NewSource(1)), map[point]int{}
		half, root := func(x float64) float64 { return x / 2 }, math.Sqrt
		var text strings.Builder`
	session := newSession()
	allocationsOf(t, session, setup)
	for _, statement := range []string{
		"total += twice(half(root(float64(i))))",
		"total += s.norm() + point{1, float64(i)}.norm()",
		"total += rng.NormFloat64() + rand.Float64() + float64(rand.Intn(9))",
		"size, _ := math.Lgamma(float64(i)); total += size",
		"seen[point{1, float64(i % 9)}]++",
		"text.WriteByte('a')",
	} {
		loop := fmt.Sprintf("for i := range %d { %s }", turns, statement)
		if count := allocationsOf(t, session, loop); count > turns/2 {
			t.Errorf("%s: %d allocations in %d turns", statement, count, turns)
		}
	}
}

func TestTheEnvironmentCanChooseYaegiAlone(t *testing.T) {
	const turns = 10_000
	t.Setenv("CADXLAB_INTERPRETER", "yaegi")
	cell := fmt.Sprintf("func same(i int) int { return i }\nfor i := range %d { same(i) }", turns)
	if count := allocationsOf(t, newSession(), cell); count < turns {
		t.Errorf("only %d allocations in %d turns, so the machine ran the loop", count, turns)
	}
}

func TestEveryKindOfLoopCanBeInterrupted(t *testing.T) {
	onBothPaths(t, func(t *testing.T, newSession func() *dsl.Session) {
		for _, loop := range []string{
			"for {}",
			"for i := 0; i < 1; {}",
			"for x := 0.0; x < 1; {}",
			"for range 1 << 62 {}",
			"again: if len(os.Args) >= 0 { goto again }",
			"var f func(n int); f = func(n int) { if n > 0 { f(n - 1); f(n - 1) } }; f(90)",
			"sort.Slice([]int{1, 2}, func(i, j int) bool { for {} })",
			"done := make(chan int); go func() { for {} }(); <-done",
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
			_, err := dsltest.Run(ctx, newSession(), "cell", `import ("os"; "sort")`+"\n"+loop)
			cancel()
			if failure, ok := errors.AsType[*dsl.Error](err); !ok || failure.Kind != dsl.Interrupted {
				t.Errorf("%s: got %v, want an interrupt", loop, err)
			}
		}
		// A loop that did not stop would have been abandoned, and would still be running.
		for deadline := time.Now().Add(10 * time.Second); runsACell(); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("an interrupted loop is still running")
			}
		}
	})
}

func runsACell() bool {
	stacks := make([]byte, 1<<24)
	text := string(stacks[:runtime.Stack(stacks, true)])
	for goroutine := range strings.SplitSeq(text, "\n\n") {
		state, _, _ := strings.Cut(goroutine, "\n")
		if strings.Contains(state, "[runn") && strings.Contains(goroutine, "WithPrologue") {
			return true
		}
	}
	return false
}

// Both paths must report a failure in the same words, at the same place.
func TestFailuresAreReportedAlikeOnBothPaths(t *testing.T) {
	const setup = `import ("math/rand"; "sort")
		type pair struct{ a, b int }
		var (xs = []int{1}; ps = []pair{{}}; p *pair; m map[int]int; f func(); e any; n = -1; long [20]int)`
	for statement, want := range map[string]string{
		"xs[i+1]++":           "index out of range [1] with length 1",
		"_ = xs[uint64(n)]":   "index out of range [18446744073709551615] with length 1",
		"ps[n].b = 1":         "index out of range [-1]",
		"long[i+20] = 1":      "index out of range [20] with length 20",
		"xs = xs[:i+2]":       "slice bounds out of range [:2] with capacity 1",
		"p.b++":               "nil pointer dereference",
		"m[i] = 1":            "assignment to entry in nil map",
		"f()":                 "nil pointer dereference",
		"n = e.(int)":         "interface {} is nil, not int",
		"n %= i":              "integer divide by zero",
		"n <<= n":             "negative shift amount",
		"xs = make([]int, n)": "makeslice: len out of range",
		"v := []int{0, 5}; sort.Slice(v, func(i, j int) bool { return xs[v[i]] < xs[v[j]] })": "[5] with length 1",

		"n = rand.Intn(i)":        "invalid argument to Intn",
		"f = func() { f() }\nf()": "stack overflow: calls are nested more than 200000 deep",
	} {
		reports := map[string]string{}
		for path, newSession := range paths {
			cell := setup + "\nfor i := range 1 {\n_ = i\n" + statement + "\n}"
			_, err := dsltest.Run(t.Context(), newSession(), "cell", cell)
			reports[path] = fmt.Sprint(err)
		}
		line, _, _ := strings.Cut(statement, "\n")
		report := reports["machine"]
		if report != reports["yaegi"] || !strings.Contains(report, want) || !strings.Contains(report, line) {
			t.Errorf("want %q at %s, but got\n%s\nand from yaegi\n%s", want, line, report, reports["yaegi"])
		}
	}
}

func TestAJournalKeyIsTheSameOnBothPaths(t *testing.T) {
	const cell = `scale := 2.0
		func weigh(x float64) float64 { for range 3 { x *= scale }; return x }
		type box struct{ x float64 }
		func (b box) String() string { return "box" }
		trial := func(t Trial) Row {
			println("ran")
			return Row{"y": weigh(float64(t.Int("n"))), "name": fmt.Sprint(box{1})}
		}
		results := sweep(Grid{"n": {1, 2}}, 1, trial, Study{Journal: "journal"})`
	t.Chdir(t.TempDir())
	for i, session := range []*dsl.Session{newYaegiSession(), newSession()} {
		front := new(dsltest.Recorder)
		if _, err := session.Run(t.Context(), dsl.Cell{Name: "cell", Source: cell}, front); err != nil {
			t.Fatal(err)
		}
		if got, want := strings.Count(front.Err.String(), "ran\n"), []int{2, 0}[i]; got != want {
			t.Errorf("run %d made %d trials, want %d", i+1, got, want)
		}
	}
}

package dsl_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/stdlib/imports"
)

func mustRun(t *testing.T, session *dsl.Session, source string) string {
	t.Helper()
	out, err := dsltest.Run(t.Context(), session, "cell", source)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Each of these would run for ever, so returning at all shows that it was stopped.
func TestInterruptsKeepTheSession(t *testing.T) {
	session := newSession()
	mustRun(t, session, `kept, ticks := 7, new(atomic.Int64)
		get := func() int { return kept }
		var mu sync.Mutex
		func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
		func spin(depth int) { if depth > 0 { spin(depth - 1) }; for {} }`)
	for _, source := range []string{
		`for {}`,
		`again: goto again`,
		`fib(90)`,
		`spin(20000)`,
		`for { func() { defer func() { recover() }(); for {} }() }`,
		`time.Sleep(time.Hour)`,
		`<-make(chan int)`,
		`make(chan int) <- 1`,
		`select {}`,
		`var group sync.WaitGroup; group.Add(1); group.Wait()`,
		`mu.Lock(); defer mu.Unlock(); mu.Lock()`,
		`sort.Slice([]int{2, 1}, func(i, j int) bool { for {} })`,
		`for range func(yield func() bool) { for yield() {} } {}`,
		`go func() { for { ticks.Add(1) } }(); select {}`,
		`crossValidate(example("wdbc"), func(d *Dataset) Classifier { for {} })`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := dsltest.Run(ctx, session, "cell", source)
		cancel()
		if failure, ok := errors.AsType[*dsl.Error](err); !ok || failure.Kind != dsl.Interrupted ||
			!errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want an interrupt", source, err)
		}
	}
	got := mustRun(
		t,
		session,
		`before := ticks.Load(); time.Sleep(20 * time.Millisecond)
		fmt.Println(get(), fib(10), ticks.Load() == before, mu.TryLock())`,
	)
	if got != "7 55 true true\n" {
		t.Errorf("afterwards, got %q", got)
	}
}

func TestAnInterruptKeepsFinishedStatements(t *testing.T) {
	session := newSession()
	mustRun(t, session, `data, model := "first", 1`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cell := dsl.Cell{Source: `data := "second"; model := func() string { input(); for {} }()`}
	if _, err := session.Run(ctx, cell, &interrupter{cancel: cancel}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interrupt", err)
	}
	if got := mustRun(t, session, "fmt.Println(data, model+1)"); got != "second 2\n" {
		t.Errorf("afterwards, got %q", got)
	}
}

// An interrupter presses the stop button when it is asked for input.
type interrupter struct {
	dsltest.Recorder
	cancel func()
}

func (i *interrupter) Input(context.Context, string) (string, error) {
	i.cancel()
	return "", nil
}

func TestGoroutinesOutliveTheirCell(t *testing.T) {
	session := newSession()
	mustRun(t, session, `in, out := make(chan int), make(chan int)
		go func() { for n := range in { out <- 10 / n } }()`)
	if got := mustRun(t, session, "in <- 5\n<-out"); got != "2\n" {
		t.Errorf("got %q", got)
	}
	// Its panic is reported, but does not fail a cell that did not start it.
	front := new(dsltest.Recorder)
	for source := "in <- 0"; front.Err.Len() == 0; source = "time.Sleep(time.Millisecond)" {
		if _, err := session.Run(t.Context(), dsl.Cell{Source: source}, front); err != nil {
			t.Fatal(err)
		}
	}
	if got := front.Err.String(); !strings.Contains(got, "divide by zero") {
		t.Errorf("standard error has %q", got)
	}
}

func TestStreams(t *testing.T) {
	front := &dsltest.Recorder{Answers: []string{"Ada", "3 4"}}
	_, err := newSession().Run(t.Context(), dsl.Cell{Source: `
		name := input("Name? ")
		var a, b int
		fmt.Scan(&a, &b)
		w := csv.NewWriter(os.Stdout)
		w.Write([]string{name, "x,y"})
		w.Flush()
		os.Stdout.WriteString(strconv.Itoa(a * b))
		println("built", 1.5)
		log.SetFlags(0)
		log.Print("logged")`}, front)
	if out, messages := front.Out.String(), front.Err.String(); err != nil || out != "Ada,\"x,y\"\n12" ||
		messages != "built 1.5\nlogged\n" {
		t.Errorf("got %q, %q and %v", out, messages, err)
	}
}

func TestTimeMagicKeepsVariablesAndResult(t *testing.T) {
	session := newSession()
	if got := mustRun(t, session, "%time x := 2\nx * 3"); !strings.HasPrefix(got, "Wall time: ") ||
		!strings.HasSuffix(got, "s\n6\n") {
		t.Errorf("got %q", got)
	}
	if got := mustRun(t, session, "x\t% 2 +\n\tx % 3"); got != "2\n" {
		t.Errorf("a remainder was taken for a magic: %q", got)
	}
}

func TestPreviewRunsNothing(t *testing.T) {
	session, last := newSession(), "%time\nreps, rate := 10, base*2\nvar name string\nconst full = false\npanic(1)"
	bindings, err := session.Preview(dsl.Cell{Source: "base := 0.5; panic(0)"}, dsl.Cell{Source: last})
	var got []string
	for _, b := range bindings {
		got = append(got, b.Name+" "+b.Spelling+" = "+last[b.Start:b.End])
	}
	slices.Sort(got)
	if want := []string{"full bool = false", "name string = ", "rate float64 = base*2", "reps int = 10"}; err != nil ||
		!slices.Equal(got, want) {
		t.Errorf("got %q and %v", got, err)
	}
	if _, err := dsltest.Run(t.Context(), session, "cell", "base"); err == nil {
		t.Error("the preview declared a variable")
	}
}

func TestFingerprint(t *testing.T) {
	const base = `
		const scale = 2.000000000001
		type settings struct{ weights map[string]float64; next *settings }
		func (s settings) weight() float64 { return s.weights["a"] }
		func helper() float64 { return scale * config.weight() }
		config, unrelated := settings{weights: map[string]float64{"a": 1, "b": 2, "c": 3}}, 1
		config.next = &config
		extra := func() float64 { return 1 }
		for offset := range 1 { take(func() float64 { return helper() + extra() + float64(offset) }) }`
	fingerprint := func(source string) (parts map[string]string, err error) {
		var session *dsl.Session
		take := func(f func() float64) { parts, err = session.Fingerprint(f) }
		session = dsl.NewSession(dsl.Library{Packages: imports.Packages(), Verbs: map[string]any{"take": take}})
		mustRun(t, session, source)
		return parts, err
	}
	want, err := fingerprint(base)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, to, changes string }{
		{"}, 1\n", "}, 2 // a comment\n\n_ = func() {}\n", ""},
		{"2.000000000001", "2.000000000002", "function helper"},
		{`s.weights["a"]`, `s.weights["b"]`, "function weight"},
		{`"c": 3`, `"c": 4`, "variable config"},
		{"return 1 }", "return 2 }", "function literal,variable extra"},
		{"offset := range 1", "_, offset := range []int{5}", "variable offset"},
	} {
		got, err := fingerprint(strings.Replace(base, c.from, c.to, 1))
		changed := slices.DeleteFunc(
			slices.Sorted(maps.Keys(want)),
			func(part string) bool { return got[part] == want[part] },
		)
		if err != nil || strings.Join(changed, ",") != c.changes {
			t.Errorf("with %s: %q changed (%v), want %q", c.to, changed, err, c.changes)
		}
	}
	if _, err := fingerprint("jobs := make(chan float64); take(func() float64 { return <-jobs })"); err == nil ||
		!strings.Contains(err.Error(), "jobs") {
		t.Errorf("a channel gave %v", err)
	}
}

// Every name that cells may import must convert, and every generic one must compile.
func TestEveryImportWorks(t *testing.T) {
	session := newSession()
	for _, p := range imports.Packages() {
		if got := mustRun(t, session, "import each \""+p.Path+"\"\n"); got != "" {
			t.Errorf("importing %s printed %q", p.Path, got)
		}
		if len(session.Complete("each.", 5).Matches) == 0 {
			t.Errorf("package %s has no names", p.Path)
		}
	}
}

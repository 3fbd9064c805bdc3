package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// everyKind is a trial with each kind of result, and one that is often missing.
func everyKind(_ context.Context, t Trial) (frame.Row, error) {
	random := seed.New(t.Seed, "test")
	scores := data.Scores{Truth: []int{0, 0, 0, 1, 1, 1}}
	for _, class := range scores.Truth {
		scores.Value = append(scores.Value, random.NormFloat64()+float64(class))
	}
	curve, err := roc.New(scores, roc.Options{})
	row := frame.Row{
		"x": must(t.Float("n")) + random.Float64(), "odd": t.Seed%2 == 1, "word": fmt.Sprint("w", t.Seed%7),
		"curve": curve,
	}
	if t.Repeat == 1 {
		row["second"] = 1
	}
	return row, err
}

// A probe is a plan that counts its trials and keeps its messages.
type probe struct {
	Plan
	calls atomic.Int64
	told  []string
}

func newProbe(journal string) *probe {
	p := &probe{Plan: Plan{
		Grid: Grid{"n": {1, 2, 3}, "kind": {"a", "b"}}, Repeats: 4, Trial: everyKind,
		Options: Options{Journal: journal}, Reaches: map[string]string{"function trial": "1"},
		History: &History{executable: "test"},
	}}
	p.Tell = func(message string) { p.told = append(p.told, message) }
	return p
}

func (p *probe) run(ctx context.Context) (*frame.Frame, error) {
	plan := p.Plan
	p.calls.Store(0)
	p.told = nil
	plan.Trial = func(ctx context.Context, t Trial) (frame.Row, error) {
		p.calls.Add(1)
		return p.Trial(ctx, t)
	}
	return Run(ctx, plan)
}

// lines spells each row of a table in full, the header first.
func lines(f *frame.Frame) []string {
	spelt := []string{strings.Join(f.Names(), " ")}
	for row := range f.Len() {
		var cells []string
		for _, c := range f.Columns() {
			cells = append(cells, c.Exact(row))
			if c.Kind == frame.CurveKind {
				cells = append(cells, fmt.Sprint(c.Curves[row].(*roc.Curve).SE, c.Curves[row].(*roc.Curve).Threshold))
			}
		}
		spelt = append(spelt, strings.Join(cells, " "))
	}
	return spelt
}

func same(t *testing.T, got, want *frame.Frame) {
	t.Helper()
	if a, b := lines(got), lines(want); !slices.Equal(a, b) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(a, "\n"), strings.Join(b, "\n"))
	}
}

func TestResultsDependOnNeitherWorkersNorTheRestOfTheGrid(t *testing.T) {
	p := newProbe("")
	want := must(p.run(parallel.WithWorkers(t.Context(), 1)))
	if got := lines(want)[0]; got != "kind n repeat seed curve odd second word x" || want.Len() != 24 {
		t.Errorf("%d rows of %s", want.Len(), got)
	}
	same(t, must(p.run(parallel.WithWorkers(t.Context(), 5))), want)

	p.Grid, p.Repeats = Grid{"n": {[]float64{3, 9}, int8(2), 1.0}, "kind": {"b", "c", "a"}}, 6
	grown := must(p.run(t.Context()))
	oldPoints := must(must(grown.Except("n", 9)).Except("kind", "c"))
	same(t, must(must(oldPoints.Between("repeat", 0, 3)).Sort("kind", "n")), want)
}

func TestSeedsDifferExceptOverCommonNames(t *testing.T) {
	distinct := func(options Options) []float64 {
		p := newProbe("")
		p.Options = options
		return slices.Compact(slices.Sorted(slices.Values(must(must(p.run(t.Context())).Column("seed")))))
	}
	plain, reseeded := distinct(Options{}), distinct(Options{Seed: 1})
	if both := slices.Compact(slices.Sorted(slices.Values(slices.Concat(plain, reseeded)))); len(both) != 48 {
		t.Errorf("two studies of 24 trials have %d seeds", len(both))
	}
	if common := distinct(Options{Common: []string{"kind"}}); len(common) != 12 {
		t.Errorf("3 values and 4 repeats have %d seeds", len(common))
	}
	trial := (Trial{Seed: 5})
	if trial.SeedFor("a") == trial.SeedFor("b") || trial.SeedFor("a") == (Trial{Seed: 6}).SeedFor("a") {
		t.Error("SeedFor ignores its name or its trial")
	}
}

// A result that ignores a common parameter is the same trial twice, and tells no more for it.
func TestRowsThatShareASeedDoNotShrinkAStandardError(t *testing.T) {
	p := newProbe(t.TempDir())
	p.Common = []string{"kind"}
	for _, table := range []*frame.Frame{must(p.run(t.Context())), must(Load(t.Context(), p.Journal))} {
		table = must(table.Select("kind", "n", "x"))
		once := must(must(table.Where("kind", "a")).Where("n", 1))
		want := must(once.SD("x")) / 2
		for _, got := range []float64{
			must(once.SE("x")), must(must(table.Where("n", 1)).SE("x")),
			must(must(must(table.GroupBy("n")).SE("x")).Column("x"))[0], must(table.Plot("n", "x")).Series[0].SE[0],
		} {
			if !(math.Abs(got/want-1) < 1e-12) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestAFailingTrialIsNamedAndTheFinishedOnesAreKept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	whole, cause := must(newProbe("").run(t.Context())), errors.New("diverged")
	for _, journal := range []string{"", t.TempDir()} {
		p, failedSeed := newProbe(journal), 0
		p.Rescue = true
		p.Trial = func(ctx context.Context, trial Trial) (frame.Row, error) {
			if trial.Repeat == 2 {
				failedSeed = trial.Seed
				return nil, cause
			}
			return everyKind(ctx, trial)
		}
		_, err := p.run(parallel.WithWorkers(t.Context(), 1))
		message := fmt.Sprintf(`kind = "a", n = 1, repeat 2, seed %d failed: `+
			`diverged\n12 of 24 trials .* loadJournal\("(.*)"\)`, failedSeed)
		match := regexp.MustCompile(message).FindStringSubmatch(fmt.Sprint(err))
		if match == nil || !errors.Is(err, cause) {
			t.Fatalf("got %v", err)
		}
		same(t, must(Load(t.Context(), match[1])), must(whole.Where("repeat", 0, 1)))
	}
}

func TestATrialThatWasInterruptedIsNotRecorded(t *testing.T) {
	p := newProbe(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	p.Trial = func(context.Context, Trial) (frame.Row, error) { cancel(); return frame.Row{"half": 1}, nil }
	if _, err := p.run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if table, err := Load(t.Context(), p.Journal); err == nil {
		t.Errorf("the journal holds %v", lines(table))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	returning := func(row func(Trial) frame.Row) func(*probe) {
		return func(p *probe) { p.Trial = func(_ context.Context, t Trial) (frame.Row, error) { return row(t), nil } }
	}
	reading := func(read func(Trial) (any, error)) func(*probe) {
		return func(p *probe) {
			p.Grid["f"] = []any{2.5}
			p.Trial = func(_ context.Context, t Trial) (frame.Row, error) { _, err := read(t); return nil, err }
		}
	}
	for want, spoil := range map[string]func(*probe){
		"at least 1":          func(p *probe) { p.Repeats = 0 },
		"is nil":              returning(func(Trial) frame.Row { return frame.Row{"a": nil} }),
		"no values":           func(p *probe) { p.Grid["n"] = nil },
		"lists 2 twice":       func(p *probe) { p.Grid["n"] = []any{2, 2.0} },
		"no NaN":              func(p *probe) { p.Grid["n"] = []any{math.NaN()} },
		"it holds {}":         func(p *probe) { p.Grid["n"] = []any{struct{}{}} },
		`did you mean "kind"`: func(p *probe) { p.Common = []string{"kinds"} },
		"limit is 20000000":   func(p *probe) { p.Repeats = math.MaxInt },
		"make 8000000000000000000000 trials": func(p *probe) {
			many := []any{make([]struct{}, 1e7)}
			p.Grid["a"] = many
			p.Grid["b"] = many
			p.Grid["n"] = many
		},
		"cannot read the journal": func(p *probe) { p.Journal = os.DevNull },
		"needs Reaches":           func(p *probe) { p.Journal, p.Reaches = t.TempDir(), nil },
		"return fewer names": func(p *probe) {
			p.Repeats = 1
			returning(func(t Trial) frame.Row {
				row := frame.Row{}
				for i := range MaxColumns / 2 {
					row[fmt.Sprint(t.Seed, i)] = 1
				}
				return row
			})(p)
		},
		"rename the result":   returning(func(Trial) frame.Row { return frame.Row{"n": 99} }),
		"not a []float64":     returning(func(Trial) frame.Row { return frame.Row{"a": []float64{1}} }),
		"not a whole number":  reading(func(t Trial) (any, error) { return t.Int("f") }),
		"read it with String": reading(func(t Trial) (any, error) { return t.Float("kind") }),
		`unknown parameter`:   reading(func(t Trial) (any, error) { return t.Bool("z") }),
	} {
		p := newProbe("")
		spoil(p)
		if _, err := p.run(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q lacks %q", fmt.Sprint(err), want)
		}
	}
}

func TestNamesThatTheTableHasAnyway(t *testing.T) {
	trial := func(_ context.Context, t Trial) (frame.Row, error) {
		return frame.Row{"seed": 5, "repeat": t.Repeat}, nil
	}
	table := must(Run(t.Context(), Plan{Grid: Grid{"seed": {5}}, Repeats: 1, Trial: trial}))
	if got := lines(table)[0]; got != "seed repeat seed_" {
		t.Errorf("the columns are %s", got)
	}
}

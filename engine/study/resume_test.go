package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// expect runs a probe, and checks how many trials it computes and what it says.
func (p *probe) expect(t *testing.T, calls int, message string) *frame.Frame {
	t.Helper()
	table, err := p.run(t.Context())
	told := strings.Join(p.told, "\n")
	if err != nil || p.calls.Load() != int64(calls) || !strings.Contains(told, message) || message == "" && told != "" {
		t.Fatalf("%d trials ran, with %q and the error %v; want %d with %q", p.calls.Load(), told, err, calls, message)
	}
	return table
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestARerunComputesOnlyWhatIsMissing(t *testing.T) {
	p, plain := newProbe(t.TempDir()), newProbe("")
	want := plain.expect(t, 24, "")
	same(t, p.expect(t, 24, ""), want)
	same(t, p.expect(t, 0, "24 of 24 trials"), want)

	path := must(filepath.Glob(p.Journal + "/*/*"))[0]
	content := must(os.ReadFile(path))
	write(t, path, string(content[:len(content)-1]))
	same(t, p.expect(t, 1, "23 of 24 trials"), want)
	same(t, must(Load(t.Context(), p.Journal)), want)

	p.Grid["n"], p.Repeats = []any{4, 3}, 5
	plain.Grid, plain.Repeats = p.Grid, p.Repeats
	same(t, p.expect(t, 12, "8 of 20 trials"), plain.expect(t, 20, ""))
}

func TestANewKeyKeepsTheOldTrialsAndSaysWhatChanged(t *testing.T) {
	for changed, change := range map[string]func(*probe){
		"variable model":     func(p *probe) { p.Reaches["variable model"] = "2" },
		"function trial":     func(p *probe) { p.Reaches["function trial"] = "2" },
		"the study's Seed":   func(p *probe) { p.Seed = 1 },
		"the study's Common": func(p *probe) { p.Common = []string{"n"} },
		"the executable":     func(p *probe) { p.History = nil },
	} {
		p := newProbe(t.TempDir())
		old := p.expect(t, 24, "")
		change(p)
		current := p.expect(t, 24, changed+" changed since key")

		both := must(Load(t.Context(), p.Journal))
		keys := slices.Compact(must(both.Text("key")))
		if _, notes := both.Caption(); len(keys) != 2 || !strings.Contains(notes[1], "in "+changed+".") {
			t.Fatalf("the keys are %v, with the notes %q", keys, notes)
		}
		same(t, must(Load(t.Context(), p.Journal, keys[0])), old)
		same(t, must(Load(t.Context(), p.Journal, keys[1])), current)
	}
}

func TestTrialsAreReusedOnlyWhileTheirFilesStayTheSame(t *testing.T) {
	t.Chdir(t.TempDir())
	p := newProbe(t.TempDir())
	p.Trial = func(ctx context.Context, trial Trial) (frame.Row, error) {
		content, _ := inputs.ReadFile(ctx, "input")
		listed, _ := inputs.ReadDir(ctx, "images")
		matches, _ := inputs.Glob(ctx, "*.csv")
		own := fmt.Sprint("own-", trial.Seed)
		err := inputs.WriteFile(ctx, own, nil, 0o600)
		_, unread := inputs.ReadFile(ctx, own)
		row := frame.Row{"content": string(content), "images": len(listed) + len(matches)}
		return row, errors.Join(err, unread, os.Remove(own))
	}
	p.expect(t, 24, "")
	write(t, "input", "a")
	first := p.expect(t, 24, "file input changed")
	write(t, "input", "b")
	p.expect(t, 24, "file input changed")
	write(t, "input", "a")
	same(t, p.expect(t, 0, "24 of 24"), first)
	if all := must(Load(t.Context(), p.Journal)); all.Len() != 72 {
		t.Errorf("three contents left %d trials", all.Len())
	}

	t.Chdir(t.TempDir()) // the study moves
	write(t, "input", "a")
	p.expect(t, 0, "24 of 24")
	if err := os.Mkdir("images", 0o700); err != nil {
		t.Fatal(err)
	}
	p.expect(t, 24, "file images")
	write(t, "images/new", "")
	p.expect(t, 24, "file images")
	write(t, "other.txt", "")
	p.expect(t, 0, "24 of 24")
	write(t, "new.csv", "")
	p.expect(t, 24, "file *.csv")
}

func TestTasksShareWhatIsMissingWheneverTheyStart(t *testing.T) {
	p := newProbe(t.TempDir())
	task := func(round string, index, count, wantCalls int) *Task {
		t.Helper()
		p.Task = &Task{Round: round, Index: index, Count: count}
		if _, err := p.run(t.Context()); !errors.Is(err, ErrIncomplete) || p.calls.Load() != int64(wantCalls) {
			t.Fatalf("task %d of round %s ran %d trials, want %d, and ended with %v",
				index, round, p.calls.Load(), wantCalls, err)
		}
		return p.Task
	}
	for _, index := range []int{3, 0, 2} { // task 1 is lost
		task("1", index, 4, 6)
	}
	task("1", 0, 4, 0) // a requeued task
	if found := task("1", 0, 0, 0); found.Added != 18 || found.Missing != 6 {
		t.Fatalf("the collector found %+v", found)
	}
	for index := range 3 {
		task("2", index, 3, 2)
	}
	p.Task = &Task{Round: "2"}
	same(t, p.expect(t, 0, "24 of 24"), must(newProbe("").run(t.Context())))
}

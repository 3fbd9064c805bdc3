package dsl_test

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/dsl/internal/randprog"
)

var (
	programCount = flag.Uint64("programs", 100, "how many random programs to compare with compiled Go")
	firstSeed    = flag.Uint64("first-seed", 0, "the seed of the first random program")
	reduceCount  = flag.Int64("reduce", 0, "how many differing programs to shrink and print")
)

// TestRandomPrograms compares both paths with the go tool. For a long run:
//
//	go test ./dsl -run RandomPrograms -timeout 0 -programs 20000 -first-seed 1000
func TestRandomPrograms(t *testing.T) {
	const batch = 100
	var reduced atomic.Int64
	end := *firstSeed + *programCount
	for first := *firstSeed; first < end; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			var programs []randprog.Program
			for seed := first; seed < min(first+batch, end); seed++ {
				programs = append(programs, randprog.Generate(seed))
			}
			for i, want := range compiledResults(t, programs) {
				p := programs[i]
				if want.Err != nil {
					t.Errorf("seed %d: the generator's program fails when compiled: %v", p.Seed, want.Err)
					continue
				}
				for path := range paths {
					got := interpretedResult(t, p, path)
					if difference(got, want) == "" {
						continue
					}
					t.Errorf("seed %d on %s: %s", p.Seed, path, difference(got, want))
					if reduced.Add(1) <= *reduceCount {
						printReduced(t, p, path, got)
					}
				}
			}
		})
	}
}

func compiledResults(t *testing.T, programs []randprog.Program) []randprog.Result {
	results, err := randprog.Compiled(t.Context(), t.TempDir(), programs)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func interpretedResult(t *testing.T, p randprog.Program, path string) randprog.Result {
	cells, err := p.Cells()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	session, front := paths[path](), new(dsltest.Recorder)
	for i, source := range append([]string{randprog.Prelude}, cells...) {
		if _, err = session.Run(ctx, dsl.Cell{Name: fmt.Sprint("cell ", i), Source: source}, front); err != nil {
			break
		}
	}
	return randprog.Result{Output: front.Out.String(), Err: err}
}

func difference(got, want randprog.Result) string {
	if got.Err != nil {
		return fmt.Sprintf("%.600v", got.Err)
	}
	gotLines, wantLines := strings.Split(got.Output+"(end)", "\n"), strings.Split(want.Output+"(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d\n got  %.400q\n want %.400q", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}

// printReduced shrinks a program while it fails with a like error, or still prints something wrong.
func printReduced(t *testing.T, p randprog.Program, path string, first randprog.Result) {
	gist := func(err error) string {
		line, _, _ := strings.Cut(fmt.Sprint(err), "\n")
		return regexp.MustCompile(`\d+`).ReplaceAllString(line, "")
	}
	p = randprog.Reduce(p, func(candidates []randprog.Program) []bool {
		var want []randprog.Result
		if first.Err == nil || strings.Contains(first.Err.Error(), "panic") {
			want = compiledResults(t, candidates)
		}
		faulty := make([]bool, len(candidates))
		for i, candidate := range candidates {
			if want == nil || want[i].Err == nil {
				got := interpretedResult(t, candidate, path)
				faulty[i] = gist(got.Err) == gist(first.Err) && (want == nil || difference(got, want[i]) != "")
			}
		}
		return faulty
	})
	cells, _ := p.Cells()
	t.Logf("seed %d, reduced, after prelude.txt:\n%s\n%s", p.Seed, strings.Join(cells, "\n// %%\n"),
		difference(interpretedResult(t, p, path), compiledResults(t, []randprog.Program{p})[0]))
}

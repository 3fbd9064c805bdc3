package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/stdlib"
)

// The ways of running a workload.
const (
	viaGo      = "go"
	viaCell    = "cell"
	viaCommand = "command"
	viaPeers   = "peers"
)

// A run is one workload's measurements.
type run struct {
	Workload
	harness *harness
	ctx     context.Context

	seconds  map[string]float64 // for one unit, by way
	quality  map[string]float64
	peers    []peerLine
	notes    []string
	failures []string
}

func (h *harness) measure(ctx context.Context, w Workload) *run {
	w.Units = max(w.Units, 1)
	r := &run{
		Workload: w, harness: h, ctx: parallel.WithWorkers(ctx, 1),
		seconds: map[string]float64{}, quality: map[string]float64{},
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r.attempt("files", func() {
		folder := must(os.MkdirTemp("", "bench"))
		defer func() { check(errors.Join(os.Chdir(h.root), os.RemoveAll(folder))) }()
		check(os.Chdir(folder))
		if w.Files != nil {
			w.Files(r.b())
		}
		r.way(viaGo, w.Go != nil, r.api)
		r.way(viaCell, w.Cell != "", r.cell)
		r.way(viaCommand, w.Cell+w.Script != "", r.script)
		for _, p := range w.Peers {
			r.way(viaPeers, true, func() float64 { r.peer(p); return 0 })
		}
	})
	return r
}

func (r *run) b() *B { return &B{Ctx: r.ctx, run: r, quality: r.quality} }

func (r *run) way(name string, written bool, measure func() float64) {
	if written && slices.Contains(r.harness.ways, name) {
		r.attempt(name, func() {
			if seconds := measure(); seconds > 0 {
				r.seconds[name] = seconds / float64(r.Units)
			}
		})
	}
}

func (r *run) attempt(name string, part func()) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			r.failures = append(r.failures, fmt.Sprintf("%s (%s): %v", r.Name, name, p.error))
		default:
			panic(p)
		}
	}()
	part()
}

func (r *run) api() float64 {
	b := r.b()
	r.Go(b)
	return b.seconds
}

func (r *run) cell() float64 {
	session := stdlib.NewSession(stdlib.Settings{})
	must(session.Run(r.ctx, dsl.Cell{Name: "Setup", Source: r.Setup}, silent{}))
	return r.best(func() { must(session.Run(r.ctx, dsl.Cell{Name: "Cell", Source: r.Cell}, silent{})) })
}

func (r *run) script() float64 {
	const name = "workload.go"
	script := cmp.Or(r.Script, "// %%\n"+r.Setup+"\n\n// %%\n"+r.Cell+"\n")
	check(os.WriteFile(name, []byte(script), 0o600))
	binary := r.harness.binary()
	return r.best(func() { output(r.command(binary, append([]string{"run", name}, r.Args...)...)) })
}

func (r *run) best(job func()) float64 {
	runtime.GC()
	least := math.Inf(1)
	for start := time.Now(); math.IsInf(least, 1) || time.Since(start) < budget; {
		check(r.ctx.Err())
		before := r.harness.now()
		job()
		least = min(least, (r.harness.now() - before).Seconds())
	}
	return max(least, 1e-9)
}

// command prepares a process that is held to one thread.
func (r *run) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, program, args...)
	// These would tie the peers' linear algebra to a slower kernel than it would choose.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_")
	})
	cmd.Env = append(cmd.Env,
		"GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "NUMBA_NUM_THREADS=1")
	return cmd
}

// output runs a process, and fails the workload with its messages if it fails.
func output(cmd *exec.Cmd) []byte {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	printed, err := cmd.Output()
	if err != nil {
		check(fmt.Errorf("%w\n%s", err, messages.Bytes()))
	}
	return printed
}

// silent is a front end that drops everything.
type silent struct{}

func (silent) Stdout() io.Writer          { return io.Discard }
func (silent) Stderr() io.Writer          { return io.Discard }
func (silent) Show(dsl.Display)           {}
func (silent) Update(dsl.Display)         {}
func (silent) Clear(bool)                 {}
func (silent) Page(string)                {}
func (silent) Progress(parallel.Progress) {}

func (silent) Input(context.Context, string) (string, error) { return "", io.EOF }

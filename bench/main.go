// Bench times cadxlab beside its peers, and prints the ratios as Markdown.
//
//	go run ./bench [-cpu] [-via go,cell,command,peers] [-list] [workload...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/cadxlab/cadxlab/internal/memory"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A harness holds what all workloads of one invocation share.
type harness struct {
	root    string // of the repository
	cpu     bool
	ways    []string
	built   string // the command's path, once it is known
	started time.Time
}

func main() {
	defer runtime.KeepAlive(memory.Ballast()) // as the kernel does
	if err := bench(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench() error {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("finding the checkout: %w", err)
	}
	h := &harness{root: filepath.Dir(string(module)), started: time.Now()}
	ways := []string{viaGo, viaCell, viaCommand, viaPeers}
	flag.BoolVar(&h.cpu, "cpu", false, "measure processor time, not wall time, for a busy machine")
	flag.Func("binary", "time this cadxlab `command` instead of building one", func(path string) (err error) {
		h.built, err = filepath.Abs(path)
		return err
	})
	via := flag.String("via", strings.Join(ways, ","), "the `ways` to run each workload")
	list := flag.Bool("list", false, "list the workloads")
	profile := flag.String("profile", "", "write a CPU profile of the Go API and cells to this `file`")
	flag.Parse()
	h.ways = strings.Split(*via, ",")
	for _, way := range h.ways {
		if !slices.Contains(ways, way) {
			return suggest.Unknown("way", way, ways)
		}
	}
	if *list {
		fmt.Print(listing(workloads()))
		return nil
	}
	chosen, err := choose(workloads(), flag.Args())
	if err != nil {
		return err
	}

	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // the profiler reports no write errors either
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var runs []*run
	var failures []string
	for _, w := range chosen {
		if ctx.Err() != nil {
			break
		}
		began := time.Now()
		r := h.measure(ctx, w)
		fmt.Fprintf(os.Stderr, "%s: %.0f s\n", w.Name, time.Since(began).Seconds())
		runs = append(runs, r)
		failures = append(failures, r.failures...)
	}
	fmt.Print(h.report(runs, flag.NArg() == 0))
	if failures != nil {
		return errors.New(strings.Join(failures, "\n"))
	}
	return ctx.Err()
}

// choose returns the named workloads and the quick ones of the named subjects,
// or with no names, every quick one.
func choose(all []Workload, names []string) ([]Workload, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(all, func(w Workload) bool { return w.Long }), nil
	}
	var chosen []Workload
	for _, name := range names {
		var known []string
		before := len(chosen)
		inSubject := func(w Workload) bool { return strings.HasPrefix(w.Name, name+"/") }
		onlyLong := !slices.ContainsFunc(all, func(w Workload) bool { return inSubject(w) && !w.Long })
		for _, w := range all {
			known = append(known, w.Name)
			if w.Name == name || inSubject(w) && (!w.Long || onlyLong) {
				chosen = append(chosen, w)
			}
		}
		if len(chosen) == before {
			return nil, suggest.Unknown("workload", name, known)
		}
	}
	return chosen, nil
}

func (h *harness) path(name string) string { return filepath.Join(h.root, name) }

// binary builds the command on first use. The go tool skips the work if it is current.
func (h *harness) binary() string {
	if h.built == "" {
		folder := h.path("dist/bench") + string(filepath.Separator)
		build := exec.CommandContext(context.Background(), "go", "build", "-o", folder, "./cmd/cadxlab")
		build.Dir = h.root
		output(build)
		h.built = must(exec.LookPath(folder + "cadxlab"))
	}
	return h.built
}

func (h *harness) clock() string {
	if h.cpu {
		return "processor"
	}
	return "wall"
}

func (h *harness) now() time.Duration {
	if h.cpu {
		return cpuTime()
	}
	return time.Since(h.started)
}

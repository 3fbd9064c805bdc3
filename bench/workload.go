package main

import (
	"context"
	"fmt"
	"time"
)

// A Workload is one job, written once for each way of running it. Every way is
// optional, and all run in one empty folder.
type Workload struct {
	Name  string // subject/job, such as "roc/compare"
	About string // the job and its size, in a few words

	Files  func(b *B) // writes input files, untimed, before anything else runs
	Go     func(b *B) // prepares, then calls b.Time once
	Setup  string     // an untimed cell
	Cell   string     // the timed cell; `cadxlab run` is timed on Setup and Cell together
	Script string     // a whole script, which `cadxlab run` is timed on in place of Setup and Cell
	Args   []string   // more arguments for `cadxlab run`
	Peers  []Peer

	Units  int  // how many like jobs, such as images, one timed run holds; times are for one
	Long   bool // a study that is not part of the default run
	Kernel bool // the peer script also times cadxlab, which it finds in $CADXLAB

	Target float64 // how many times faster than each peer it should be; usualTarget by default
}

// subjects make the workloads, in the order of their files' names.
var subjects []func() []Workload

// register adds a file's workloads. The file calls it from init.
func register(more ...func() []Workload) { subjects = append(subjects, more...) }

func workloads() (all []Workload) {
	for _, subject := range subjects {
		all = append(all, subject()...)
	}
	return all
}

// B is what a workload's Go functions work with.
type B struct {
	Ctx context.Context

	run     *run
	seconds float64
	quality map[string]float64
}

// Time measures job: the best of as many runs as start within the time budget.
func (b *B) Time(job func()) { b.seconds = b.run.best(job) }

// Report notes a figure of quality, such as an error or an area, beside the times.
func (b *B) Report(name string, value float64) { b.quality[name] = value }

// Printf adds a line of Markdown under the table. Long studies report through it.
func (b *B) Printf(format string, arguments ...any) {
	b.run.notes = append(b.run.notes, fmt.Sprintf(format, arguments...))
}

// Binary returns the path of the cadxlab command.
func (b *B) Binary() string { return b.run.harness.binary() }

// Path returns the path of a file in the repository.
func (b *B) Path(name string) string { return b.run.harness.path(name) }

// A failure ends one part of a workload. The others still run.
type failure struct{ error }

// check fails the workload on an error.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// must returns a call's value, or fails the workload.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// budget is how long a job is repeated for. The peers use the same rule.
const budget = 300 * time.Millisecond

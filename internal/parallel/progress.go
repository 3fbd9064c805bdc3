package parallel

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// reportEvery spaces reports out. Work that ends sooner is never reported.
const reportEvery = 300 * time.Millisecond

// Progress is the state of the outermost task.
type Progress struct {
	Label       string
	Done, Total int
	Elapsed     time.Duration
	Finished    bool // the last report of a task, whether or not it succeeded
}

// Remaining estimates the time left. It is zero until a step is done.
func (p Progress) Remaining() time.Duration {
	if p.Done == 0 || p.Done >= p.Total {
		return 0
	}
	return time.Duration(float64(p.Elapsed) * float64(p.Total-p.Done) / float64(p.Done))
}

type reporterKey struct{}

type reporter struct {
	report func(Progress)
	busy   atomic.Bool
}

// WithProgress returns a context whose tasks are reported, one call at a time.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, reporterKey{}, &reporter{report: report})
}

// A Task counts the steps of long work. A nil Task does nothing.
type Task struct {
	reporter *reporter
	label    string
	total    int
	start    time.Time
	done     atomic.Int64

	mu       sync.Mutex
	timer    *time.Timer
	reported bool
	ended    bool
}

// Begin starts a task, which the caller must End. It returns nil while another
// task is running, so that only the outermost one shows.
func Begin(ctx context.Context, label string, total int) *Task {
	r, ok := ctx.Value(reporterKey{}).(*reporter)
	if !ok || !r.busy.CompareAndSwap(false, true) {
		return nil
	}
	t := &Task{reporter: r, label: label, total: total, start: time.Now()}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer = time.AfterFunc(reportEvery, t.tick)
	return t
}

// Advance counts finished steps. It is cheap, and safe from any goroutine.
func (t *Task) Advance(steps int) {
	if t != nil {
		t.done.Add(int64(steps))
	}
}

// End finishes the task.
func (t *Task) End() {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return
	}
	t.ended = true
	t.timer.Stop()
	if t.reported {
		t.report()
	}
	t.reporter.busy.Store(false)
}

func (t *Task) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended {
		t.reported = true
		t.report()
		t.timer.Reset(reportEvery)
	}
}

func (t *Task) report() {
	t.reporter.report(Progress{
		Label: t.label, Done: min(int(t.done.Load()), t.total), Total: t.total,
		Elapsed: time.Since(t.start), Finished: t.ended,
	})
}

package rt

import (
	"context"
	"go/token"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// A verb may call a cell's function in parallel, and a study may skip it. So the
// function must leave all that it can reach from outside as it found it. A watch
// takes a snapshot before the first call, and compares it when the verb returns.
//
// A change that is undone before then races all the same. Two things find those:
// a watch also compares now and then while the calls run, and package lower lists
// a function's plain assignments to outer variables.

// A watch observes one closure for the length of one verb.
type watch struct {
	*snapshot
	life    *life
	ofVerb  *Closure               // nil if it lasts for only one call
	culprit atomic.Pointer[string] // the first variable that was found changed

	eager atomic.Bool // comparing has taken so little time yet that each call is a chance to

	mu    sync.Mutex
	spent time.Duration // on comparing while it was eager
	timer *time.Timer   // of the next comparison; nil once the watch has ended
}

const (
	eagerTime   = 200 * time.Microsecond
	leastPause  = 2 * time.Millisecond
	pauseFactor = 100 // a pause is this many times as long as a comparison
)

func (r *Runtime) startWatch(c *Closure, forVerb bool) *watch {
	w := &watch{life: r.life.Load()}
	if forVerb {
		w.ofVerb = c
	}
	var enclosing *snapshot
	if outer := w.life.watch.Load(); outer != nil {
		enclosing = outer.snapshot
	}
	start := time.Now()
	w.snapshot = r.takeSnapshot(c, enclosing)
	taken := time.Since(start) // longer than a comparison takes
	w.eager.Store(taken < leastPause)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(max(leastPause, pauseFactor*taken), w.tick)
	w.life.watch.CompareAndSwap(nil, w)
	return w
}

func (w *watch) end() {
	w.life.watch.CompareAndSwap(w, nil)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}

func (w *watch) blame(variable string) {
	if variable != "" {
		w.culprit.CompareAndSwap(nil, &variable)
	}
}

// failure returns the refusal for a change that has been found, or nil.
func (w *watch) failure() *Panic {
	if variable := w.culprit.Load(); variable != nil {
		return changeRefusal(*variable)
	}
	return nil
}

// compare looks for a change now.
func (w *watch) compare() *Panic {
	if w.culprit.Load() == nil {
		w.blame(w.changed())
	}
	return w.failure()
}

// tick compares beside the running calls, until the watch or its life ends.
func (w *watch) tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer == nil || w.life.ctx.Err() != nil {
		return
	}
	start := time.Now()
	if w.compare() == nil {
		w.timer.Reset(max(leastPause, pauseFactor*time.Since(start)))
	}
}

// sample follows a call. It compares while the watch is eager, and returns any failure so far.
func (w *watch) sample() *Panic {
	if !w.eager.Load() || !w.mu.TryLock() {
		return w.failure()
	}
	defer w.mu.Unlock()
	start := time.Now()
	failure := w.compare()
	w.spent += time.Since(start)
	w.eager.Store(w.spent < eagerTime)
	return failure
}

// afterCall fails a goroutine of a verb's function once a change has been found.
func (r *Runtime) afterCall(pos token.Pos) {
	if w := r.life.Load().watch.Load(); w != nil {
		if change := w.sample(); change != nil {
			panic(change.at(pos))
		}
	}
}

func changeRefusal(variable string) *Panic {
	return refusal("this function is passed to a verb, which runs it in parallel and may skip it on resume, "+
		"so it cannot change %s, which is declared outside it; "+
		"return the value instead, or declare %[1]s or a copy of it inside the function", variable)
}

// A verbCall holds the watches of one call of a verb. The verb's context carries
// it to the closures, wherever the verb found them.
type verbCall struct {
	watches  sync.Map // of func() *watch, by *Closure
	returned atomic.Bool
}

type verbCallKey struct{}

// watchOf returns the running verb's watch of a closure, or nil if no verb is running.
func (r *Runtime) watchOf(ctx context.Context, c *Closure) *watch {
	call, ok := ctx.Value(verbCallKey{}).(*verbCall)
	if !ok || call.returned.Load() {
		return nil
	}
	started, ok := call.watches.Load(c)
	if !ok {
		started, _ = call.watches.LoadOrStore(c, sync.OnceValue(func() *watch { return r.startWatch(c, true) }))
	}
	return started.(func() *watch)()
}

// end ends the call's watches, and returns the refusal for any change.
func (call *verbCall) end() (failure *Panic) {
	call.returned.Store(true)
	for _, started := range call.watches.Range {
		w := started.(func() *watch)()
		if failure == nil {
			failure = w.compare()
		}
		w.end()
	}
	return failure
}

// callWatched makes a call of a closure for a verb.
func (r *Runtime) callWatched(ctx context.Context, c *Closure, call func()) {
	w := r.life.Load().watch.Load()
	if w == nil || w.ofVerb != c {
		w = r.watchOf(ctx, c)
	}
	check := (*watch).sample
	if w == nil { // a result that computes something when it is first asked
		w = r.startWatch(c, false)
		defer w.end()
		check = (*watch).compare
	}
	call()
	if failure := check(w); failure != nil {
		panic(failure)
	}
}

// Watch starts to observe a function that the running verb will call. The result
// fails once the function has changed something that was declared outside it.
func (r *Runtime) Watch(ctx context.Context, function any) (unchanged func() error) {
	var w *watch
	if c := closureOf(reflect.ValueOf(function)); c != nil {
		w = r.watchOf(ctx, c)
	}
	return func() error {
		if w == nil {
			return nil
		}
		if failure := w.compare(); failure != nil {
			return failure
		}
		return nil
	}
}

// useChannel notes a send, receive or close. A channel's state cannot be read, so any use is a change.
func (r *Runtime) useChannel(channel reflect.Value) {
	if w := r.life.Load().watch.Load(); w != nil {
		w.blame(w.channels[channel.UnsafePointer()])
	}
}

// inParallel reports whether a verb is calling a cell's function.
func (r *Runtime) inParallel() bool { return r.life.Load().watch.Load() != nil }

// refuseWrites refuses a function for a verb if it plainly assigns to an outer variable.
func refuseWrites(c *Closure, pos token.Pos) {
	if w := findWrite(c); w != nil {
		panic(changeRefusal(w.Variable).at(w.Pos).at(pos))
	}
}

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
	culprit atomic.Pointer[string] // the first variable that was found changed

	events atomic.Int64 // chances to compare so far
	due    atomic.Int64 // the event at which to take the next

	mu      sync.Mutex
	started time.Time
	spent   time.Duration // on comparing while the calls ran
}

func (r *Runtime) startWatch(c *Closure) *watch {
	w := &watch{life: r.life.Load()}
	var enclosing *snapshot
	if outer := w.life.watch.Load(); outer != nil {
		enclosing = outer.snapshot
	}
	w.snapshot = r.takeSnapshot(c, enclosing)
	w.started = time.Now()
	w.life.watch.CompareAndSwap(nil, w)
	return w
}

func (w *watch) end() { w.life.watch.CompareAndSwap(w, nil) }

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

// sample compares at ever longer intervals, within a hundredth of the time.
func (w *watch) sample() *Panic {
	const allowance = 100 * time.Microsecond // so that small state is compared from the first event on
	event := w.events.Add(1)
	if event < w.due.Load() || !w.mu.TryLock() {
		return w.failure()
	}
	defer w.mu.Unlock()
	w.due.Store(event + event/32 + 1)
	start := time.Now()
	if w.spent > allowance+start.Sub(w.started)/100 {
		return w.failure()
	}
	defer func() { w.spent += time.Since(start) }()
	return w.compare()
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
		started, _ = call.watches.LoadOrStore(c, sync.OnceValue(func() *watch { return r.startWatch(c) }))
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

// callWatched calls a closure for a verb.
func (r *Runtime) callWatched(ctx context.Context, c *Closure, args []reflect.Value) []reflect.Value {
	w, check := r.watchOf(ctx, c), (*watch).sample
	if w == nil { // a result that computes something when it is first asked
		w, check = r.startWatch(c), (*watch).compare
		defer w.end()
	}
	out := r.enter(c.function.Call, c.arguments(args))
	if failure := check(w); failure != nil {
		panic(failure)
	}
	return out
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

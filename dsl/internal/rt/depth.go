package rt

import (
	"go/token"
	"reflect"
	"runtime"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// Every lowered function takes a depth word first, which stands in for a goroutine's
// identity. From the top, it holds the number of calls under way, how many of them nest
// on the goroutine's own stack, the exitable flag, and the number of a frame.
//
// yaegi unwinds a panic in quadratic time, and Go cannot recover from a full stack.
// So deep nesting runs in segments, each on its own goroutine, and a failure leaves
// a segment by runtime.Goexit. The machine's calls of its own code do not nest.
const (
	callStep    = machine.Step
	nestingStep = 1 << 33
	nestingMask = callStep - nestingStep
	exitable    = 1 << 32 // no deferred call is waiting in this segment
	frameMask   = 1<<32 - 1

	segmentCalls = 100
	// maxHostFrames bounds recursion that passes through compiled code, as when
	// a String method prints its own receiver.
	maxHostFrames = 8_000
)

func callsIn(depth int) int { return depth / callStep }

// A frame is what a depth word cannot hold itself.
type frame struct {
	failure   **Panic // where a failure goes before the segment's goroutine exits
	panicking **Panic // what recover would stop
	recoverAt int     // the number of calls under way in the one function that may recover
}

func (r *Runtime) frameOf(depth int) *frame {
	if f, ok := r.frames.Load(depth & frameMask); ok {
		return f.(*frame)
	}
	return &frame{}
}

// open returns the depth word that refers to f.
func (r *Runtime) open(f *frame, depth int) int {
	number := 0
	for number == 0 {
		number = int(r.lastFrame.Add(1))
	}
	r.frames.Store(number, f)
	return depth&^frameMask | number
}

func (r *Runtime) close(depth int) { r.frames.Delete(depth & frameMask) }

// A Prologue is what happens on entry to a function.
type Prologue struct {
	Step  int  // is added to the depth word; 0 keeps a wrapper invisible to recover
	Polls bool // it checks for an interrupt; one that calls no other may still run as a deferred call
	Pos   token.Pos
}

// WithPrologue returns a body that first counts the call, and checks the depth and for an interrupt.
func (r *Runtime) WithPrologue(p Prologue, body Op) Op {
	return func(in []reflect.Value) []reflect.Value {
		depth := int(in[0].Int())
		if l := r.life.Load(); p.Polls && l.stopped.Load() {
			r.leave(depth, l.failure(p.Pos))
		}
		if callsIn(depth) >= machine.MaxCalls {
			const format = "stack overflow: calls are nested more than %d deep; is a recursion endless?"
			r.leave(depth, refusal(format, machine.MaxCalls).at(p.Pos))
		}
		depth += p.Step + nestingStep
		if depth&nestingMask > segmentCalls*nestingStep {
			return r.inNewSegment(body, in, depth)
		}
		in[0] = reflect.ValueOf(depth)
		return body(in)
	}
}

func (r *Runtime) inNewSegment(body Op, in []reflect.Value, depth int) (out []reflect.Value) {
	var failure *Panic
	f := *r.frameOf(depth)
	f.failure = &failure
	fresh := r.open(&f, depth&^nestingMask|exitable)
	in[0] = reflect.ValueOf(fresh)
	done := make(chan struct{})
	go func() {
		defer close(done)
		failure = catch(func() { out = body(in) })
	}()
	<-done
	r.close(fresh)
	if failure != nil {
		r.leave(depth, failure)
	}
	return out
}

// leave raises a failure, by ending the segment at once if nothing in it could recover.
func (r *Runtime) leave(depth int, failure *Panic) {
	if f := r.frameOf(depth); f.failure != nil && (depth&exitable != 0 || failure.fatal) {
		*f.failure = failure
		runtime.Goexit()
	}
	panic(failure)
}

// enter calls a cell's function from compiled code, which has no depth word.
func (r *Runtime) enter(call Op, in []reflect.Value) []reflect.Value {
	const checkEvery = 64
	entries := r.entries.Add(1)
	defer r.entries.Add(-1)
	if entries%checkEvery == 0 {
		refuseDeepHostCalls()
	}
	in[0] = reflect.ValueOf(0)
	return call(in)
}

func refuseDeepHostCalls() {
	if runtime.Callers(maxHostFrames, make([]uintptr, 1)) > 0 {
		panic(refusal("stack overflow: a function keeps calling itself through compiled code, " +
			"such as a String method that prints its receiver"))
	}
}

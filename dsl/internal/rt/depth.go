package rt

import (
	"go/token"
	"reflect"
	"runtime"
)

// Every lowered function takes a depth word first, which stands in for a
// goroutine's identity. From the top, it holds the number of calls in the
// current segment of the stack, the exitable flag, and the number of a frame.
//
// yaegi unwinds a panic in quadratic time, so deep recursion runs in segments,
// each on its own goroutine, and a failure leaves a segment by runtime.Goexit.
const (
	Step         = 1 << 40 // what a function adds to the word on entry
	segmentCalls = 100
	segmentLimit = (segmentCalls+1)*Step - 1
	exitable     = 1 << 32 // no deferred call is waiting in this segment
	frameMask    = 1<<32 - 1

	maxCalls = 200_000
	// maxHostFrames bounds recursion that passes through compiled code, as when
	// a String method prints its own receiver.
	maxHostFrames = 8_000
)

// A frame is what a depth word cannot hold itself.
type frame struct {
	segments  int     // how many are below
	failure   **Panic // where a failure goes before the segment's goroutine exits
	panicking **Panic // what recover would stop
	recoverAt int     // the depth word of the one function that may recover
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

// Deepen is what a function calls in place of its body when its depth word has
// passed the limit. It runs the function again, in a new segment.
func (r *Runtime) Deepen(again *Op, pos token.Pos) Op {
	return func(in []reflect.Value) (out []reflect.Value) {
		depth := int(in[0].Int())
		below := r.frameOf(depth)
		var failure *Panic
		switch l := r.life.Load(); {
		case l.ctx.Err() != nil:
			failure = l.failure(pos)
		case below.segments >= maxCalls/segmentCalls:
			failure = refusal("stack overflow: calls are nested more than %d deep; is a recursion endless?", maxCalls).at(pos)
		default:
			f := &frame{segments: below.segments + 1, failure: &failure, panicking: below.panicking}
			fresh := r.open(f, exitable)
			if below.recoverAt == depth {
				f.recoverAt = fresh + Step
			}
			in[0] = reflect.ValueOf(fresh)
			done := make(chan struct{})
			go func() {
				defer close(done)
				failure = catch(func() { out = (*again)(in) })
			}()
			<-done
			r.close(fresh)
		}
		if failure == nil {
			return out
		}
		if below.failure != nil && (depth&exitable != 0 || failure.fatal) {
			*below.failure = failure
			runtime.Goexit()
		}
		panic(failure)
	}
}

// enter calls a cell's function from compiled code, which has no depth word.
func (r *Runtime) enter(call Op, in []reflect.Value) []reflect.Value {
	const checkEvery = 64
	entries := r.entries.Add(1)
	defer r.entries.Add(-1)
	if entries%checkEvery == 0 && runtime.Callers(maxHostFrames, make([]uintptr, 1)) > 0 {
		panic(refusal("stack overflow: a function keeps calling itself through compiled code, such as a String method that prints its receiver"))
	}
	in[0] = reflect.ValueOf(0)
	return call(in)
}

package rt

import (
	"reflect"
	"slices"
	"sync"
)

// Defers are the calls that one activation of a function has deferred.
type Defers struct {
	mu    sync.Mutex // the body of a range over a function may run on another goroutine
	calls []func(depth int)
}

func (d *Defers) pop() func(depth int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.calls) == 0 {
		return nil
	}
	last := d.calls[len(d.calls)-1]
	d.calls = d.calls[:len(d.calls)-1]
	return last
}

// Defer postpones a call. Its Op takes the Defers in place of the depth word.
func Defer(call Op) Op {
	return func(in []reflect.Value) []reflect.Value {
		d := in[0].Interface().(*Defers)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.calls = append(d.calls, func(depth int) {
			in[0] = reflect.ValueOf(depth)
			call(in)
		})
		return nil
	}
}

// WithDefers completes a function that defers calls. After its arguments, body
// takes its Defers and a pointer to each result.
func (r *Runtime) WithDefers(body Op, results []reflect.Type) Op {
	return func(in []reflect.Value) []reflect.Value {
		depth := int(in[0].Int()) &^ exitable
		defers := new(Defers)
		args := append(slices.Clip(in), reflect.ValueOf(defers))
		args[0] = reflect.ValueOf(depth)
		out := make([]reflect.Value, len(results))
		for i, t := range results {
			out[i] = reflect.New(t).Elem()
			args = append(args, out[i].Addr())
		}
		p := catch(func() { body(args) })
		for call := defers.pop(); call != nil && (p == nil || !p.fatal || p.Interrupt); call = defers.pop() {
			p = r.runDeferred(call, depth+callStep+nestingStep, p)
		}
		if p != nil {
			panic(p)
		}
		return out
	}
}

// runDeferred makes one deferred call, and returns the panic that is then under way.
func (r *Runtime) runDeferred(call func(depth int), depth int, p *Panic) *Panic {
	if p == nil {
		return catch(func() { call(depth) })
	}
	depth = r.open(&frame{panicking: &p, recoverAt: callsIn(depth) + 1}, depth)
	defer r.close(depth)
	if newer := catch(func() { call(depth) }); newer != nil && (p == nil || !p.fatal) {
		return newer
	}
	return p
}

// Recover is the built-in recover. Its Op takes the caller's depth word, which
// tells whether the caller is the deferred function itself.
func (r *Runtime) Recover(in []reflect.Value) []reflect.Value {
	var value any
	depth := int(in[0].Int())
	f := r.frameOf(depth)
	if f.panicking != nil && f.recoverAt == callsIn(depth) && *f.panicking != nil && !(*f.panicking).fatal {
		value, *f.panicking = canonical((*f.panicking).Value), nil
	}
	return []reflect.Value{reflect.ValueOf(&value).Elem()}
}

package rt

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"sync"
)

// A Panic is a failure on its way up the stack.
type Panic struct {
	Value     any    // what recover returns
	Message   string // for the user; set at the latest when the panic ends a goroutine
	Pos       token.Pos
	Cause     error // the error of a verb or a context
	Interrupt bool
	Success   bool // os.Exit(0)
	fatal     bool // recover does not stop it
}

func (p *Panic) Error() string { return p.Message }

func (p *Panic) Unwrap() error { return p.Cause }

// at gives a position to a panic that has none.
func (p *Panic) at(pos token.Pos) *Panic {
	if !p.Pos.IsValid() {
		p.Pos = pos
	}
	return p
}

// A runtimeError is a runtime.Error with the words that compiled Go uses.
type runtimeError string

func (runtimeError) RuntimeError() {}

func (e runtimeError) Error() string { return string(e) }

func runtimeFailure(pos token.Pos, format string, args ...any) *Panic {
	return &Panic{Value: runtimeError("runtime error: " + fmt.Sprintf(format, args...)), Pos: pos}
}

func nilDereference(pos token.Pos) *Panic {
	return runtimeFailure(pos, "invalid memory address or nil pointer dereference")
}

// refusal ends the cell, whatever it defers.
func refusal(format string, args ...any) *Panic {
	return &Panic{Message: fmt.Sprintf(format, args...), fatal: true}
}

// verbFailure is the panic for an error that a verb returned.
func verbFailure(verb string, err error) *Panic {
	p := &Panic{Value: err, Message: verb + ": " + err.Error(), Cause: err}
	if inner, ok := errors.AsType[*Panic](err); ok { // from a function that the cell passed in
		p.Pos, p.fatal = inner.Pos, inner.fatal
	}
	return p
}

func asPanic(recovered any) *Panic {
	if p, ok := recovered.(*Panic); ok {
		return p
	}
	if text, ok := recovered.(string); ok && text == "reflect.Value.Grow: slice overflow" { // yaegi's append
		return runtimeFailure(token.NoPos, "growslice: len out of range")
	}
	return &Panic{Value: recovered}
}

func catch(body func()) (p *Panic) {
	defer func() {
		if recovered := recover(); recovered != nil {
			p = asPanic(recovered)
		}
	}()
	body()
	return nil
}

// Fail raises a run-time error. The Op's arguments fill in the format.
func Fail(pos token.Pos, format string) Op {
	return func(in []reflect.Value) []reflect.Value {
		args := make([]any, len(in))
		for i, v := range in {
			args[i] = v.Interface()
		}
		panic(runtimeFailure(pos, format, args...))
	}
}

// PassOn raises again what yaegi's own recover returned. Unless always is set,
// it instead reports true for a panic that came from yaegi, and false for none.
func PassOn(recovered any, always bool) bool {
	if _, ours := recovered.(*Panic); ours || always {
		panic(recovered)
	}
	return recovered != nil
}

// Raise is the built-in panic.
func Raise(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(&Panic{Value: new(runtime.PanicNilError), Pos: pos})
		}
		panic(&Panic{Value: in[0].Interface(), Pos: pos})
	}
}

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
		depth, defers := int(in[0].Int())&^exitable, new(Defers)
		args := append(append([]reflect.Value{reflect.ValueOf(depth)}, in[1:]...), reflect.ValueOf(defers))
		out := make([]reflect.Value, len(results))
		for i, t := range results {
			out[i] = reflect.New(t).Elem()
			args = append(args, out[i].Addr())
		}
		p := catch(func() { body(args) })
		for call := defers.pop(); call != nil && (p == nil || !p.fatal || p.Interrupt); call = defers.pop() {
			p = r.runDeferred(call, depth+Step, p)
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
	f := &frame{segments: r.frameOf(depth).segments, panicking: &p}
	depth = r.open(f, depth)
	defer r.close(depth)
	f.recoverAt = depth + Step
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
	if f := r.frameOf(depth); f.recoverAt == depth && *f.panicking != nil && !(*f.panicking).fatal {
		value, *f.panicking = canonical((*f.panicking).Value), nil
	}
	return []reflect.Value{reflect.ValueOf(&value).Elem()}
}

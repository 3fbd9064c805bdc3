package rt

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"runtime"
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

// Fail raises a run-time error.
func Fail(pos token.Pos, message string) Op {
	return func([]reflect.Value) []reflect.Value { panic(runtimeFailure(pos, "%s", message)) }
}

// NilFailure raises the error for a nil pointer.
func NilFailure(pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value { panic(nilDereference(pos)) }
}

// DivisionFailure raises the error for an integer divisor of 0.
func DivisionFailure(pos token.Pos) Op { return Fail(pos, "integer divide by zero") }

// ShiftFailure raises the error for a negative count in a shift.
func ShiftFailure(pos token.Pos) Op { return Fail(pos, "negative shift amount") }

// RequireNonNil wraps an Op, which then fails if one of its arguments is nil.
func RequireNonNil(argument int, pos token.Pos, op Op) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[argument].IsNil() {
			panic(nilDereference(pos))
		}
		return op(in)
	}
}

// Nothing is the Op that does nothing.
func Nothing([]reflect.Value) []reflect.Value { return nil }

// Raise is the built-in panic.
func Raise(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(&Panic{Value: new(runtime.PanicNilError), Pos: pos})
		}
		panic(&Panic{Value: in[0].Interface(), Pos: pos})
	}
}

// explain fills in the message of a panic whose value is the cell's own.
func (r *Runtime) explain(p *Panic) {
	if p == nil || p.Message != "" {
		return
	}
	p.Message = "panic" // stands if printing the value fails too
	_ = catch(func() { p.Message = fmt.Sprint("panic: ", r.printable(p.Value)) })
}

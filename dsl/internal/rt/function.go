package rt

import (
	"go/token"
	"reflect"
	"sync/atomic"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// A Function is a slot for code. Calls go through it, so that callers see a redefinition.
type Function struct {
	Name string
	code atomic.Pointer[Code]
}

// Code is one definition of a function, with what it reaches.
type Code struct {
	Call    Op            // takes the depth word, any captured variables, then the arguments
	Machine *machine.Code // the same code, if the register machine may call it without Call
	Order   *Order        // nil unless the code only compares two keys

	Digest    string // changes with the function's meaning; empty for compiled code
	Captures  []Variable
	Callees   []*Function
	Variables []*Variable
	Types     []*Type // that it puts in interfaces

	Bindings []*Binding
	Remedy   func() string // what to do once one of them is outdated
	Pos      token.Pos

	Write         *Write // to a session's variable
	CapturedWrite *Write // to a captured one
}

// A Write is an assignment that would race if its function ran in parallel.
type Write struct {
	Variable string
	Pos      token.Pos
}

// A Variable is a session's variable, or one that a closure captures.
type Variable struct {
	Name    string
	Type    *Type
	Pointer reflect.Value // invalid in Code.Captures

	Binding   *Binding // nil unless it is a session's
	Addressed bool     // code takes its address, or that of a part of it
}

// Define sets the function's code, and returns the code that it replaces.
func (f *Function) Define(code *Code) *Code { return f.code.Swap(code) }

// Call runs the function's present code.
func (f *Function) Call(in []reflect.Value) []reflect.Value {
	code := f.code.Load()
	if why := code.outdated(); why != "" {
		panic(refusal("%s; %s", why, code.Remedy()).at(code.Pos))
	}
	return code.Call(in)
}

// machineCode returns the function's present code for the machine, or nil if the call must go through Call.
func (f *Function) machineCode() *machine.Code {
	code := f.code.Load()
	if code.outdated() != "" {
		return nil
	}
	return code.Machine
}

// Refuse returns code that only fails.
func Refuse(message string) *Code {
	return &Code{Call: func([]reflect.Value) []reflect.Value { panic(refusal("%s", message)) }}
}

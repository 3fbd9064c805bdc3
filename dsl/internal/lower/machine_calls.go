package lower

import (
	"go/token"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

func (a *assembler) call(call *ssa.Call) {
	if builtinName(call.Common()) != "" {
		a.builtin(call)
	} else if compiled, ok := a.compiledCallee(call.Common()); ok {
		a.callCompiled(call, compiled)
	} else {
		a.callInterpreted(call)
	}
}

func (a *assembler) builtin(call *ssa.Call) {
	args := call.Call.Args
	switch name := builtinName(call.Common()); name {
	case "len", "cap":
		a.measure(call, name == "cap")
	case "append":
		a.append(call)
	case "copy":
		to := a.sequence(args[0])
		a.run(rt.CopySlice(to.element, a.target(call).Operand(), to.data, a.value(args[1]).Operand()))
	case "min", "max":
		a.extreme(call, name == "max")
	case "real":
		a.alias(call, a.value(args[0]).Member(0))
	case "imag":
		a.alias(call, a.value(args[0]).Member(1))
	case "complex":
		number := a.target(call)
		for i, half := range a.valuesOf(args) {
			a.move(number.Member(i), half)
		}
	case "ssa:wrapnilchk":
		a.nonNil(args[0])
		a.alias(call, a.value(args[0]))
	default:
		a.help(call)
	}
}

func (a *assembler) callCompiled(call *ssa.Call, f host.Func) {
	arguments := a.valuesOf(call.Call.Args)
	if rt.CannotFail(f) && f.Value.Type() == reflect.TypeFor[func(float64) float64]() {
		function := a.constant(f.Value).Operand()
		a.compute(call, machine.Instruction{Op: machine.ApplyFloat, B: arguments[0].Operand(), C: function})
		return
	}
	results := a.targets(call)
	var direct machine.Action
	if function, ok := a.runtime.DirectFunction(f); ok {
		direct = machine.CallDirectly(a.constant(function).Operand(), arguments, results)
	}
	switch {
	case direct == nil:
		a.run(rt.Action(a.helperFor(call).op, arguments, results))
	case rt.CannotFail(f):
		a.run(direct)
	default:
		a.run(a.runtime.Guard(direct, a.pos))
	}
}

// callInterpreted calls a cell's function, a function value or a method of an interface.
//
// The callee's frame starts after the registers that have been handed out so far. Those that
// are handed out later hold nothing during this call, since a value is defined before its uses.
func (a *assembler) callInterpreted(call *ssa.Call) {
	h := a.helperFor(call)
	operands := a.valuesOf(h.arguments)
	in := machine.Instruction{Op: machine.Call, K: a.top}
	a.top++ // the machine's own register
	var results []machine.Value
	for _, t := range a.resultTypes(call) {
		results = append(results, a.variable(t))
	}
	resultsEnd := a.top
	passed := operands[len(operands)-len(call.Call.Args):]
	a.pass(call.Common(), passed)
	a.out.Registers = max(a.out.Registers, a.top)
	a.top = resultsEnd
	for register := in.K; register < resultsEnd; register++ {
		a.temporaries.lend(struct{}{}, register, a.lastUse[call])
	}
	a.setResults(call, results)

	in.Callee = a.calleeOf(call.Common())
	in.Do = rt.Action(h.op, operands, results)
	if direct := a.directValueCall(call.Common(), passed, results); direct != nil {
		in.Do = rt.CompiledOr(operands[1].Operand(), a.runtime.Guard(direct, a.pos), in.Do)
	}
	a.noteCall(a.pos)
	a.emit(in)
	a.noteCall(token.NoPos)
}

// pass moves a call's arguments to new registers, in the callee's order, and updates the list.
func (a *assembler) pass(call *ssa.CallCommon, arguments []machine.Value) {
	sources := slices.Clone(arguments)
	first := 0
	if !call.IsInvoke() && call.Signature().Recv() != nil {
		first = 1 // a receiver is bound, so it goes last
	}
	for i := range arguments {
		at := (first + i) % len(arguments)
		arguments[at] = a.variable(arguments[at].Type)
	}
	// The argument that was computed last can be computed in place, if nothing comes between.
	latest := slices.Index(call.Args, a.latest)
	if latest >= 0 {
		a.assign(arguments[latest], call.Args[latest])
	}
	for i, source := range sources {
		if i != latest {
			a.move(arguments[i], source)
		}
	}
}

func (a *assembler) calleeOf(call *ssa.CallCommon) machine.Callee {
	if callee, ok := call.Value.(*ssa.Function); ok {
		return a.callee(callee).Callee
	}
	if call.IsInvoke() {
		return a.runtime.MethodCallee(a.value(call.Value), call.Method.Name(), a.key(call.Signature()), a.pos)
	}
	return a.runtime.ValueCallee(a.value(call.Value), a.pos)
}

// directValueCall returns the action for a call of a func value that turns out to be compiled code, or nil.
func (a *assembler) directValueCall(call *ssa.CallCommon, arguments, results []machine.Value) machine.Action {
	if _, isDeclared := call.Value.(*ssa.Function); isDeclared || call.IsInvoke() {
		return nil
	}
	function := a.value(call.Value)
	if function.Type.Kind() != reflect.Func || a.runtime.ValueShape(function.Type).Differs() {
		return nil
	}
	return machine.CallDirectly(function.Operand(), arguments, results)
}

func (a *assembler) noteCall(pos token.Pos) {
	if a.notesCalls() {
		a.fixed = append(a.fixed, unsafe.Pointer(a.lastCall))
		noted := a.constant(reflect.ValueOf(pos))
		a.move(noted.InMemory(unsafe.Pointer(a.lastCall)), noted)
	}
}

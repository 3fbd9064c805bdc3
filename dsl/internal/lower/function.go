package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// An emitter writes one function.
type emitter struct {
	*unit
	*plan
	*frame
	fn   *ssa.Function
	code *rt.Code

	caller *emitter // set if the function is written out in place of a call
	end    string   // the label after it, then

	params    []operand
	results   []string
	values    map[ssa.Value]string
	places    map[ssa.Value]string // addresses that are spelt as what they point to
	tuples    map[ssa.Value][]string
	inputs    map[*ssa.Phi]string
	skipped   map[ssa.Instruction]bool
	checked   map[string]bool   // tests that have passed since the last assignment
	loopTests map[*block]string // of the blocks that hold only a test
	prefix    string            // of its blocks' labels

	current location
	pos     token.Pos
}

// An operand is the text of a value, with its type.
type operand struct {
	text string
	typ  reflect.Type
}

func (u *unit) newEmitter(fn *ssa.Function, f *frame) *emitter {
	u.noteLocalTypes(fn)
	return &emitter{
		unit: u, frame: f, fn: fn, code: new(rt.Code), pos: fn.Pos(), prefix: u.fresh("L") + "_",
		plan:   newPlan(fn, func(change *ssa.ChangeType) bool { return u.erase(change.Type()) == u.erase(change.X.Type()) }),
		values: map[ssa.Value]string{}, places: map[ssa.Value]string{}, tuples: map[ssa.Value][]string{}, inputs: map[*ssa.Phi]string{},
		skipped: map[ssa.Instruction]bool{}, loopTests: map[*block]string{},
	}
}

func (u *unit) emit(fn *ssa.Function) {
	e := u.newEmitter(fn, newFrame())
	defer func() {
		if failure := recover(); failure != nil {
			if refused, ok := failure.(*refusal); ok && !refused.pos.IsValid() {
				refused.pos = e.pos
			}
			panic(failure)
		}
	}()
	e.declareParameters()
	e.declareResults()
	e.enter()
	e.body()
	e.write()
	if !u.local[fn].copied {
		e.define(u.local[fn].slot, e.finish())
	}
}

func (e *emitter) addParameter(t reflect.Type) string {
	name := fmt.Sprint("p", len(e.params))
	e.params = append(e.params, operand{name, t})
	return name
}

func (e *emitter) declareParameters() {
	e.params = []operand{depth()}
	for _, captured := range e.fn.FreeVars {
		e.values[captured] = e.addParameter(e.erase(captured.Type()))
		e.code.Captures = append(e.code.Captures, rt.Variable{Name: captured.Name(), Type: e.describe(captured.Type())})
	}
	for _, param := range e.fn.Params {
		e.bind(param, e.addParameter(e.erase(param.Type())))
	}
}

// spillOf returns the store by which go/ssa copies a parameter to a local variable, or nil.
func spillOf(param *ssa.Parameter) *ssa.Store {
	if users := referrers(param); len(users) == 1 {
		if store, ok := users[0].(*ssa.Store); ok && store.Val == param && isLocal(store.Addr) {
			return store
		}
	}
	return nil
}

// bind names a parameter, and with it any variable that it would be copied to.
func (e *emitter) bind(param *ssa.Parameter, name string) {
	e.values[param] = name
	if spill := spillOf(param); spill != nil {
		e.places[spill.Addr], e.skipped[spill], e.skipped[spill.Addr.(*ssa.Alloc)] = name, true, true
	}
}

func depth() operand { return operand{"d", reflect.TypeFor[int]()} }

func (e *emitter) defers() bool { return e.fn.Recover != nil }

func (e *emitter) resultTypes() []reflect.Type {
	return e.eraseAll(check.Parts(e.fn.Signature.Results()))
}

// declareResults makes the function's result variables yaegi's own. A function
// that defers gets them as pointers from rt.WithDefers instead.
func (e *emitter) declareResults() {
	if e.defers() {
		e.addParameter(reflect.TypeFor[*rt.Defers]())
		for _, result := range e.fn.Recover.Instrs[len(e.fn.Recover.Instrs)-1].(*ssa.Return).Results {
			variable := result.(*ssa.UnOp).X.(*ssa.Alloc)
			e.values[variable], e.skipped[variable] = e.addParameter(e.erase(variable.Type())), true
		}
		return
	}
	for i := range e.resultTypes() {
		e.results = append(e.results, fmt.Sprint("r", i))
	}
	e.bindResults()
}

func (e *emitter) bindResults() {
	for _, b := range e.blocks {
		if exit, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && !isWrapper(e.fn) && e.fn.Synthetic != "range-over-func yield" {
			for i, result := range exit.Results {
				if isLoad(result) && isLocal(result.(*ssa.UnOp).X) {
					e.places[result.(*ssa.UnOp).X] = e.results[i]
				}
			}
		}
	}
}

// enter counts the call and checks for an interrupt, unless the function calls no other.
func (e *emitter) enter() {
	counts := false
	for instruction := range e.where {
		if call, ok := instruction.(*ssa.Call); ok {
			callee, builtin := call.Call.StaticCallee(), builtinName(call.Common())
			counts = counts || builtin == "recover" || builtin == "" && (callee == nil || callee.Blocks != nil)
			// A wrapper is invisible to recover, but one for an embedded interface can recur.
			if isWrapper(e.fn) && !(call.Call.IsInvoke() && strings.HasPrefix(e.fn.Synthetic, "wrapper")) {
				return
			}
		}
	}
	if !counts && !e.defers() {
		return
	}
	var results []reflect.Type
	if !e.defers() {
		results = e.resultTypes()
	}
	e.linef("d += %s", e.integer(rt.Step))
	e.linef("if d > Limit {")
	e.callHelper(e.results, results, e.runtime.Deepen(e.local[e.fn].body, e.fn.Pos()), e.params...)
	e.linef("return")
	e.linef("}")
}

func (e *emitter) body() {
	for _, b := range e.blocks {
		e.block(b)
	}
}

func (e *emitter) label(b *block) string { return fmt.Sprint(e.prefix, b.position) }

func (e *emitter) block(b *block) {
	e.lines, e.checked = append(e.lines, line{label: e.label(b)}), map[string]bool{}
	e.hindsight.open = false
	for i, instruction := range b.instructions {
		e.current = location{b, i}
		if instruction.Pos().IsValid() {
			e.pos = instruction.Pos()
		}
		e.noteAddresses(instruction)
		if !e.skipped[instruction] {
			e.instruction(instruction)
		}
		e.release(i)
	}
}

// passInputs sets the phis of the current block's successors.
func (e *emitter) passInputs() {
	from := e.current.block.BasicBlock
	for _, to := range from.Succs {
		for _, instruction := range to.Instrs {
			if phi, ok := instruction.(*ssa.Phi); ok {
				e.assign(e.input(phi), e.value(phi.Edges[slices.Index(to.Preds, from)]))
			}
		}
	}
}

func (e *emitter) input(phi *ssa.Phi) string {
	if e.inputs[phi] == "" {
		e.inputs[phi] = e.variable(e.erase(phi.Type()))
	}
	return e.inputs[phi]
}

func (e *emitter) follows(to *ssa.BasicBlock) bool {
	return e.blockOf[to].position == e.current.block.position+1
}

// jump goes to a block. On the way back round a loop, it checks for an interrupt.
func (e *emitter) jump(to *ssa.BasicBlock) {
	target := e.blockOf[to]
	e.labels[e.label(target)] = true
	if target.position <= e.current.block.position {
		if test := e.loopTests[target]; test != "" { // repeating the head's test here saves two jumps
			body := e.label(e.blocks[target.position+1])
			e.labels[body] = true
			e.linef("if %s { if Running { goto %s } }", test, body)
		}
		e.linef("if Running { goto %s }", e.label(target))
		e.callHelper(nil, nil, e.runtime.Poll(e.pos))
	}
	e.linef("goto %s", e.label(target))
}

func (e *emitter) branch(test *ssa.If) {
	e.passInputs()
	yes, no := test.Block().Succs[0], test.Block().Succs[1]
	condition, opposite := e.condition(test.Cond)
	if e.follows(yes) && e.lines[len(e.lines)-1].label == e.label(e.current.block) {
		e.loopTests[e.current.block] = condition
	}
	switch {
	case e.follows(yes) && opposite != "":
		e.linef("if %s {", opposite)
		yes, no = no, yes
	case e.follows(yes):
		e.linef("if %s {} else {", condition)
		yes, no = no, yes
	default:
		e.linef("if %s {", condition)
	}
	e.jump(yes)
	e.linef("}")
	if !e.follows(no) {
		e.jump(no)
	}
}

func (e *emitter) exit(exit *ssa.Return) {
	for i, name := range e.results {
		if value := e.value(exit.Results[i]); value != name {
			e.assign(name, value)
		}
	}
	switch {
	case e.caller == nil:
		e.linef("return")
	case e.current.block.position < len(e.blocks)-1:
		e.labels[e.end] = true
		e.linef("goto %s", e.end)
	}
}

func (e *emitter) write() {
	var params, results []string
	for _, p := range e.params {
		params = append(params, p.text+" "+e.typeName(p.typ))
	}
	for i, name := range e.results {
		results = append(results, name+" "+e.typeName(e.resultTypes()[i]))
	}
	text, deferral := &e.module.text, ""
	if e.hindsight.groups != nil {
		deferral = e.writeHindsight()
		e.frame.variables, e.uses["marker"] = append(e.frame.variables, operand{"marker", reflect.TypeFor[int]()}), 1
	}
	fmt.Fprintf(text, "func %s(%s) (%s) {\n", e.local[e.fn].name, strings.Join(params, ", "), strings.Join(results, ", "))
	// A frame starts zeroed, so running the declarations would only allocate it again.
	if declared := e.declared(); len(declared) > 0 {
		text.WriteString("goto Start\n")
		for _, v := range declared {
			fmt.Fprintf(text, "var %s %s\n", v.text, e.typeName(v.typ))
		}
		text.WriteString("Start: ;\n" + deferral)
	}
	for _, l := range e.lines {
		if l.label == "" {
			text.WriteString(l.String() + "\n")
		} else if e.labels[l.label] {
			fmt.Fprintf(text, "%s: ;\n", l.label) // yaegi fails on a label directly before goto or return
		}
	}
	text.WriteString("}\n")
}

// finish completes the function's code, which can be called once the module is loaded.
func (e *emitter) finish() *rt.Code {
	body := e.local[e.fn].body
	e.code.Call = func(in []reflect.Value) []reflect.Value { return (*body)(in) }
	if e.defers() {
		e.code.Call = e.runtime.WithDefers(e.code.Call, e.resultTypes())
	}
	if e.fn.Name() != source.Body {
		e.code.Digest = e.digest(e.fn)
		e.code.Bindings = e.bindings[e.fn.Syntax()]
		e.code.Remedy, e.code.Pos = e.remedy(e.fn), e.fn.Pos()
		e.code.Write, e.code.CapturedWrite = e.outerWrites(e.fn)
	}
	return e.code
}

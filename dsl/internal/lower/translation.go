package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A translation is the lowering of one function: all that is the same for yaegi and for the machine.
type translation struct {
	*unit
	*plan
	fn   *ssa.Function
	code *rt.Code

	depth   ssa.Value                // stands for the depth word
	skipped map[ssa.Instruction]bool // their values are parameters
	globals map[*ssa.Global]reflect.Value

	current location
	pos     token.Pos
}

// translate lowers a function. yaegi interprets a cell's statements unless they
// loop. Whatever may run many times goes to the register machine.
func (u *unit) translate(fn *ssa.Function) {
	u.noteLocalTypes(fn)
	storedAlike := func(change *ssa.ChangeType) bool { return u.erase(change.Type()) == u.erase(change.X.Type()) }
	t := &translation{
		unit:    u,
		plan:    newPlan(fn, storedAlike),
		fn:      fn,
		code:    new(rt.Code),
		depth:   integerConstant(0),
		skipped: map[ssa.Instruction]bool{},
		globals: map[*ssa.Global]reflect.Value{},
		pos:     fn.Pos(),
	}
	defer func() {
		if failure := recover(); failure != nil {
			if refused, ok := failure.(*refusal); ok && !refused.pos.IsValid() {
				refused.pos = t.pos
			}
			panic(failure)
		}
	}()
	for _, captured := range fn.FreeVars {
		t.code.Captures = append(t.code.Captures, rt.Variable{Name: captured.Name(), Type: t.describe(captured.Type())})
	}
	prologue := t.prologue()
	if u.YaegiAlone || isTopLevel(fn) && !t.loops {
		t.finish(prologue, t.writeForYaegi())
	} else {
		t.finish(prologue, t.assemble(prologue.Step))
	}
}

// finish completes the function's code from its body.
func (t *translation) finish(prologue rt.Prologue, body rt.Op) {
	t.code.Call = t.runtime.WithPrologue(prologue, body)
	if t.defers() {
		t.code.Call = t.runtime.WithDefers(t.code.Call, t.eraseAll(check.Parts(t.fn.Signature.Results())))
	}
	if t.fn.Name() != source.Body {
		t.code.Digest = t.digest(t.fn)
		t.code.Bindings = t.bindings[t.fn.Syntax()]
		t.code.Remedy = t.remedy(t.fn)
		t.code.Pos = t.fn.Pos()
		t.code.Write, t.code.CapturedWrite = t.outerWrites(t.fn)
	}
	t.define(t.functions[t.fn], t.code)
}

// prologue says whether a call of the function counts, and whether it checks for an interrupt.
func (t *translation) prologue() rt.Prologue {
	p := rt.Prologue{Step: machine.Step, Polls: t.defers(), Pos: t.fn.Pos()}
	invokes := false
	for instruction := range t.where {
		if call, ok := instruction.(*ssa.Call); ok && builtinName(call.Common()) == "" {
			callee := call.Call.StaticCallee()
			p.Polls = p.Polls || callee == nil || callee.Blocks != nil
			invokes = invokes || call.Call.IsInvoke()
		}
	}
	// A wrapper is invisible to recover, but one for an embedded interface can recur.
	mayRecur := invokes && strings.HasPrefix(t.fn.Synthetic, "wrapper")
	if isWrapper(t.fn) && !mayRecur {
		return rt.Prologue{Pos: p.Pos}
	}
	return p
}

func (t *translation) defers() bool { return t.fn.Recover != nil }

// inputs lists what the body takes after the depth word: what is bound to it, then its parameters.
// If it defers, rt.WithDefers adds the list of deferred calls and a pointer to each result.
func (t *translation) inputs() (bound, parameters []ssa.Value) {
	for _, captured := range t.fn.FreeVars {
		bound = append(bound, captured)
	}
	for i, parameter := range t.fn.Params {
		if i == 0 && t.fn.Signature.Recv() != nil {
			bound = append(bound, parameter)
		} else {
			parameters = append(parameters, parameter)
		}
	}
	if !t.defers() {
		return bound, parameters
	}
	add := func(v ssa.Value) {
		parameters = append(parameters, v)
		t.skipped[v.(ssa.Instruction)] = true
	}
	for _, instruction := range t.fn.Blocks[0].Instrs {
		if call, ok := instruction.(*ssa.Call); ok && builtinName(call.Common()) == "ssa:deferstack" {
			add(call)
		}
	}
	for _, result := range lastOf(t.fn.Recover).(*ssa.Return).Results {
		add(result.(*ssa.UnOp).X)
	}
	return bound, parameters
}

func lastOf(b *ssa.BasicBlock) ssa.Instruction { return b.Instrs[len(b.Instrs)-1] }

// outputs lists the types that the body returns.
func (t *translation) outputs() []reflect.Type {
	if t.defers() {
		return nil
	}
	return t.eraseAll(check.Parts(t.fn.Signature.Results()))
}

// walk translates a block's instructions, and releases the temporaries after each.
func (t *translation) walk(b *block, translate func(ssa.Instruction), release func(index int)) {
	for i, instruction := range b.instructions {
		t.current = location{b, i}
		if instruction.Pos().IsValid() {
			t.pos = instruction.Pos()
		}
		t.noteAddresses(instruction)
		if !t.skipped[instruction] {
			translate(instruction)
		}
		release(i)
	}
}

// eachInput visits the phis of the current block's successors, with the value that each gets from it.
func (t *translation) eachInput(visit func(*ssa.Phi, ssa.Value)) {
	from := t.current.block.BasicBlock
	for _, to := range from.Succs {
		for _, instruction := range to.Instrs {
			if phi, ok := instruction.(*ssa.Phi); ok {
				visit(phi, phi.Edges[slices.Index(to.Preds, from)])
			}
		}
	}
}

func (t *translation) follows(to *ssa.BasicBlock) bool {
	return t.blockOf[to].position == t.current.block.position+1
}

func (t *translation) loopsBack(to *ssa.BasicBlock) bool {
	return t.blockOf[to].position <= t.current.block.position
}

// notesCalls reports whether the function keeps Program.LastCall up to date.
func (t *translation) notesCalls() bool { return t.fn.Name() == source.Body || t.fn.Name() == "main" }

// mayBeNil reports whether a pointer must be tested before it is followed.
func (t *translation) mayBeNil(pointer ssa.Value) bool {
	switch pointer.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return false
	case *ssa.FreeVar:
		return isWrapper(t.fn)
	}
	return true
}

// global returns a pointer to a session's or a package's variable, and notes that this function uses it.
func (t *translation) global(g *ssa.Global) reflect.Value {
	if pointer, ok := t.globals[g]; ok {
		return pointer
	}
	var variable *rt.Variable
	if pointer, ok := t.universe.Var(g.Object()); ok {
		variable = &rt.Variable{Name: g.Object().Pkg().Name() + "." + g.Name(), Pointer: pointer}
	} else {
		variable = t.variables[g.Object()].Storage
	}
	t.code.Variables = append(t.code.Variables, variable)
	t.globals[g] = variable.Pointer
	return variable.Pointer
}

// callee returns a function's slot, and notes that this function uses it.
func (t *translation) callee(fn *ssa.Function) *rt.Function {
	slot := t.function(fn)
	if !slices.Contains(t.code.Callees, slot) {
		t.code.Callees = append(t.code.Callees, slot)
	}
	return slot
}

func (t *translation) functionValue(fn *ssa.Function) reflect.Value {
	if compiled, ok := t.compiledFunction(fn); ok {
		return t.runtime.HostValue(compiled, t.erase(fn.Type()), t.pos)
	}
	return t.runtime.FuncValue(t.callee(fn), nil, t.erase(fn.Type()))
}

func integerConstant(n int64) *ssa.Const {
	return ssa.NewConst(constant.MakeInt64(n), types.Typ[types.Int])
}

// literal returns the value of a constant that is not nil or the zero of a composite type.
func (t *translation) literal(c *ssa.Const) reflect.Value {
	v := reflect.New(t.erase(c.Type())).Elem()
	switch {
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(rounded(constant.ToFloat(c.Value), v.Type().Bits()))
	case v.CanComplex():
		bits := v.Type().Bits() / 2
		v.SetComplex(complex(rounded(constant.Real(c.Value), bits), rounded(constant.Imag(c.Value), bits)))
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	default:
		v.SetString(constant.StringVal(c.Value))
	}
	return v
}

// rounded rounds a constant once. It adds 0 because a constant is never negative zero.
func rounded(x constant.Value, bits int) float64 {
	if bits == 32 {
		single, _ := constant.Float32Val(x)
		return float64(single) + 0
	}
	double, _ := constant.Float64Val(x)
	return double + 0
}

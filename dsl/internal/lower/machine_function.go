package lower

import (
	"runtime"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// An assembler writes one function for the register machine.
type assembler struct {
	*translation
	out *machine.Code

	top         int // the first register that has not been handed out
	temporaries temporaries[struct{}, int]
	fixed       []unsafe.Pointer // the memory of the operands that are not registers

	values    map[ssa.Value]machine.Value
	places    map[ssa.Value]place // addresses that are not computed until they are used
	tuples    map[ssa.Value][]machine.Value
	phiInputs map[*ssa.Phi]machine.Value
	nilTests  map[ssa.Value][]*ssa.BasicBlock // by variable; see wasTested

	latest ssa.Value      // what the last instruction alone computes, or nil
	starts map[*block]int // each block's first instruction
	jumps  map[int]*block // by the instruction that jumps
}

// assemble returns the function's body, as the machine runs it. A call of it adds step to the depth word.
func (t *translation) assemble(step int) rt.Op {
	a := &assembler{
		translation: t,
		out:         &machine.Code{Step: step},
		top:         1,
		temporaries: newTemporaries[struct{}, int](),
		values:      map[ssa.Value]machine.Value{t.depth: integerAt(machine.Depth)},
		places:      map[ssa.Value]place{},
		tuples:      map[ssa.Value][]machine.Value{},
		phiInputs:   map[*ssa.Phi]machine.Value{},
		nilTests:    map[ssa.Value][]*ssa.BasicBlock{},
		starts:      map[*block]int{},
		jumps:       map[int]*block{},
	}
	for _, result := range t.outputs() {
		a.out.Results = append(a.out.Results, a.variable(result))
	}
	a.placeResults()
	bound, parameters := t.inputs()
	a.out.Parameters = a.declare(parameters)
	firstBound := a.top
	a.out.Bound = a.declare(bound)
	if !t.defers() && a.top-firstBound <= machine.MaxBound {
		t.code.Machine = a.out
	}
	// The first instruction keeps the fixed operands alive as long as any instruction is.
	fixed := new([]unsafe.Pointer)
	a.run(func(machine.Frame) { runtime.KeepAlive(fixed) })
	for _, b := range t.blocks {
		a.starts[b] = len(a.out.Instructions)
		a.latest = nil
		t.walk(b, a.instruction, a.temporaries.release)
	}
	for at, to := range a.jumps {
		a.out.Instructions[at].K = a.starts[to] - at - 1
	}
	*fixed = a.fixed
	t.code.Order = t.order()
	a.out.Registers = max(a.out.Registers, a.top)
	return t.runtime.OnMachine(a.out)
}

// declare gives registers to inputs. go/ssa copies a parameter to a variable, which can have the same ones.
func (a *assembler) declare(inputs []ssa.Value) (declared []machine.Value) {
	for _, input := range inputs {
		a.values[input] = a.variable(a.erase(input.Type()))
		declared = append(declared, a.values[input])
		if _, isParameter := input.(*ssa.Parameter); !isParameter || len(referrers(input)) != 1 {
			continue
		}
		if store, ok := referrers(input)[0].(*ssa.Store); ok && a.fitsRegisters(store.Addr) {
			a.places[store.Addr] = inRegisters(a.values[input])
			a.skipped[store] = true
			a.skipped[store.Addr.(*ssa.Alloc)] = true
		}
	}
	return declared
}

// placeResults keeps the variables that go/ssa has for the results in the results' own registers.
func (a *assembler) placeResults() {
	if a.defers() || isWrapper(a.fn) || a.fn.Synthetic == "range-over-func yield" {
		return
	}
	for _, b := range a.blocks {
		exit, ok := lastOf(b.BasicBlock).(*ssa.Return)
		if !ok {
			continue
		}
		for i, result := range exit.Results {
			if isLoad(result) && a.fitsRegisters(result.(*ssa.UnOp).X) {
				variable := result.(*ssa.UnOp).X.(*ssa.Alloc)
				a.places[variable] = inRegisters(a.out.Results[i])
				a.skipped[variable] = variable.Comment == "" // one with no name is never read before it is set
			}
		}
	}
}

// emit adds an instruction, and returns its index.
func (a *assembler) emit(in machine.Instruction) int {
	a.out.Instructions = append(a.out.Instructions, in)
	a.latest = nil
	return len(a.out.Instructions) - 1
}

func (a *assembler) run(action machine.Action) {
	a.emit(machine.Instruction{Op: machine.Run, Do: action})
}

// help has package rt do an instruction's work.
func (a *assembler) help(instruction ssa.Instruction) {
	h := a.helperFor(instruction)
	a.run(rt.Action(h.op, a.valuesOf(h.arguments), a.targets(instruction)))
}

// failure returns the action that raises a run-time error.
func failure(raise rt.Op, arguments ...machine.Value) machine.Action {
	return rt.Action(raise, arguments, nil)
}

func (a *assembler) instruction(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Jump:
		a.passInputs()
		a.jump(i.Block().Succs[0])
	case *ssa.If:
		a.passInputs()
		a.branch(i)
	case *ssa.Return:
		for j, result := range a.out.Results {
			a.assign(result, i.Results[j])
		}
		a.emit(machine.Instruction{Op: machine.Return})
	case *ssa.Phi:
		a.values[i] = a.phiInput(i)
		if a.isLoopHead(a.current.block) {
			a.move(a.target(i), a.phiInput(i))
		}
	case *ssa.Extract:
		a.alias(i, a.tuples[i.Tuple][i.Index])

	case *ssa.Alloc:
		a.allocate(i)
	case *ssa.Store:
		a.store(i)
	case *ssa.FieldAddr:
		a.fieldAddress(i)
	case *ssa.Field:
		a.alias(i, a.value(i.X).Member(i.Field))
		a.filterRead(i)
	case *ssa.IndexAddr:
		a.elementAddress(i)
	case *ssa.Index:
		a.element(i)
	case *ssa.MakeSlice:
		a.makeSlice(i)
	case *ssa.Slice:
		a.slice(i)
	case *ssa.Lookup:
		a.lookup(i)
	case *ssa.MapUpdate:
		a.update(i)
	case *ssa.Next:
		a.next(i)

	case *ssa.UnOp:
		a.unary(i)
	case *ssa.BinOp:
		a.binary(i)
	case *ssa.Convert:
		a.convert(i)
	case *ssa.ChangeType:
		a.changeType(i)
	case *ssa.MakeInterface:
		a.hold(i)
	case *ssa.TypeAssert:
		a.unhold(i)
	case *ssa.Call:
		a.call(i)
	default:
		a.help(i)
	}
}

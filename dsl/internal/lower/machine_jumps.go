package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

func (a *assembler) passInputs() {
	a.eachInput(func(phi *ssa.Phi, v ssa.Value) { a.move(a.phiInput(phi), a.value(v)) })
}

func (a *assembler) phiInput(phi *ssa.Phi) machine.Value {
	if _, ok := a.phiInputs[phi]; !ok {
		a.phiInputs[phi] = a.variable(a.erase(phi.Type()))
	}
	return a.phiInputs[phi]
}

// landHere makes the instruction at an index jump to the next one that is emitted.
func (a *assembler) landHere(jump int) {
	a.out.Instructions[jump].K = len(a.out.Instructions) - jump - 1
	a.latest = nil
}

// emitJump adds an instruction that jumps to a block. One that goes back says where a stop was noticed.
func (a *assembler) emitJump(in machine.Instruction, to *block) {
	in.D = machine.Operand(a.pos)
	a.jumps[a.emit(in)] = to
}

func (a *assembler) jump(to *ssa.BasicBlock) {
	switch target := a.blockOf[to]; {
	case a.follows(to):
	case !a.loopsBack(to):
		a.emitJump(machine.Instruction{Op: machine.Jump}, target)
	case !a.repeatTest(target):
		a.emitJump(machine.Instruction{Op: machine.Loop}, target)
	}
}

// repeatTest ends a loop's body with a copy of its head, if that is a short test. This saves a jump on each turn.
func (a *assembler) repeatTest(head *block) bool {
	const mostCopied = 4
	if head == a.current.block {
		return false
	}
	body := a.blocks[head.position+1]
	first, last := a.starts[head], a.starts[body]-1
	test, exit := a.out.Instructions[last], a.jumps[last]
	if last < first || last-first >= mostCopied || test.Op != machine.IfLess || exit == nil {
		return false
	}
	for _, in := range a.out.Instructions[first:last] {
		a.emit(in)
	}
	test.Op = machine.LoopIfLess
	test.When = !test.When
	a.emitJump(test, body)
	a.jump(exit.BasicBlock)
	return true
}

func (a *assembler) branch(statement *ssa.If) {
	test := a.test(statement.Cond)
	test.Op += machine.IfTrue - machine.True
	taken, other := statement.Block().Succs[0], statement.Block().Succs[1]
	if a.follows(taken) {
		taken, other = other, taken
		test.When = !test.When
	}
	switch {
	case !a.loopsBack(taken):
		a.emitJump(test, a.blockOf[taken])
	case test.Op == machine.IfLess:
		test.Op = machine.LoopIfLess
		a.emitJump(test, a.blockOf[taken])
	default:
		test.When = !test.When
		skip := a.emit(test)
		a.emitJump(machine.Instruction{Op: machine.Loop}, a.blockOf[taken])
		a.landHere(skip)
	}
	a.jump(other)
}

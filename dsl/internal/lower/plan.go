package lower

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// forever is the last use of a value that is used outside its block.
const forever = math.MaxInt

type location struct {
	block *block
	index int
}

// A plan decides which of a function's values need no variable of their own, and when a variable is free again.
type plan struct {
	blocks  []*block
	blockOf map[*ssa.BasicBlock]*block
	where   map[ssa.Instruction]location
	lastUse map[ssa.Value]int  // an index in the value's block
	inline  map[ssa.Value]bool // it can be read, or computed, where it is used
	loops   bool
}

// newPlan plans a function. same reports whether a conversion leaves a value as it is stored.
func newPlan(fn *ssa.Function, same func(*ssa.ChangeType) bool) *plan {
	p := &plan{
		blocks: schedule(fn), blockOf: map[*ssa.BasicBlock]*block{},
		where: map[ssa.Instruction]location{}, lastUse: map[ssa.Value]int{}, inline: map[ssa.Value]bool{},
	}
	for _, b := range p.blocks {
		p.blockOf[b.BasicBlock] = b
		for i, instruction := range b.instructions {
			p.where[instruction] = location{b, i}
		}
	}
	for _, b := range p.blocks {
		p.loops = p.loops || p.isLoopHead(b)
		for i, instruction := range slices.Backward(b.instructions) {
			if value, ok := instruction.(ssa.Value); ok {
				p.lastUse[value] = p.findLastUse(value, location{b, i})
				p.inline[value] = p.canInline(value, location{b, i}, same)
			}
		}
	}
	return p
}

func (p *plan) isLoopHead(b *block) bool {
	return slices.ContainsFunc(b.Preds, func(from *ssa.BasicBlock) bool {
		return p.blockOf[from].position >= b.position
	})
}

func (p *plan) findLastUse(value ssa.Value, at location) int {
	last := at.index
	for _, user := range referrers(value) {
		used, runs := p.where[user]
		_, isPhi := user.(*ssa.Phi)
		result, _ := user.(ssa.Value)
		switch {
		case !runs:
		case isPhi || used.block != at.block:
			return forever
		case p.inline[result]:
			last = max(last, p.lastUse[result])
		default:
			last = max(last, used.index)
		}
	}
	return last
}

func (p *plan) canInline(value ssa.Value, at location, same func(*ssa.ChangeType) bool) bool {
	last := p.lastUse[value]
	if _, isPart := value.(*ssa.Extract); isPart || last == forever {
		return isPart && p.where[value.(*ssa.Extract).Tuple.(ssa.Instruction)].block == at.block
	}
	switch value := value.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		keepsAddress := func(user ssa.Instruction) bool { return !onlyAddresses(user, value) }
		return !slices.ContainsFunc(referrers(value), keepsAddress)
	case *ssa.Field:
		return true
	case *ssa.Call:
		name := builtinName(value.Common())
		return name == "len" || name == "cap"
	case *ssa.ChangeType:
		return same(value)
	case *ssa.UnOp:
		if value.Op == token.MUL && last > at.index {
			changesIt := func(between ssa.Instruction) bool { return mayChange(between, value.X) }
			return !slices.ContainsFunc(at.block.instructions[at.index+1:last], changesIt)
		}
	case *ssa.BinOp: // a test that only decides the branch that follows
		_, branches := at.block.instructions[at.index+1].(*ssa.If)
		return branches && len(referrers(value)) == 1 && last == at.index+1 && isComparison(value.Op)
	}
	return last == at.index && isLoad(value)
}

// mayChange reports whether an instruction could change what is at an address.
func mayChange(instruction ssa.Instruction, address ssa.Value) bool {
	base := baseOf(address)
	switch instruction := instruction.(type) {
	case *ssa.Store:
		written := baseOf(instruction.Addr)
		return written == base || !isLocal(base) && !isLocal(written) && !isLiteral(written)
	case *ssa.Alloc:
		return instruction == base
	case *ssa.Call:
		onlyReads := slices.Contains([]string{"len", "cap", "min", "max"}, builtinName(instruction.Common()))
		return !isLocal(base) && !onlyReads
	case *ssa.UnOp:
		return !isLocal(base) && instruction.Op == token.ARROW
	case *ssa.Select, *ssa.Send, *ssa.Go:
		return !isLocal(base)
	}
	return false
}

package lower

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Every variable and every operation costs yaegi an allocation on each call, so
// a plan decides which values need no variable, and when a variable is free again.

// forever is the last use of a value that is used outside its block.
const forever = math.MaxInt

type location struct {
	block *block
	index int
}

type plan struct {
	blocks  []*block
	blockOf map[*ssa.BasicBlock]*block
	where   map[ssa.Instruction]location
	lastUse map[ssa.Value]int  // an index in the value's block
	inline  map[ssa.Value]bool // spelt out where it is used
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
	return slices.ContainsFunc(b.Preds, func(from *ssa.BasicBlock) bool { return p.blockOf[from].position >= b.position })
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
		return !slices.ContainsFunc(referrers(value), func(user ssa.Instruction) bool { return !onlyAddresses(user, value) })
	case *ssa.Field:
		return true
	case *ssa.ChangeType:
		return same(value)
	case *ssa.UnOp:
		if value.Op == token.MUL && last > at.index {
			return !slices.ContainsFunc(at.block.instructions[at.index+1:last], func(between ssa.Instruction) bool { return mayChange(between, value.X) })
		}
	case *ssa.BinOp: // a test that only decides the branch that follows
		_, branches := at.block.instructions[at.index+1].(*ssa.If)
		return branches && len(referrers(value)) == 1 && last == at.index+1 && isComparison(value.Op)
	}
	return last == at.index && isLoad(value)
}

func isLoad(value ssa.Value) bool {
	load, ok := value.(*ssa.UnOp)
	return ok && load.Op == token.MUL
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

// onlyAddresses reports whether an instruction reaches through an address without keeping it.
func onlyAddresses(user ssa.Instruction, address ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.Store:
		return user.Val != address
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.UnOp:
		return user.Op == token.MUL
	}
	return false
}

func isLocal(address ssa.Value) bool {
	alloc, ok := address.(*ssa.Alloc)
	return ok && !alloc.Heap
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
		return !isLocal(base) && !slices.Contains([]string{"len", "cap", "min", "max"}, builtinName(instruction.Common()))
	case *ssa.UnOp:
		return !isLocal(base) && instruction.Op == token.ARROW
	case *ssa.Select, *ssa.Send, *ssa.Go:
		return !isLocal(base)
	}
	return false
}

// nonNegative reports whether an integer is plainly at least 0. It ignores
// overflow: an index that it misjudges still panics, with a poorer message.
func nonNegative(value ssa.Value, assumed map[*ssa.Alloc]bool) bool {
	switch value := value.(type) {
	case *ssa.Const:
		return value.Int64() >= 0
	case *ssa.Call:
		return builtinName(value.Common()) == "len"
	case *ssa.BinOp:
		if value.Op == token.ADD && isLoad(value.X) {
			if alloc, ok := value.X.(*ssa.UnOp).X.(*ssa.Alloc); ok && alloc.Comment == "rangeindex" {
				return true
			}
		}
		return slices.Contains([]token.Token{token.ADD, token.MUL, token.QUO, token.REM}, value.Op) && nonNegative(value.X, assumed) && nonNegative(value.Y, assumed)
	case *ssa.UnOp:
		alloc, ok := value.X.(*ssa.Alloc)
		if !ok || alloc.Heap || value.Op != token.MUL {
			return false
		}
		if assumed[alloc] || alloc.Comment == "rangeindex" {
			return true
		}
		assumed[alloc] = true
		return !slices.ContainsFunc(referrers(alloc), func(user ssa.Instruction) bool {
			store, ok := user.(*ssa.Store)
			return ok && !nonNegative(store.Val, assumed)
		})
	}
	return false
}

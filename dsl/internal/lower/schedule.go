package lower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Go leaves open whether a variable is read before or after a call in the same
// statement. go/ssa reads it before, and the Go compiler after, which programs
// rely on: return v, json.Unmarshal(b, &v). Scheduling restores the compiler's
// order, by holding back reads and arithmetic until something needs them.

// A block is a basic block's instructions, in the order in which they will run.
type block struct {
	*ssa.BasicBlock
	instructions []ssa.Instruction
	position     int // in the function's text
}

// schedule lays out a function's blocks in reverse postorder.
func schedule(fn *ssa.Function) []*block {
	var blocks []*block
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b] = true
		for _, successor := range slices.Backward(b.Succs) {
			if !seen[successor] {
				visit(successor)
			}
		}
		blocks = append(blocks, &block{BasicBlock: b})
	}
	visit(fn.Blocks[0])
	slices.Reverse(blocks)
	carried := map[*ssa.BasicBlock][]ssa.Instruction{}
	for i, b := range blocks {
		b.position = i
		b.order(carried)
	}
	return blocks
}

func (b *block) order(carried map[*ssa.BasicBlock][]ssa.Instruction) {
	held := carried[b.BasicBlock]
	for _, instruction := range b.Instrs {
		var due []ssa.Instruction
		switch {
		case isIdle(instruction):
			continue
		case canWait(instruction):
			held = append(held, instruction)
			continue
		case isOperand(instruction):
			due, held = neededBy(instruction, held)
		default:
			due, held = held, nil
			if _, branches := instruction.(*ssa.If); branches && isShortCircuit(b.BasicBlock) {
				needed, rest := neededBy(instruction, due)
				if to := soleUser(rest); to != nil && to != b.BasicBlock {
					due, carried[to] = needed, append(carried[to], rest...)
				}
			}
		}
		b.instructions = append(append(b.instructions, due...), instruction)
	}
}

// isIdle reports whether an instruction only serves defer, in a function that defers nothing.
func isIdle(instruction ssa.Instruction) bool {
	defers := instruction.Parent().Recover != nil
	switch instruction := instruction.(type) {
	case *ssa.RunDefers:
		return true
	case *ssa.Alloc:
		return !defers && instruction.Comment == "defer$stack"
	case *ssa.Call:
		return !defers && builtinName(instruction.Common()) == "ssa:deferstack"
	case *ssa.Store:
		alloc, ok := instruction.Addr.(*ssa.Alloc)
		return ok && isIdle(alloc)
	}
	return false
}

func canWait(instruction ssa.Instruction) bool {
	value, ok := instruction.(ssa.Value)
	if ok && (len(referrers(value)) == 0 || isSwitchTag(value) || isSelectOperand(value) || copiedEarly(value)) {
		return false
	}
	switch instruction := instruction.(type) {
	case *ssa.BinOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Index,
		*ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface:
		return true
	case *ssa.UnOp:
		return instruction.Op != token.ARROW
	case *ssa.Lookup:
		return !instruction.CommaOk
	case *ssa.Convert:
		_, allocates := instruction.Type().Underlying().(*types.Slice)
		return !allocates
	case *ssa.Slice:
		return isLiteral(instruction.X)
	case *ssa.Store:
		return isLiteral(baseOf(instruction.Addr))
	}
	return false
}

// copiedEarly reports whether the Go compiler copies a value into an interface
// where it stands, as it does when it must take the address of a copy.
func copiedEarly(value ssa.Value) bool {
	if _, boxed := referrers(value)[0].(*ssa.MakeInterface); !boxed {
		return false
	}
	if load, ok := value.(*ssa.UnOp); ok && load.Op == token.MUL {
		if _, isVariable := load.X.(*ssa.Alloc); !isVariable && !isSessionVariable(load.X) {
			return false
		}
	}
	switch t := value.Type().Underlying().(type) {
	case *types.Basic:
		byAddress := []types.BasicKind{types.Bool, types.Int8, types.Uint8, types.Complex64, types.Complex128}
		return slices.Contains(byAddress, t.Kind())
	case *types.Struct:
		return t.NumFields() > 1
	case *types.Array:
		return t.Len() > 1
	}
	return false
}

func isSessionVariable(address ssa.Value) bool {
	_, isGlobal := address.(*ssa.Global)
	return isGlobal && address.Pos() == token.NoPos
}

// isOperand reports whether an instruction computes part of an expression, as
// opposed to ending a statement.
func isOperand(instruction ssa.Instruction) bool {
	value, ok := instruction.(ssa.Value)
	_, isSelect := instruction.(*ssa.Select)
	return ok && !isSelect && len(referrers(value)) > 0
}

func isSwitchTag(value ssa.Value) bool {
	return slices.ContainsFunc(referrers(value), func(user ssa.Instruction) bool {
		test, ok := user.(*ssa.BinOp)
		if !ok || test.Op != token.EQL || test.X != value || len(referrers(test)) != 1 {
			return false
		}
		_, branches := referrers(test)[0].(*ssa.If)
		return branches && slices.ContainsFunc(test.Block().Succs, func(b *ssa.BasicBlock) bool {
			return strings.HasPrefix(b.Comment, "switch.")
		})
	})
}

// isSelectOperand reports whether a value is a select's channel or what it sends,
// each of which is evaluated in full before the next.
func isSelectOperand(value ssa.Value) bool {
	_, selects := referrers(value)[0].(*ssa.Select)
	return selects
}

func isShortCircuit(b *ssa.BasicBlock) bool {
	return slices.ContainsFunc(b.Succs, func(b *ssa.BasicBlock) bool {
		return strings.HasPrefix(b.Comment, "binop.") || strings.HasPrefix(b.Comment, "cond.")
	})
}

// neededBy splits held instructions into those that an instruction depends on, and the rest.
func neededBy(instruction ssa.Instruction, held []ssa.Instruction) (needed, rest []ssa.Instruction) {
	wanted := map[ssa.Value]bool{}
	want := func(instruction ssa.Instruction) {
		for _, operand := range instruction.Operands(nil) {
			wanted[*operand] = true
		}
	}
	want(instruction)
	for _, h := range slices.Backward(held) {
		result, ok := h.(ssa.Value)
		if !ok {
			result = baseOf(h.(*ssa.Store).Addr)
		}
		if wanted[result] {
			want(h)
			needed = append(needed, h)
		} else {
			rest = append(rest, h)
		}
	}
	slices.Reverse(needed)
	slices.Reverse(rest)
	return needed, rest
}

// soleUser returns the first of the blocks that use held instructions, if they lie in one expression.
func soleUser(held []ssa.Instruction) (first *ssa.BasicBlock) {
	for _, h := range held {
		result, ok := h.(ssa.Value)
		if !ok {
			result = baseOf(h.(*ssa.Store).Addr)
		}
		for _, user := range referrers(result) {
			switch _, isPhi := user.(*ssa.Phi); {
			case isPhi:
				return nil
			case slices.Contains(held, user):
			case first == nil || user.Block().Dominates(first):
				first = user.Block()
			case !first.Dominates(user.Block()):
				return nil
			}
		}
	}
	if first != nil && !strings.HasPrefix(first.Comment, "binop.done") {
		return nil
	}
	return first
}

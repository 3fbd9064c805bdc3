package lower

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A place is what an address points to: registers, or memory at an offset from a pointer.
type place struct {
	registers *machine.Value
	pointer   machine.Operand
	offset    int
	fixed     unsafe.Pointer // the pointer's value, if that is known now
}

func inRegisters(v machine.Value) place { return place{registers: &v} }

// member returns the place of a field or an element.
func (p place) member(index int, offset uintptr) place {
	if p.registers != nil {
		return inRegisters(p.registers.Member(index))
	}
	p.offset += int(offset)
	return p
}

// operands returns what is at the place, if instructions can use it without a load or a store.
func (p place) operands(layout *machine.Layout) (v machine.Value, ok bool) {
	switch {
	case p.registers != nil:
		return *p.registers, true
	case p.fixed != nil && !layout.HasArrays:
		return layout.InMemory(unsafe.Add(p.fixed, p.offset)), true
	}
	return v, false
}

// place returns what an address points to. It checks for nil.
func (a *assembler) place(address ssa.Value) place {
	if known, ok := a.places[address]; ok {
		return known
	}
	p := place{pointer: a.nonNil(address)}
	if global, ok := address.(*ssa.Global); ok {
		p.fixed = a.global(global).UnsafePointer()
	}
	return p
}

func (a *assembler) nonNil(pointer ssa.Value) machine.Operand {
	operand := a.value(pointer).Operand()
	if a.mayBeNil(pointer) && !a.wasTested(pointer) {
		a.emit(machine.Instruction{Op: machine.RequireNonNil, B: operand, Do: failure(rt.NilFailure(a.pos))})
	}
	return operand
}

// wasTested reports whether a pointer is in a variable that never changes, and has passed
// a test for nil on every way here. If it has not, the caller must test it now.
func (a *assembler) wasTested(pointer ssa.Value) bool {
	if !isLoad(pointer) || !isAssignedOnce(pointer.(*ssa.UnOp).X) {
		return false
	}
	variable, here := pointer.(*ssa.UnOp).X, a.current.block.BasicBlock
	if slices.ContainsFunc(a.nilTests[variable], func(b *ssa.BasicBlock) bool { return b.Dominates(here) }) {
		return true
	}
	a.nilTests[variable] = append(a.nilTests[variable], here)
	return false
}

// pointerTo returns the address of a place in memory, for the current instruction.
func (a *assembler) pointerTo(p place) machine.Operand {
	if p.offset == 0 {
		return p.pointer
	}
	pointer := a.scratch(reflect.TypeFor[*byte]()).Operand()
	a.emit(machine.Instruction{Op: machine.Offset, A: pointer, B: p.pointer, K: p.offset})
	return pointer
}

// address defines a value as the address of a place.
func (a *assembler) address(v ssa.Value, p place) {
	if p.registers != nil || a.inline[v] {
		a.places[v] = p
	} else {
		a.compute(v, machine.Instruction{Op: machine.Offset, B: p.pointer, K: p.offset})
	}
}

func (a *assembler) fieldAddress(address *ssa.FieldAddr) {
	offset := a.erase(pointee(address.X)).Field(address.Field).Offset
	last := a.lastComputing(address.X)
	if last == nil || last.Op != machine.ElementAddress || last.K > math.MaxInt32 {
		a.address(address, a.place(address.X).member(address.Field, offset))
		return
	}
	last.Field += int32(offset)
	a.recompute(address, last)
}

// fitsRegisters reports whether an address is that of a local variable that needs no memory.
func (a *assembler) fitsRegisters(address ssa.Value) bool {
	return isLocal(address) && !machine.LayoutOf(a.erase(pointee(address))).HasArrays && isUsedStatically(address)
}

// isUsedStatically reports whether an address is only loaded from and stored to, at constant offsets.
func isUsedStatically(address ssa.Value) bool {
	return !slices.ContainsFunc(referrers(address), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.FieldAddr:
			return !isUsedStatically(user)
		case *ssa.IndexAddr:
			_, isConstant := constantIndex(user.X, user.Index)
			return !isConstant || !isUsedStatically(user)
		}
		return !onlyAddresses(user, address)
	})
}

func (a *assembler) allocate(alloc *ssa.Alloc) {
	t := a.erase(pointee(alloc))
	switch {
	case isMade(alloc): // the slice instruction that follows makes it
	case holdsOneAppended(alloc):
		a.places[alloc] = inRegisters(a.variable(t))
	case a.fitsRegisters(alloc):
		if _, isResult := a.places[alloc]; !isResult {
			a.places[alloc] = inRegisters(a.variable(t))
		}
		if !a.isAssignedFirst(alloc) {
			a.move(*a.places[alloc].registers, a.zero(t))
		}
	case a.needsRoom(alloc):
		a.help(alloc)
	default:
		a.run(allocation(machine.LayoutOf(t), a.target(alloc).Operand()))
	}
}

func allocation(layout *machine.Layout, pointer machine.Operand) machine.Action {
	return func(f machine.Frame) { *machine.At[unsafe.Pointer](f, pointer) = layout.New() }
}

// isAssignedFirst reports whether a new variable is assigned whole before anything else uses it.
func (a *assembler) isAssignedFirst(alloc *ssa.Alloc) bool {
	var first ssa.Instruction
	for _, user := range referrers(alloc) {
		if at := a.where[user]; at.block == a.current.block && (first == nil || at.index < a.where[first].index) {
			first = user
		}
	}
	_, assigns := first.(*ssa.Store)
	return assigns
}

// lastElementAddress returns the last instruction if it finds an element of a class, for the current one alone.
func (a *assembler) lastElementAddress(address ssa.Value, class machine.Class) *machine.Instruction {
	layout := machine.LayoutOf(a.erase(pointee(address)))
	if len(layout.Parts) != 1 || layout.Parts[0].Class != class {
		return nil
	}
	if last := a.lastComputing(address); last != nil && last.Op == machine.ElementAddress {
		return last
	}
	return nil
}

func (a *assembler) load(load *ssa.UnOp) {
	if last := a.lastElementAddress(load.X, machine.Bytes8); last != nil {
		last.Op = machine.ElementBytes8
		a.recompute(load, last)
	} else if last := a.lastElementAddress(load.X, machine.Slice); last != nil {
		last.Op = machine.ElementSlice
		a.recompute(load, last)
	} else {
		a.loadFrom(load, a.place(load.X))
	}
	a.filterRead(load)
}

// loadFrom defines a value as what is at a place.
func (a *assembler) loadFrom(v ssa.Value, p place) {
	layout := machine.LayoutOf(a.erase(v.Type()))
	if variable, ok := p.operands(layout); ok {
		a.alias(v, variable)
		return
	}
	target := a.target(v)
	if layout.HasArrays {
		a.run(func(f machine.Frame) { target.Read(f, p.addressIn(f)) })
		return
	}
	for i, part := range layout.Parts {
		op := machine.Load + machine.Opcode(part.Class)
		a.emit(machine.Instruction{Op: op, A: target.Operands[i], B: p.pointer, K: p.offset + part.Offset})
	}
	if len(layout.Parts) == 1 {
		a.latest = v
	}
}

func (p place) addressIn(f machine.Frame) unsafe.Pointer {
	return unsafe.Add(*machine.At[unsafe.Pointer](f, p.pointer), p.offset)
}

// filterRead follows a load or a field selection, in case it reads an option.
func (a *assembler) filterRead(v ssa.Value) {
	if filter := a.readFilter(v); filter != nil {
		raw := a.value(v)
		a.run(rt.Action(filter, []machine.Value{raw}, []machine.Value{a.target(v)}))
	}
}

func (a *assembler) store(store *ssa.Store) {
	layout := machine.LayoutOf(a.erase(pointee(store.Addr)))
	if filter := a.storeFilter(store.Addr); filter != nil {
		filtered := a.scratch(layout.Type)
		a.run(rt.Action(filter, []machine.Value{a.value(store.Val)}, []machine.Value{filtered}))
		a.storeTo(a.place(store.Addr), filtered)
	} else if last := a.lastElementAddress(store.Addr, machine.Bytes8); last != nil {
		last.Op = machine.SetElement8
		last.A = a.value(store.Val).Operand()
	} else {
		p := a.place(store.Addr)
		switch variable, ok := p.operands(layout); {
		case !ok:
			a.storeTo(p, a.value(store.Val))
		case a.staysInVariable(store):
			a.out.Instructions[len(a.out.Instructions)-1].A = variable.Operand()
			a.values[store.Val] = variable
			a.latest = nil
		default:
			a.assign(variable, store.Val)
		}
	}
	if finish := a.finishDeclaration(store); finish != nil {
		a.run(rt.Action(finish, nil, nil))
	}
}

// staysInVariable reports whether a value that was just computed can be read
// from the variable where it is stored, until its last use.
func (a *assembler) staysInVariable(store *ssa.Store) bool {
	last := a.lastUse[store.Val]
	if a.latest != store.Val || last == forever || a.where[store.Val.(ssa.Instruction)].index != a.current.index-1 {
		return false
	}
	changesIt := func(later ssa.Instruction) bool { return mayChange(later, store.Addr) }
	return !slices.ContainsFunc(a.current.block.instructions[a.current.index+1:last+1], changesIt)
}

func (a *assembler) storeTo(p place, v machine.Value) {
	if variable, ok := p.operands(v.Layout); ok {
		a.move(variable, v)
		return
	}
	if v.HasArrays {
		a.run(func(f machine.Frame) { v.Write(f, p.addressIn(f)) })
		return
	}
	for i, part := range v.Parts {
		op := machine.Store + machine.Opcode(part.Class)
		a.emit(machine.Instruction{Op: op, A: p.pointer, B: v.Operands[i], K: p.offset + part.Offset})
	}
}

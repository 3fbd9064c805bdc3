package lower

import (
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// value returns where a value is.
func (a *assembler) value(v ssa.Value) machine.Value {
	if known, ok := a.values[v]; ok {
		return known
	}
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value == nil {
			return a.zero(a.erase(v.Type()))
		}
		a.values[v] = a.constant(a.literal(v))
	case *ssa.Global:
		a.values[v] = a.constant(a.global(v))
	default:
		a.values[v] = a.constant(a.functionValue(v.(*ssa.Function)))
	}
	return a.values[v]
}

func (a *assembler) valuesOf(list []ssa.Value) []machine.Value {
	values := make([]machine.Value, len(list))
	for i, v := range list {
		values[i] = a.value(v)
	}
	return values
}

func (a *assembler) constant(v reflect.Value) machine.Value {
	layout := machine.LayoutOf(v.Type())
	address := layout.New()
	layout.View(address).Set(v)
	a.fixed = append(a.fixed, address)
	return layout.InMemory(address)
}

func (a *assembler) integer(n int) machine.Operand { return a.constant(reflect.ValueOf(n)).Operand() }

func integerAt(o machine.Operand) machine.Value {
	return machine.Value{Layout: machine.LayoutOf(reflect.TypeFor[int]()), Operands: []machine.Operand{o}}
}

// zeros has room for the zero of any part.
var zeros machine.Header

func (a *assembler) zero(t reflect.Type) machine.Value {
	v := machine.Value{Layout: machine.LayoutOf(t)}
	for _, part := range v.Parts {
		operand := machine.Fixed(unsafe.Pointer(&zeros))
		if part.Class == machine.Array {
			operand = a.scratch(part.Type).Operand()
			a.run(allocation(part.Layout, operand))
		}
		v.Operands = append(v.Operands, operand)
	}
	return v
}

// variable returns new registers, one after another.
func (a *assembler) variable(t reflect.Type) machine.Value {
	v := machine.LayoutOf(t).InRegisters(a.top)
	a.top += len(v.Parts)
	return v
}

// temporary returns registers that are free again after the instruction at until.
func (a *assembler) temporary(t reflect.Type, until int) machine.Value {
	next := func(struct{}) int {
		a.top++
		return a.top - 1
	}
	v := machine.Value{Layout: machine.LayoutOf(t)}
	for _, part := range v.Parts {
		v.Operands = append(v.Operands, machine.Register(a.temporaries.take(struct{}{}, until, next), part.Class))
	}
	return v
}

// scratch returns registers for the current instruction alone.
func (a *assembler) scratch(t reflect.Type) machine.Value { return a.temporary(t, a.current.index) }

// target returns the registers that will hold an instruction's result.
func (a *assembler) target(v ssa.Value) machine.Value {
	a.values[v] = a.temporary(a.erase(v.Type()), a.lastUse[v])
	return a.values[v]
}

// targets is target for an instruction with any number of results.
func (a *assembler) targets(instruction ssa.Instruction) (results []machine.Value) {
	v, _ := instruction.(ssa.Value)
	for _, t := range a.resultTypes(instruction) {
		results = append(results, a.temporary(t, a.lastUse[v]))
	}
	a.setResults(v, results)
	return results
}

func (a *assembler) setResults(v ssa.Value, results []machine.Value) {
	if len(results) > 0 {
		a.tuples[v] = results
		a.values[v] = results[0]
	}
}

// compute defines a value of one part by an instruction, whose A it fills in.
func (a *assembler) compute(v ssa.Value, in machine.Instruction) {
	in.A = a.target(v).Operand()
	a.emit(in)
	a.latest = v
}

// lastComputing returns the last instruction if it computes a value that only the current one uses.
// The caller may then change it to do the work of both.
func (a *assembler) lastComputing(v ssa.Value) *machine.Instruction {
	if a.latest != v || len(referrers(v)) != 1 || a.where[referrers(v)[0]] != a.current {
		return nil
	}
	return &a.out.Instructions[len(a.out.Instructions)-1]
}

// recompute defines a value by the last instruction, which the caller has changed.
func (a *assembler) recompute(v ssa.Value, last *machine.Instruction) {
	last.A = a.target(v).Operand()
	a.latest = v
}

// alias defines a value as equal to another. It copies it unless the plan says that it stays as it is.
func (a *assembler) alias(v ssa.Value, same machine.Value) {
	if a.inline[v] {
		a.values[v] = same
	} else {
		a.move(a.target(v), same)
	}
}

// assign puts a value in registers or in a fixed variable.
func (a *assembler) assign(to machine.Value, v ssa.Value) {
	if last := a.lastComputing(v); last != nil {
		last.A = to.Operand()
	} else {
		a.move(to, a.value(v))
	}
}

func (a *assembler) move(to, from machine.Value) {
	if slices.Equal(to.Operands, from.Operands) {
		return
	}
	for i, part := range to.Parts {
		if part.Class == machine.Array {
			part.Class = machine.Pointer
		}
		op := machine.Move + machine.Opcode(part.Class)
		a.emit(machine.Instruction{Op: op, A: to.Operands[i], B: from.Operands[i]})
	}
}

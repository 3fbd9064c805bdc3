package lower

import (
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A sequence is the elements of a slice, a string or an array in memory.
type sequence struct {
	data, length, capacity machine.Operand
	element                *machine.Layout
}

func (a *assembler) sequence(v ssa.Value) sequence {
	t := a.erase(v.Type())
	var data machine.Operand
	switch t.Kind() {
	case reflect.String:
		s := a.value(v).Operand()
		return sequence{s, s.Length(), s.Length(), machine.LayoutOf(reflect.TypeFor[byte]())}
	case reflect.Slice:
		s := a.value(v).Operand()
		return sequence{s, s.Length(), s.Capacity(), machine.LayoutOf(t.Elem())}
	case reflect.Pointer:
		t = t.Elem()
		data = a.pointerTo(a.place(v))
	default:
		array := a.value(v)
		data = a.scratch(reflect.TypeFor[*byte]()).Operand()
		a.run(func(f machine.Frame) { *machine.At[unsafe.Pointer](f, data) = array.Address(f) })
	}
	length := a.integer(t.Len())
	return sequence{data, length, length, machine.LayoutOf(t.Elem())}
}

func (s sequence) elementSize() int { return int(s.element.Type.Size()) }

// indexing returns the instruction that finds an element's address, less its A.
func (a *assembler) indexing(over, index ssa.Value) machine.Instruction {
	s := a.sequence(over)
	return machine.Instruction{
		Op: machine.ElementAddress,
		B:  s.data,
		C:  a.widened(a.value(index)),
		D:  s.length,
		K:  s.elementSize(),
		Do: failure(rt.IndexFailure(a.pos), a.value(index), integerAt(s.length)),
	}
}

func (a *assembler) elementAddress(address *ssa.IndexAddr) {
	if at, ok := constantIndex(address.X, address.Index); ok {
		size := a.erase(pointee(address)).Size()
		a.address(address, a.place(address.X).member(at, uintptr(at)*size))
	} else {
		a.compute(address, a.indexing(address.X, address.Index))
	}
}

// element reads a string or the value of an array.
func (a *assembler) element(element *ssa.Index) {
	if at, ok := constantIndex(element.X, element.Index); ok && a.value(element.X).Members != nil {
		a.alias(element, a.value(element.X).Member(at))
		return
	}
	in := a.indexing(element.X, element.Index)
	in.A = a.scratch(reflect.TypeFor[*byte]()).Operand()
	a.emit(in)
	a.loadFrom(element, place{pointer: in.A})
}

func (a *assembler) makeSlice(instruction ssa.Instruction) {
	length, capacity, _ := sliceSize(instruction)
	result := a.targets(instruction)[0]
	element := machine.LayoutOf(result.Type.Elem())
	a.run(rt.MakeSlice(element, result.Operand(), a.widened(a.value(length)), a.widened(a.value(capacity)), a.pos))
}

func (a *assembler) slice(expression *ssa.Slice) {
	if isMade(expression.X) {
		a.makeSlice(expression)
		return
	}
	if holdsOneAppended(expression.X) {
		return
	}
	s := a.sequence(expression.X)
	bound := func(given ssa.Value, otherwise machine.Operand) machine.Operand {
		if given == nil {
			return otherwise
		}
		return a.widened(a.value(given))
	}
	slicing := rt.Slicing{
		Data:  s.data,
		Low:   bound(expression.Low, a.integer(0)),
		High:  bound(expression.High, s.length),
		Max:   bound(expression.Max, s.capacity),
		Limit: s.capacity,
		Size:  s.elementSize(),
	}
	bounds := []machine.Value{integerAt(slicing.Low), integerAt(slicing.High)}
	if expression.Max != nil {
		bounds = append(bounds, integerAt(slicing.Max))
	}
	outOfRange := failure(rt.SliceFailure(slicingLimit(expression), a.pos), append(bounds, integerAt(s.capacity))...)
	a.run(rt.Slice(a.target(expression), slicing, outOfRange))
}

// holdsOneAppended reports whether an array only carries the x of append(s, x), so that it needs no memory.
func holdsOneAppended(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "varargs" || len(referrers(alloc)) != 2 {
		return false
	}
	slice, ok := referrers(alloc)[1].(*ssa.Slice)
	if !ok || len(referrers(slice)) != 1 {
		return false
	}
	call, ok := referrers(slice)[0].(*ssa.Call)
	return ok && builtinName(call.Common()) == "append"
}

func (a *assembler) append(call *ssa.Call) {
	head := a.sequence(call.Call.Args[0])
	result := a.target(call).Operand()
	tail, ok := call.Call.Args[1].(*ssa.Slice)
	if !ok || !holdsOneAppended(tail.X) {
		a.run(rt.AppendSlice(head.element, result, head.data, a.value(call.Call.Args[1]).Operand(), a.pos))
		return
	}
	added := a.scratch(reflect.TypeFor[*byte]()).Operand()
	grow := rt.Grow(head.element, result, head.data, a.pos)
	a.emit(machine.Instruction{Op: machine.Append, A: result, B: head.data, C: added, K: head.elementSize(), Do: grow})
	a.storeTo(place{pointer: added}, a.places[tail.X].registers.Member(0))
}

// measure is the built-in len or cap.
func (a *assembler) measure(call *ssa.Call, isCapacity bool) {
	argument := call.Call.Args[0]
	var measured machine.Operand
	if length, ok := arrayLength(argument); ok {
		measured = a.integer(length)
	} else if v := a.value(argument); v.Parts[0].Class == machine.Pointer {
		a.run(rt.Measure(a.target(call).Operand(), v, isCapacity))
		return
	} else if isCapacity {
		measured = v.Operand().Capacity()
	} else {
		measured = v.Operand().Length()
	}
	a.alias(call, integerAt(measured))
}

// entry returns m[key], or nil if a helper must handle it.
func (a *assembler) entry(m, key ssa.Value) *machine.Entry {
	if holdsInterface(key.Type()) || a.erase(m.Type()).Elem().Size() > machine.MaxMapElement {
		return nil
	}
	return machine.NewEntry(a.value(m), a.value(key))
}

func (a *assembler) lookup(lookup *ssa.Lookup) {
	entry := a.entry(lookup.X, lookup.Index)
	if entry == nil {
		a.help(lookup)
		return
	}
	results := a.targets(lookup)
	a.run(a.runtime.Lookup(entry, results[0], a.okOf(results)))
}

func (a *assembler) update(update *ssa.MapUpdate) {
	if entry := a.entry(update.Map, update.Key); entry != nil {
		a.run(a.runtime.Update(entry, a.value(update.Value), a.pos))
	} else {
		a.help(update)
	}
}

func (a *assembler) next(next *ssa.Next) {
	iterator := a.value(next.Iter).Operand()
	results := a.targets(next)
	more := results[0].Operand()
	key, element := results[1], results[2]
	if next.IsString {
		a.run(rt.NextRune(iterator, more, key.Operand(), element.Operand()))
	} else {
		a.run(a.runtime.NextEntry(iterator, more, key, element))
	}
}

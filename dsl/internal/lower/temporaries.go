package lower

// temporaries hands out variables, and takes each back after its last use.
// Using them again lets the collector free what they held while a long cell runs.
type temporaries[Kind comparable, Variable any] struct {
	free map[Kind][]Variable
	busy map[int][]loan[Kind, Variable] // by the index of the instruction that last needs them
}

type loan[Kind comparable, Variable any] struct {
	kind     Kind
	variable Variable
}

func newTemporaries[Kind comparable, Variable any]() temporaries[Kind, Variable] {
	return temporaries[Kind, Variable]{free: map[Kind][]Variable{}, busy: map[int][]loan[Kind, Variable]{}}
}

// take returns a variable that is free again after the instruction at until. It calls declare if it needs a new one.
func (t temporaries[Kind, Variable]) take(kind Kind, until int, declare func(Kind) Variable) (v Variable) {
	if free := t.free[kind]; len(free) > 0 && until != forever {
		v = free[len(free)-1]
		t.free[kind] = free[:len(free)-1]
	} else {
		v = declare(kind)
	}
	t.lend(kind, v, until)
	return v
}

func (t temporaries[Kind, Variable]) lend(kind Kind, v Variable, until int) {
	if until != forever {
		t.busy[until] = append(t.busy[until], loan[Kind, Variable]{kind, v})
	}
}

// release frees the variables that were last needed by the instruction at an index.
func (t temporaries[Kind, Variable]) release(index int) {
	for _, l := range t.busy[index] {
		t.free[l.kind] = append(t.free[l.kind], l.variable)
	}
	delete(t.busy, index)
}

package dsl

import (
	"go/types"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Binding is a variable or constant that a cell declares.
type Binding struct {
	Name       string
	Type       types.Type // an untyped constant has its default type
	Spelling   string     // Type as a cell would write it
	Start, End int        // the bytes of its initial value; equal, and just after its type, if it has none
}

// Preview checks cells in order without running them or changing the session,
// and returns what the last one declares with a value of its own.
func (s *Session) Preview(cells ...Cell) (bindings []Binding, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	checked, known := &check.Unit{Scope: s.scope}, s.cells[:len(s.cells):len(s.cells)]
	for _, cell := range cells {
		known = append(known, cell)
		before, text := checked.Scope, withoutMagics(cell.Source)
		if checked, err = s.checker.Check(before, text, len(known)); err != nil {
			return nil, s.advise(before, text, compileError(err, known))
		}
	}
	for _, b := range checked.Bindings {
		text := cells[len(cells)-1].Source
		start, end := source.Offset(text, b.Start), source.Offset(text, b.End)
		bindings = append(bindings, Binding{b.Name, b.Type, spell(b.Type), start, end})
	}
	return bindings, nil
}

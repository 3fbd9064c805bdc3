package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// yaegi panics on a bad index, but says neither where nor with what numbers, so
// each index is tested first. In an inner loop that would triple the work. There
// the tests are made in hindsight: a marker notes which are under way, and a
// deferred function runs them once yaegi has panicked. It sees the variables as
// they are then, because yaegi does not copy a deferred call's arguments.

// maxHindsightVariables stays below the number of parameters that reflect allows.
const maxHindsightVariables = 100

type hindsight struct {
	groups    [][]boundsTest // by marker, from 1
	open      bool           // the last group's marker is in force
	variables []string
}

type boundsTest struct {
	failing string
	lines   []line
}

// loopDepth counts the loops around the current instruction.
func (e *emitter) loopDepth() (depth int) {
	at := e.current.block.position
	for _, head := range e.blocks[:at+1] {
		for _, from := range head.Preds {
			if e.blockOf[from].position >= at {
				depth++
				break
			}
		}
	}
	if e.caller != nil {
		return depth + e.caller.loopDepth()
	}
	if name := e.fn.Name(); depth > 0 && (name == source.Body || name == "main") {
		depth++ // it runs once, so deferring costs nothing
	}
	return depth
}

// requireInBounds is require for an index that the text will certainly evaluate soon.
func (e *emitter) requireInBounds(failing string, raise rt.Op, args ...operand) {
	h := &e.hindsight
	if e.checked[failing] || !e.loops && e.caller == nil || e.loopDepth() < 2 || len(h.variables) > maxHindsightVariables || !e.evaluatedNext() {
		e.require(failing, raise, args...)
		return
	}
	// A group lasts while all its tests would still give the same answers.
	var valid []boundsTest
	if h.open {
		valid = slices.DeleteFunc(slices.Clone(h.groups[len(h.groups)-1]), func(t boundsTest) bool { return !e.checked[t.failing] })
	}
	if !h.open || len(valid) < len(h.groups[len(h.groups)-1]) {
		h.groups, h.open = append(h.groups, valid), true
		e.assign("marker", e.integer(len(h.groups)))
	}
	start := len(e.lines)
	e.require(failing, raise, args...)
	test := boundsTest{failing, slices.Clone(e.lines[start:])}
	e.lines, h.groups[len(h.groups)-1] = e.lines[:start], append(h.groups[len(h.groups)-1], test)
	for _, l := range test.lines {
		tokens, _ := source.Scan(l.text)
		for _, t := range tokens {
			if t.Kind == token.IDENT && e.typeOfVariable(t.Text) != nil && !slices.Contains(h.variables, t.Text) {
				h.variables = append(h.variables, t.Text)
			}
		}
	}
}

func (e *emitter) typeOfVariable(name string) reflect.Type {
	for e.caller != nil {
		e = e.caller
	}
	if i := slices.Index(e.results, name); i >= 0 {
		return e.resultTypes()[i]
	}
	for _, v := range slices.Concat(e.params, e.frame.variables) {
		if v.text == name {
			return v.typ
		}
	}
	return nil
}

// writeHindsight writes the deferred function, and returns the statement that defers it.
func (e *emitter) writeHindsight() string {
	if len(e.hindsight.groups) == 1 { // a lone group needs no marker
		e.lines = slices.DeleteFunc(e.lines, func(l line) bool { return l.target == "marker" })
	}
	name, text := e.fresh("F"), &e.module.text
	params := []string{"marker int"}
	for _, v := range e.hindsight.variables {
		params = append(params, v+" "+e.typeName(e.typeOfVariable(v)))
	}
	failure := e.symbol("H", reflect.ValueOf(rt.PassOn))
	fmt.Fprintf(text, "func %s(%s) {\nfailure := recover()\nif !%s(failure, false) { return }\n", name, strings.Join(params, ", "), failure)
	for i, group := range e.hindsight.groups {
		fmt.Fprintf(text, "if marker == %d || marker == 0 {\n", i+1)
		for _, test := range group {
			for _, l := range test.lines {
				text.WriteString(l.String() + "\n")
			}
		}
		text.WriteString("}\n")
	}
	fmt.Fprintf(text, "%s(failure, true)\n}\n", failure)
	return fmt.Sprintf("defer %s(%s)\n", name, strings.Join(append([]string{"marker"}, e.hindsight.variables...), ", "))
}

// evaluatedNext reports whether the current element is read or written before anything else has an effect.
func (e *emitter) evaluatedNext() bool {
	instructions := e.current.block.instructions
	for value := instructions[e.current.index].(ssa.Value); e.inline[value]; {
		users := referrers(value)
		if len(users) == 0 {
			return false
		}
		first := slices.MinFunc(users, func(a, b ssa.Instruction) int { return e.where[a].index - e.where[b].index })
		at := e.where[first].index
		if slices.ContainsFunc(instructions[e.current.index+1:at], func(i ssa.Instruction) bool { _, stores := i.(*ssa.Store); return stores || !canWait(i) }) {
			return false
		}
		switch user := first.(type) {
		case *ssa.Store:
			return true
		case *ssa.UnOp, *ssa.BinOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Convert:
			value = user.(ssa.Value)
		default:
			_, branches := user.(*ssa.If)
			return branches
		}
	}
	return true
}

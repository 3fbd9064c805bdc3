package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// An emitter writes one function for yaegi, as assignments and gotos.
type emitter struct {
	*translation
	*module

	lines       []line
	locals      []operand
	temporaries temporaries[reflect.Type, string]
	targeted    map[*block]bool // some goto names its label

	values    map[ssa.Value]string
	places    map[ssa.Value]string // addresses that are spelt as what they point to
	tuples    map[ssa.Value][]string
	phiInputs map[*ssa.Phi]string
}

// An operand is the text of a value, with its type.
type operand struct {
	text string
	typ  reflect.Type
}

// A line is a statement, or the start of a block.
type line struct {
	text  string
	label *block
}

// writeForYaegi adds the function to the module. Its body can be called once the module is loaded.
func (t *translation) writeForYaegi() rt.Op {
	e := &emitter{
		translation: t,
		module:      t.yaegi,
		temporaries: newTemporaries[reflect.Type, string](),
		targeted:    map[*block]bool{},
		values:      map[ssa.Value]string{},
		places:      map[ssa.Value]string{},
		tuples:      map[ssa.Value][]string{},
		phiInputs:   map[*ssa.Phi]string{},
	}
	bound, parameters := t.inputs()
	var declared []string
	for i, input := range slices.Concat([]ssa.Value{t.depth}, bound, parameters) {
		e.values[input] = "p" + strconv.Itoa(i)
		declared = append(declared, e.values[input]+" "+e.typeName(e.erase(input.Type())))
	}
	for _, b := range t.blocks {
		e.lines = append(e.lines, line{label: b})
		t.walk(b, e.instruction, e.temporaries.release)
	}
	name := e.fresh("F")
	e.write(name, declared)
	return e.bodyOf(name)
}

func (e *emitter) linef(format string, args ...any) {
	e.lines = append(e.lines, line{text: fmt.Sprintf(format, args...)})
}

func (e *emitter) assign(target, text string) {
	e.lines = append(e.lines, line{text: target + " = " + text})
}

// variable returns a new variable.
func (e *emitter) variable(t reflect.Type) string {
	name := "v" + strconv.Itoa(len(e.locals))
	e.locals = append(e.locals, operand{name, t})
	return name
}

func labelOf(b *block) string { return "L" + strconv.Itoa(b.position) }

func (e *emitter) passInputs() {
	e.eachInput(func(phi *ssa.Phi, v ssa.Value) { e.assign(e.phiInput(phi), e.value(v)) })
}

func (e *emitter) phiInput(phi *ssa.Phi) string {
	if e.phiInputs[phi] == "" {
		e.phiInputs[phi] = e.variable(e.erase(phi.Type()))
	}
	return e.phiInputs[phi]
}

// jump goes to a block. On the way back round a loop, it checks for an interrupt.
func (e *emitter) jump(to *ssa.BasicBlock) {
	if e.loopsBack(to) {
		e.callHelper(nil, nil, e.runtime.Poll(e.pos))
	}
	e.targeted[e.blockOf[to]] = true
	e.linef("goto %s", labelOf(e.blockOf[to]))
}

func (e *emitter) branch(test *ssa.If) {
	e.passInputs()
	condition := e.varying(test.Cond)
	if !token.IsIdentifier(condition) {
		condition = e.copyOf(e.operand(test.Cond))
	}
	e.linef("if %s {", condition)
	e.jump(test.Block().Succs[0])
	e.linef("}")
	e.jump(test.Block().Succs[1])
}

func (e *emitter) exit(exit *ssa.Return) {
	for i := range e.outputs() {
		e.assign("r"+strconv.Itoa(i), e.value(exit.Results[i]))
	}
	e.linef("return")
}

func (e *emitter) write(name string, parameters []string) {
	var results []string
	for i, t := range e.outputs() {
		results = append(results, "r"+strconv.Itoa(i)+" "+e.typeName(t))
	}
	text := &e.module.text
	fmt.Fprintf(text, "func %s(%s) (%s) {\n", name, strings.Join(parameters, ", "), strings.Join(results, ", "))
	// A frame starts zeroed, so running the declarations would only allocate it again.
	if len(e.locals) > 0 {
		text.WriteString("goto Start\n")
		for _, v := range e.locals {
			fmt.Fprintf(text, "var %s %s\n", v.text, e.typeName(v.typ))
		}
		text.WriteString("Start: ;\n")
	}
	for _, l := range e.lines {
		if l.label == nil {
			text.WriteString(l.text + "\n")
		} else if e.targeted[l.label] {
			fmt.Fprintf(text, "%s: ;\n", labelOf(l.label)) // yaegi fails on a label directly before goto or return
		}
	}
	text.WriteString("}\n")
}

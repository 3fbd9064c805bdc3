package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strconv"
)

// A frame is a function's text so far, and the variables that it uses.
type frame struct {
	lines     []line
	variables []operand
	labels    map[string]bool // those that are jumped to
	uses      map[string]int  // how often each variable has been handed out
	hindsight hindsight
	free      map[reflect.Type][]string
	busy      map[int][]operand // by the index of the instruction that last needs them
}

// A line is a label, an assignment, or any other text.
type line struct {
	label  string
	target string
	text   string
	call   bool // the text is a call, so the target must be a plain variable

	left, right string // the operands, if the text is arithmetic
	op          token.Token
}

func (l line) String() string {
	switch l.target {
	case "":
		return l.text
	case l.left:
		return fmt.Sprintf("%s %s= %s", l.target, l.op, l.right)
	}
	return l.target + " = " + l.text
}

func newFrame() *frame {
	return &frame{labels: map[string]bool{}, uses: map[string]int{}, free: map[reflect.Type][]string{}, busy: map[int][]operand{}}
}

func (f *frame) linef(format string, args ...any) {
	f.lines = append(f.lines, line{text: fmt.Sprintf(format, args...)})
}

func (f *frame) assign(target, text string) {
	f.lines = append(f.lines, line{target: target, text: text})
}

// variable returns a new variable, which nothing else will use.
func (f *frame) variable(t reflect.Type) string {
	name := "v" + strconv.Itoa(len(f.variables))
	f.variables, f.uses[name] = append(f.variables, operand{name, t}), 1
	return name
}

// temporary returns a variable that is free again after the instruction at until.
func (f *frame) temporary(t reflect.Type, until int) (name string) {
	if free := f.free[t]; len(free) > 0 && until != forever {
		name, f.free[t] = free[len(free)-1], free[:len(free)-1]
		f.uses[name]++
	} else {
		name = f.variable(t)
	}
	if until != forever {
		f.busy[until] = append(f.busy[until], operand{name, t})
	}
	return name
}

func (f *frame) release(index int) {
	for _, v := range f.busy[index] {
		f.free[v.typ] = append(f.free[v.typ], v.text)
	}
	delete(f.busy, index)
}

// redirect makes the last line assign to target, if it assigns to this temporary.
func (f *frame) redirect(temporary, target string) bool {
	last := &f.lines[len(f.lines)-1]
	if last.target != temporary || last.call && !token.IsIdentifier(target) {
		return false
	}
	last.target = target
	f.uses[temporary]--
	return true
}

func (f *frame) declared() []operand {
	return slices.DeleteFunc(slices.Clone(f.variables), func(v operand) bool { return f.uses[v.text] == 0 })
}

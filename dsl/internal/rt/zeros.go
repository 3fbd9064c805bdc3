package rt

import (
	"go/token"
	"reflect"
	"strings"

	"github.com/cadxlab/cadxlab/engine/option"
)

// RefuseZero passes on the value of an option, but fails the cell on a 0, which would mean its default.
// name is how cells spell the struct.
func (r *Runtime) RefuseZero(name string, owner reflect.Type, field string, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if !isZero(in[0]) {
			return in
		}
		help := strings.Join(strings.Fields(r.FieldHelp(owner, field)), " ")
		if help != "" {
			help = " (" + strings.TrimSuffix(help, ".") + ")"
		}
		panic(refusal("%s.%s is set to 0, which would be taken for leaving it out%s; "+
			"give another value, or leave %[2]s out to get the default", name, field, help).at(pos))
	}
}

// HonourZero passes on the value of an option, with option.Zero in place of 0.
func HonourZero(in []reflect.Value) []reflect.Value {
	if isZero(in[0]) {
		in[0] = honouredZero(in[0].Type())
	}
	return in
}

// RevealZero undoes HonourZero.
func RevealZero(in []reflect.Value) []reflect.Value {
	if in[0].Equal(honouredZero(in[0].Type())) {
		in[0] = reflect.Zero(in[0].Type())
	}
	return in
}

func isZero(number reflect.Value) bool { return number.Equal(reflect.Zero(number.Type())) }

func honouredZero(t reflect.Type) reflect.Value { return reflect.ValueOf(option.Zero).Convert(t) }

// honoursZero reports whether a struct, or the one that t points to, may hold option.Zero.
func honoursZero(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Tag.Get("zero") == "honoured" {
				return true
			}
		}
	}
	return false
}

// isHonouredZero reports whether a field holds what a cell wrote as 0.
func isHonouredZero(field reflect.Value, tag reflect.StructTag) bool {
	return tag.Get("zero") == "honoured" && field.Equal(honouredZero(field.Type()))
}

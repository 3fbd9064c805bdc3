package rt

import (
	"go/token"
	"reflect"
	"strings"

	"github.com/cadxlab/cadxlab/engine/option"
)

// RefuseZero fails a cell that sets an option to 0, where 0 would mean its default.
// name is how cells spell the struct.
func (r *Runtime) RefuseZero(name string, owner reflect.Type, field string, pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value {
		help := strings.Join(strings.Fields(r.FieldHelp(owner, field)), " ")
		if help != "" {
			help = " (" + strings.TrimSuffix(help, ".") + ")"
		}
		panic(refusal("%s.%s is set to 0, which would be taken for leaving it out%s; "+
			"give another value, or leave %[2]s out to get the default", name, field, help).at(pos))
	}
}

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
	return tag.Get("zero") == "honoured" && field.Equal(reflect.ValueOf(option.Zero).Convert(field.Type()))
}

package rt

import (
	"go/token"
	"reflect"
	"strings"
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

package host

import (
	"reflect"
	"slices"
)

// A ZeroRule says what becomes of a 0 that a cell stores in a field. Package
// engine/option describes the struct tags that choose one.
type ZeroRule int

// The rules.
const (
	ZeroStored ZeroRule = iota
	ZeroRefused
	ZeroHonoured // option.Zero is stored in its place
)

// ZeroRuleOf returns the rule for a field of a compiled struct.
func (u *Universe) ZeroRuleOf(owner reflect.Type, field reflect.StructField) ZeroRule {
	zero := reflect.Zero(field.Type)
	numeric := zero.CanInt() || zero.CanUint() || zero.CanFloat()
	switch tag := field.Tag.Get("zero"); {
	case !numeric || !u.isPlain(owner) || tag == "ok" || field.Name == "Seed":
		return ZeroStored
	case tag == "honoured":
		return ZeroHonoured
	case slices.Contains(u.Options, owner) || u.cellNames[owner] != "" && !u.isResult(owner):
		return ZeroRefused
	}
	return ZeroStored
}

// isResult reports whether a verb returns values of a type, directly or through
// the fields and methods of what it returns.
func (u *Universe) isResult(t reflect.Type) bool {
	if u.results == nil {
		u.results = map[reflect.Type]bool{}
		for _, verb := range u.packages[""].load().Funcs {
			u.noteResult(reflect.TypeOf(verb))
		}
	}
	return u.results[t]
}

func (u *Universe) noteResult(t reflect.Type) {
	if u.results[t] || t.PkgPath() != "" && !u.isPlain(t) || slices.Contains(u.Options, t) {
		return
	}
	u.results[t] = true
	switch t.Kind() {
	case reflect.Func:
		for result := range t.Outs() {
			u.noteResult(result)
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		u.noteResult(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				u.noteResult(field.Type)
			}
		}
		u.noteResult(reflect.PointerTo(t))
	}
	for method := range t.Methods() {
		u.noteResult(method.Type)
	}
}

package rt

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// An ownType is what reflect.TypeOf gives for a Type. It supports the methods
// that ownTypeMethods lists, and Invoke refuses the others.
type ownType struct {
	reflect.Type
	t *Type
}

func ownTypeMethods() []string {
	return strings.Fields("String Name Kind Size NumField Field Elem Key Len")
}

// reflectType returns the reflect.Type for t, or compiled if t is nil.
func reflectType(t *Type, compiled reflect.Type) reflect.Type {
	if t == nil {
		return compiled
	}
	return ownType{t.Erased, t}
}

func (o ownType) String() string { return o.t.Name }

func (o ownType) Name() string { return o.t.Defined }

func (o ownType) Kind() reflect.Kind { return o.t.Kind }

func (o ownType) Elem() reflect.Type { return reflectType(o.t.Elem, o.Type.Elem()) }

func (o ownType) Key() reflect.Type { return reflectType(o.t.Key, o.Type.Key()) }

func (o ownType) Field(i int) reflect.StructField {
	field, declared := o.Type.Field(i), o.t.Fields[i]
	field.Name, field.Tag, field.Anonymous, field.Type = declared.Name, declared.Tag, declared.Embedded, reflectType(declared.Type, field.Type)
	if !declared.Exported {
		field.PkgPath = "main"
	}
	return field
}

func (o ownType) Format(state fmt.State, verb rune) {
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), o.t.Name) // a State never fails
}

// A visit is a pair of references that deepEqual is already comparing.
type visit struct {
	a, b   unsafe.Pointer
	t      reflect.Type
	length int
}

// deepEqual is reflect.DeepEqual, with the cell's types told apart.
func deepEqual(a, b view, seen map[visit]bool) bool {
	if a, b = a.dynamic(), b.dynamic(); !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	if a.t != b.t || a.Type() != b.Type() {
		return false
	}
	if a.isFunc() {
		return a.IsNil() && b.IsNil()
	}
	if kind := a.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		v := visit{a: a.UnsafePointer(), b: b.UnsafePointer(), t: a.Type()}
		if kind != reflect.Pointer {
			v.length = a.Len()
		}
		if a.IsNil() != b.IsNil() || kind != reflect.Pointer && b.Len() != v.length {
			return false
		}
		if v.a == v.b || seen[v] {
			return true
		}
		seen[v] = true
	}
	same := true
	switch a.Kind() {
	case reflect.Pointer:
		return deepEqual(a.element(a.Elem()), b.element(b.Elem()), seen)
	case reflect.Struct:
		for i := 0; same && i < a.NumField(); i++ {
			x, _ := a.field(i)
			y, _ := b.field(i)
			same = deepEqual(x, y, seen)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; same && i < a.Len(); i++ {
			same = deepEqual(a.element(a.Index(i)), b.element(b.Index(i)), seen)
		}
	case reflect.Map:
		for key, element := range a.Seq2() {
			other := b.MapIndex(key)
			same = same && other.IsValid() && deepEqual(a.element(element), b.element(other), seen)
		}
	default:
		return a.Equal(b.Value)
	}
	return same
}

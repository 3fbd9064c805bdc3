package rt

import (
	"fmt"
	"reflect"
	"strings"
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
	field.Name = declared.Name
	field.Tag = declared.Tag
	field.Anonymous = declared.Embedded
	field.Type = reflectType(declared.Type, field.Type)
	if !declared.Exported {
		field.PkgPath = "main"
	}
	return field
}

func (o ownType) Format(state fmt.State, verb rune) {
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), o.t.Name) // a State never fails
}

// deepEqual is reflect.DeepEqual, with the cell's types told apart. It keeps a
// stack of its own, since a list may be millions long.
func deepEqual(a, b view) bool {
	c := comparison{seen: map[[2]reference]bool{}, stack: [][2]view{{a, b}}}
	for len(c.stack) > 0 {
		pair := c.stack[len(c.stack)-1]
		c.stack = c.stack[:len(c.stack)-1]
		if !c.equal(pair[0].dynamic(), pair[1].dynamic()) {
			return false
		}
	}
	return true
}

type comparison struct {
	seen  map[[2]reference]bool
	stack [][2]view // pairs that are still to be compared
}

// part compares two parts if they are basic, and otherwise leaves them for later.
func (c *comparison) part(a, b view) bool {
	if isBasic(a.Kind()) {
		return a.Equal(b.Value)
	}
	c.stack = append(c.stack, [2]view{a, b})
	return true
}

func (c *comparison) equal(a, b view) bool {
	if !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	if a.t != b.t || a.Type() != b.Type() {
		return false
	}
	if a.isFunc() {
		return a.IsNil() && b.IsNil()
	}
	if kind := a.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		if a.IsNil() != b.IsNil() || kind != reflect.Pointer && a.Len() != b.Len() {
			return false
		}
		pair := [2]reference{referenceOf(a.Value), referenceOf(b.Value)}
		if pair[0] == pair[1] || c.seen[pair] {
			return true
		}
		c.seen[pair] = true
	}
	same := true
	switch a.Kind() {
	case reflect.Pointer:
		return c.part(a.element(a.Elem()), b.element(b.Elem()))
	case reflect.Struct:
		for i := 0; same && i < a.NumField(); i++ {
			x, _ := a.field(i)
			y, _ := b.field(i)
			same = c.part(x, y)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; same && i < a.Len(); i++ {
			same = c.part(a.element(a.Index(i)), b.element(b.Index(i)))
		}
	case reflect.Map:
		for key, element := range a.Seq2() {
			other := b.MapIndex(key)
			same = same && other.IsValid() && c.part(a.element(element), b.element(other))
		}
	default:
		return a.Equal(b.Value)
	}
	return same
}

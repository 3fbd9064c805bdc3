package rt

import (
	"iter"
	"reflect"
	"sync"
	"sync/atomic"
	"unique"
)

// A Type describes a type that package reflect cannot: one that a cell
// declared, or one built from such types. There is one Type for each identity.
type Type struct {
	Runtime *Runtime
	Name    string       // as %T prints it
	Defined string       // the bare name of a defined type
	Erased  reflect.Type // how values are stored
	Kind    reflect.Kind

	Elem, Key *Type // nil where the part is a compiled type
	Pointer   *Type // to a defined type, whose methods package json may call
	Fields    []Field
	Requires  map[string]string // an interface's method signatures, by name

	methods atomic.Pointer[MethodSet]
}

// A Field is a struct's field, as it was declared.
type Field struct {
	Name     string
	Tag      reflect.StructTag
	Embedded bool
	Exported bool
	Type     *Type
}

// A Method's Signature is equal to another's when their types are identical.
type Method struct {
	Name      string
	Signature string
	Function  *Function

	selector selector // set by SetMethods
}

// A selector is a method's name and signature, in a form that compares in one step.
type selector = unique.Handle[[2]string]

func selectorOf(name, signature string) selector { return unique.Make([2]string{name, signature}) }

// A MethodSet is a type's methods, in the order of their names.
type MethodSet struct {
	Methods  []Method
	adapters sync.Map // of func(Box) any, by the compiled interface that each satisfies
}

// SetMethods replaces the type's methods.
func (t *Type) SetMethods(set *MethodSet) {
	for i, m := range set.Methods {
		set.Methods[i].selector = selectorOf(m.Name, m.Signature)
	}
	t.methods.Store(set)
}

// selected is method for a call that repeats.
func (t *Type) selected(wanted selector) *Function {
	methods := t.methods.Load().Methods
	for i := range methods {
		if methods[i].selector == wanted {
			return methods[i].Function
		}
	}
	return nil
}

// method returns a method with exactly this signature, or nil.
func (t *Type) method(name, signature string) *Function {
	if m := t.methodNamed(name); m != nil && m.Signature == signature {
		return m.Function
	}
	return nil
}

func (t *Type) methodNamed(name string) *Method {
	if t == nil {
		return nil
	}
	methods := t.methods.Load().Methods
	for i := range methods {
		if methods[i].Name == name {
			return &methods[i]
		}
	}
	return nil
}

// A view is a value with its true type. The type is nil if reflect knows it.
type view struct {
	reflect.Value
	t *Type
}

func viewOf(value any) view {
	if box, ok := canonical(value).(Box); ok {
		return view{reflect.ValueOf(box.value), box.t}
	}
	return view{reflect.ValueOf(value), nil}
}

// dynamic returns what an interface holds, and any other value as it is.
func (v view) dynamic() view {
	if v.Kind() != reflect.Interface {
		return v
	}
	return viewOf(v.Interface())
}

func (v view) isFunc() bool {
	return v.Kind() == reflect.Func || v.IsValid() && v.Type() == reflect.TypeFor[*Closure]()
}

func (v view) typeName() string {
	if v.t != nil {
		return v.t.Name
	}
	return v.Type().String()
}

// element views a value as an element of v, or as what v points to.
func (v view) element(e reflect.Value) view {
	if v.t == nil {
		return view{e, nil}
	}
	return view{e, v.t.Elem}
}

func (v view) key(k reflect.Value) view {
	if v.t == nil {
		return view{k, nil}
	}
	return view{k, v.t.Key}
}

func (v view) field(i int) (view, Field) {
	if v.t != nil {
		return view{openField(v.Value, i), v.t.Fields[i].Type}, v.t.Fields[i]
	}
	f := v.Type().Field(i)
	declared := Field{Name: f.Name, Tag: f.Tag, Embedded: f.Anonymous, Exported: f.IsExported()}
	return view{openField(v.Value, i), nil}, declared
}

// parts yields the fields, elements, keys or target of a value. It skips
// elements of basic types, which hold nothing further.
func (v view) parts() iter.Seq[view] {
	return func(yield func(view) bool) {
		switch kind := v.Kind(); {
		case v.isFunc():
		case kind == reflect.Pointer && !v.IsNil():
			yield(v.element(v.Elem()))
		case kind == reflect.Struct:
			for i := range v.NumField() {
				if field, _ := v.field(i); !yield(field) {
					return
				}
			}
		case (kind == reflect.Slice || kind == reflect.Array) && !isBasic(v.Type().Elem().Kind()):
			for i := 0; i < v.Len() && yield(v.element(v.Index(i))); i++ {
			}
		case kind == reflect.Map:
			for key, element := range v.Seq2() {
				if !yield(v.key(key)) || !yield(v.element(element)) {
					return
				}
			}
		}
	}
}

func isBasic(kind reflect.Kind) bool {
	return kind >= reflect.Bool && kind <= reflect.Complex128 || kind == reflect.String
}

// BasicType returns the predeclared type of a basic kind.
func BasicType(kind reflect.Kind) reflect.Type {
	return reflect.TypeOf([...]any{
		reflect.Bool:       false,
		reflect.String:     "",
		reflect.Int:        0,
		reflect.Int8:       int8(0),
		reflect.Int16:      int16(0),
		reflect.Int32:      int32(0),
		reflect.Int64:      int64(0),
		reflect.Uint:       uint(0),
		reflect.Uint8:      uint8(0),
		reflect.Uint16:     uint16(0),
		reflect.Uint32:     uint32(0),
		reflect.Uint64:     uint64(0),
		reflect.Uintptr:    uintptr(0),
		reflect.Float32:    float32(0),
		reflect.Float64:    0.0,
		reflect.Complex64:  complex64(0),
		reflect.Complex128: 0i,
	}[kind])
}

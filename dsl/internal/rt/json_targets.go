package rt

import (
	"encoding/json"
	"reflect"
)

// fillTarget decodes into a pointer of a type that package json understands.
func (r *Runtime) fillTarget(pointer any, fill func(any) error) error {
	target := reflect.ValueOf(pointer)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fill(pointer)
	}
	swapInterfaces(target, map[reference]bool{}, standIn)
	defer swapInterfaces(target, map[reference]bool{}, standDown)
	if !r.concurrent.Load() || !holdsMap(target.Type().Elem()) {
		return fill(pointer)
	}
	// Package json takes no lock, so it fills maps of its own, which are then merged.
	private := clone(target.Elem())
	eachMap(private, target.Elem(), func(own, shared reflect.Value) {
		if own.SetZero(); !shared.IsNil() {
			own.Set(reflect.MakeMap(own.Type()))
		}
	})
	err := fill(private.Addr().Interface())
	eachMap(private, target.Elem(), func(own, shared reflect.Value) {
		if shared = clone(shared); own.IsNil() || shared.IsNil() {
			return
		}
		defer r.lock(shared).Unlock()
		for key, element := range own.Seq2() {
			shared.SetMapIndex(key, element)
		}
		own.Set(shared)
	})
	target.Elem().Set(private)
	return err
}

// holdsMap reports whether a type is a map, or has one among its exported fields at any depth.
func holdsMap(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.IsExported() && holdsMap(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Map
}

// eachMap visits the maps that holdsMap finds, in two values of one type.
func eachMap(a, b reflect.Value, visit func(a, b reflect.Value)) {
	if a.Kind() == reflect.Map {
		visit(a, b)
	}
	if a.Kind() != reflect.Struct {
		return
	}
	for i := range a.NumField() {
		if a.Field(i).CanSet() {
			eachMap(a.Field(i), b.Field(i), visit)
		}
	}
}

// Package json decodes into the pointer that an interface holds, but cannot see
// one in a Box. A boxedTarget stands in for the Box while it decodes.
type boxedTarget struct{ pointer Box }

func (t *boxedTarget) UnmarshalJSON(text []byte) error {
	return t.pointer.t.Runtime.decode(viewOf(t.pointer), func(mirror any) error { return json.Unmarshal(text, mirror) })
}

func standIn(held any) (any, bool) {
	box, ok := held.(Box)
	if !ok || box.t.Kind != reflect.Pointer || reflect.ValueOf(box.value).IsNil() {
		return nil, false
	}
	return &boxedTarget{box}, true
}

func standDown(held any) (any, bool) {
	if target, ok := held.(*boxedTarget); ok {
		return target.pointer, true
	}
	return nil, false
}

// swapInterfaces offers to replace what each empty interface that json could decode into holds.
func swapInterfaces(v reflect.Value, seen map[reference]bool, swap func(held any) (any, bool)) {
	switch kind := v.Kind(); kind {
	case reflect.Interface:
		if !v.CanSet() || v.NumMethod() > 0 {
			return
		}
		if replacement, ok := swap(v.Interface()); ok {
			v.Set(reflect.ValueOf(replacement))
		} else if v.Elem().Kind() == reflect.Pointer {
			swapInterfaces(v.Elem(), seen, swap)
		}
	case reflect.Pointer:
		if key := referenceOf(v); !seen[key] {
			seen[key] = true
			swapInterfaces(v.Elem(), seen, swap)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				swapInterfaces(field, seen, swap)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && !isBasic(v.Type().Elem().Kind()); i++ {
			swapInterfaces(v.Index(i), seen, swap)
		}
	}
}

// steady returns a value for package json to encode, with copies of the maps
// that another goroutine might write meanwhile.
func (r *Runtime) steady(value any) any {
	if !r.concurrent.Load() || value == nil || !holdsMap(reflect.TypeOf(value)) {
		return value
	}
	private := clone(reflect.ValueOf(value))
	eachMap(private, private, r.copyMap)
	return private.Interface()
}

func (r *Runtime) copyMap(to, from reflect.Value) {
	if from = clone(from); from.IsNil() {
		return
	}
	defer r.lock(from).Unlock()
	to.Set(reflect.MakeMapWithSize(from.Type(), from.Len()))
	for key, element := range from.Seq2() {
		to.SetMapIndex(key, element)
	}
}

package rt

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
)

// Package json sees a cell's value as a mirror: a value of a type with the
// declared field names and tags. A part that has methods of its own for JSON, or
// whose type contains itself, is mirrored as raw text and handled in turn.

const (
	marshalSignature   = "func()([]uint8,error)"
	unmarshalSignature = "func([]uint8)(error)"
)

func (r *Runtime) encoding(replace map[string]any) {
	replace["encoding/json.Unmarshal"] = func(text []byte, target any) error {
		return r.decode(viewOf(target), func(mirror any) error { return json.Unmarshal(text, mirror) })
	}
	replace["(*json.Decoder).Decode"] = func(d *json.Decoder, target any) error {
		return r.decode(viewOf(target), d.Decode)
	}
	// Package json names the Box in an error that passes through one.
	unboxed := func(err error) error {
		if failure, ok := errors.AsType[*json.MarshalerError](err); ok {
			// Go 1.27 names the pointer type.
			if t := failure.Type; t == reflect.TypeFor[Box]() || t == reflect.TypeFor[*Box]() {
				return failure.Err
			}
		}
		return err
	}
	replace["encoding/json.Marshal"] = func(v any) ([]byte, error) {
		b, err := json.Marshal(r.steady(v))
		return b, unboxed(err)
	}
	replace["encoding/json.MarshalIndent"] = func(v any, prefix, indent string) ([]byte, error) {
		b, err := json.MarshalIndent(r.steady(v), prefix, indent)
		return b, unboxed(err)
	}
	replace["(*json.Encoder).Encode"] = func(e *json.Encoder, v any) error { return unboxed(e.Encode(r.steady(v))) }
}

// MarshalJSON encodes the value as package json would if it knew the value's type.
func (b Box) MarshalJSON() ([]byte, error) { return encode(view{reflect.ValueOf(b.value), b.t}, 0) }

// jsonMethod returns a method of v, or of its address, with its receiver.
func jsonMethod(v view, name, signature string) (Box, *Function) {
	if method := v.t.method(name, signature); method != nil {
		return Box{v.t, v.Interface()}, method
	}
	if method := v.t.Pointer.method(name, signature); method != nil && v.CanAddr() {
		return Box{v.t.Pointer, v.Addr().Interface()}, method
	}
	return Box{}, nil
}

func (t *Type) encodesItself() bool {
	return slices.ContainsFunc([]*Type{t, t.Pointer}, func(t *Type) bool {
		return t.method("MarshalJSON", marshalSignature) != nil ||
			t.method("UnmarshalJSON", unmarshalSignature) != nil ||
			t.method("MarshalText", marshalSignature) != nil ||
			t.method("UnmarshalText", unmarshalSignature) != nil
	})
}

func errorOf(v reflect.Value) error {
	err, _ := v.Interface().(error)
	return err
}

func encode(v view, depth int) ([]byte, error) {
	const deepest = 1000
	if depth > deepest {
		return nil, errors.New("json: unsupported value: encountered a cycle via " + v.typeName())
	}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return []byte("null"), nil
	}
	if receiver, method := jsonMethod(v, "MarshalJSON", marshalSignature); method != nil {
		out := receiver.call(method)
		if err := errorOf(out[1]); err != nil {
			return nil, v.t.Runtime.errorf("json: error calling MarshalJSON for type %s: %w", v.typeName(), err)
		}
		return out[0].Bytes(), nil
	}
	mirror := reflect.New(mirrorOf(v.t, v.Type(), nil, true)).Elem()
	if receiver, method := jsonMethod(v, "MarshalText", marshalSignature); method != nil {
		out := receiver.call(method)
		if err := errorOf(out[1]); err != nil {
			return nil, err
		}
		mirror = reflect.ValueOf(string(out[0].Bytes()))
	} else if err := toMirror(mirror, v, depth); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // the outermost encoder decides that
	err := encoder.Encode(v.t.Runtime.steady(mirror.Interface()))
	return text.Bytes(), err
}

// raw is the mirror of a part that is handled in turn.
type raw json.RawMessage

func (r raw) MarshalJSON() ([]byte, error) { return json.RawMessage(r).MarshalJSON() }

func (r *raw) UnmarshalJSON(text []byte) error { return (*json.RawMessage)(r).UnmarshalJSON(text) }

// mirrorOf returns the mirror of t, which lies within the types listed.
func mirrorOf(t *Type, erased reflect.Type, within []*Type, top bool) reflect.Type {
	if t == nil || t.Kind == reflect.Interface {
		return erased
	}
	if !top && (t.encodesItself() || slices.Contains(within, t)) {
		return reflect.TypeFor[raw]()
	}
	within = append(within, t)
	switch t.Kind {
	case reflect.Func:
		return reflect.TypeFor[func()]()
	case reflect.Pointer:
		return reflect.PointerTo(mirrorOf(t.Elem, erased.Elem(), within, false))
	case reflect.Slice:
		return reflect.SliceOf(mirrorOf(t.Elem, erased.Elem(), within, false))
	case reflect.Array:
		return reflect.ArrayOf(erased.Len(), mirrorOf(t.Elem, erased.Elem(), within, false))
	case reflect.Map:
		if t.Key != nil && t.Key.encodesItself() {
			return reflect.MapOf(reflect.TypeFor[string](), mirrorOf(t.Elem, erased.Elem(), within, false))
		}
		return reflect.MapOf(erased.Key(), mirrorOf(t.Elem, erased.Elem(), within, false))
	case reflect.Struct:
		return mirrorOfStruct(t, within)
	}
	return erased
}

// mirrorOfStruct keeps every field's position, and hides those that json ignores.
func mirrorOfStruct(t *Type, within []*Type) reflect.Type {
	fields := make([]reflect.StructField, len(t.Fields))
	for i, f := range t.Fields {
		erased := t.Erased.Field(i)
		inner := erased.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		inline := f.Embedded && inner.Kind() == reflect.Struct && (f.Type != nil || hasExportedField(inner))
		switch {
		case inline && f.Type == nil && erased.Type.NumMethod()+reflect.PointerTo(inner).NumMethod() > 0:
			panic(refusal("package json cannot see the fields that %s takes from the embedded %s; "+
				"give that field a name", t.Name, inner))
		case inline:
			mirror := mirrorOf(f.Type, erased.Type, within, true)
			fields[i] = reflect.StructField{Name: erased.Name, Tag: f.Tag, Anonymous: true, Type: mirror}
		case f.Exported && f.Tag.Get("json") != "-" && (!f.Embedded || inner.Kind() != reflect.Struct):
			mirror := mirrorOf(f.Type, erased.Type, within, false)
			fields[i] = reflect.StructField{Name: f.Name, Tag: f.Tag, Type: mirror}
		default:
			fields[i] = reflect.StructField{Name: erased.Name, Tag: `json:"-"`, Type: reflect.TypeFor[ignored]()}
		}
	}
	return reflect.StructOf(fields)
}

type ignored struct{}

func hasExportedField(t reflect.Type) bool {
	return slices.ContainsFunc(slices.Collect(t.Fields()), reflect.StructField.IsExported)
}

// omitted reports whether a field's tag leaves out its value.
func omitted(v view, tag reflect.StructTag) bool {
	options := strings.Split(tag.Get("json"), ",")[1:]
	kind := v.Kind()
	empty := kind != reflect.Struct && kind != reflect.Array && v.IsZero() ||
		(kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0
	return empty && slices.Contains(options, "omitempty") || v.IsZero() && slices.Contains(options, "omitzero")
}

// decoding is the depth at which toMirror leaves raw parts empty.
const decoding = -1

func toMirror(mirror reflect.Value, v view, depth int) (err error) {
	each := func(to reflect.Value, from view) {
		if err == nil {
			err = toMirror(to, from, depth)
		}
	}
	switch kind := v.Kind(); {
	case mirror.Type() == reflect.TypeFor[ignored](), v.isFunc(),
		mirror.Type() == reflect.TypeFor[raw]() && depth == decoding:
	case mirror.Type() == reflect.TypeFor[raw]():
		var text []byte
		text, err = encode(v, depth+1)
		mirror.SetBytes(text)
	case mirror.Type() == v.Type():
		mirror.Set(v.Value)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			field, declared := view{v.Field(i), v.t.Fields[i].Type}, v.t.Fields[i]
			if !omitted(field, declared.Tag) || depth == decoding {
				each(mirror.Field(i), field)
			}
		}
	case kind != reflect.Array && v.IsNil():
	case kind == reflect.Pointer:
		mirror.Set(reflect.New(mirror.Type().Elem()))
		each(mirror.Elem(), v.element(v.Elem()))
	case kind == reflect.Map:
		mirror.Set(reflect.MakeMap(mirror.Type()))
		if depth != decoding {
			err = mapToMirror(mirror, v, depth)
		}
	default:
		if kind == reflect.Slice {
			mirror.Set(reflect.MakeSlice(mirror.Type(), v.Len(), v.Len()))
		}
		for i := range v.Len() {
			each(mirror.Index(i), v.element(v.Index(i)))
		}
	}
	return err
}

func mapToMirror(mirror reflect.Value, v view, depth int) error {
	for _, e := range v.t.Runtime.entriesOf(v) {
		key, element := e.key.Value, reflect.New(mirror.Type().Elem()).Elem()
		if key.Type() != mirror.Type().Key() {
			receiver, method := jsonMethod(e.key, "MarshalText", marshalSignature)
			if method == nil {
				return errors.New("json: a key of type " + e.key.typeName() + " needs a MarshalText method")
			}
			out := receiver.call(method)
			if err := errorOf(out[1]); err != nil {
				return err
			}
			key = reflect.ValueOf(string(out[0].Bytes()))
		}
		if err := toMirror(element, e.element, depth); err != nil {
			return err
		}
		mirror.SetMapIndex(key, element)
	}
	return nil
}

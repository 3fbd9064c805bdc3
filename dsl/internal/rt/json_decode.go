package rt

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
)

// decode fills what target points to. fill decodes into a pointer that json understands.
func (r *Runtime) decode(target view, fill func(mirror any) error) error {
	if !target.IsValid() {
		return fill(nil)
	}
	if target.t == nil || target.Kind() != reflect.Pointer || target.IsNil() {
		return r.fillTarget(target.Interface(), fill)
	}
	v := target.element(target.Elem())
	if v.t == nil {
		return r.fillTarget(target.Interface(), fill)
	}
	if receiver, method := jsonMethod(v, "UnmarshalJSON", unmarshalSignature); method != nil {
		var text json.RawMessage
		if err := fill(&text); err != nil {
			return err
		}
		return errorOf(receiver.call(method, reflect.ValueOf([]byte(text)))[0])
	}
	if receiver, method := jsonMethod(v, "UnmarshalText", unmarshalSignature); method != nil {
		var text *string
		if err := fill(&text); err != nil || text == nil {
			return err
		}
		return errorOf(receiver.call(method, reflect.ValueOf([]byte(*text)))[0])
	}
	mirror := reflect.New(mirrorOf(v.t, v.Type(), nil, true))
	if err := toMirror(mirror.Elem(), v, decoding); err != nil {
		return err
	}
	err := r.fillTarget(mirror.Interface(), fill)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		nameTypes(mismatch, v.t, mirror.Type().Elem())
	}
	return cmp.Or(err, r.fromMirror(v, mirror.Elem()))
}

// nameTypes puts the cell's names in an error that speaks of the mirror.
func nameTypes(mismatch *json.UnmarshalTypeError, t *Type, mirror reflect.Type) {
	if mismatch.Type == mirror {
		mismatch.Type = reflectType(t, nil)
		return
	}
	for t.Elem != nil && t.Kind != reflect.Struct && t.Elem != t {
		t = t.Elem
	}
	if mismatch.Struct == "" && mismatch.Field != "" && !strings.Contains(mismatch.Field, ".") {
		mismatch.Struct = t.Defined
	}
}

func (r *Runtime) fromMirror(v view, mirror reflect.Value) (err error) {
	each := func(to view, from reflect.Value) { err = cmp.Or(err, r.fromMirror(to, from)) }
	switch kind := v.Kind(); {
	case mirror.Type() == reflect.TypeFor[ignored]() || v.isFunc():
	case mirror.Type() == reflect.TypeFor[raw]():
		return r.fromText(v, mirror.Bytes())
	case mirror.Type() == v.Type():
		v.Set(mirror)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			each(view{v.Field(i), v.t.Fields[i].Type}, mirror.Field(i))
		}
	case kind != reflect.Array && mirror.IsNil():
		v.SetZero()
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		each(v.element(v.Elem()), mirror.Elem())
	case kind == reflect.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		for mirrorKey, mirrorElement := range mirror.Seq2() {
			key, element := v.key(reflect.New(v.Type().Key()).Elem()), v.element(reflect.New(v.Type().Elem()).Elem())
			if mirrorKey.Type() == key.Type() {
				key.Set(mirrorKey)
			} else {
				quoted, _ := json.Marshal(mirrorKey.String()) // a string always encodes
				err = cmp.Or(err, r.fromText(key, quoted))
			}
			each(element, mirrorElement)
			m := clone(v.Value)
			mu := r.lock(m)
			m.SetMapIndex(key.Value, element.Value)
			mu.Unlock()
		}
	default:
		if kind == reflect.Slice && (v.IsNil() || v.Len() != mirror.Len()) {
			old := clone(v.Value)
			v.Set(reflect.MakeSlice(v.Type(), mirror.Len(), mirror.Len()))
			reflect.Copy(v.Value, old)
		}
		for i := range v.Len() {
			each(v.element(v.Index(i)), mirror.Index(i))
		}
	}
	return err
}

// fromText decodes a part that was left as raw text, if the input had it.
func (r *Runtime) fromText(v view, text []byte) error {
	if text == nil {
		return nil
	}
	return r.decode(view{v.Addr(), &Type{Elem: v.t}}, func(mirror any) error { return json.Unmarshal(text, mirror) })
}

package rt

import (
	"go/token"
	"reflect"
)

// An adapter hides a cell's Unwrap, Is and As methods from package errors, so
// the chain is walked here.

// unwrap returns what an error wraps: several errors, or one.
func unwrap(err error) (several []error, one error) {
	switch e := canonical(err).(type) {
	case Box:
		if method := e.t.method("Unwrap", "func()(error)"); method != nil {
			inner, _ := e.call(method)[0].Interface().(error)
			return nil, inner
		}
		if method := e.t.method("Unwrap", "func()([]error)"); method != nil {
			return e.call(method)[0].Interface().([]error), nil
		}
	case interface{ Unwrap() error }:
		return nil, e.Unwrap()
	case interface{ Unwrap() []error }:
		return e.Unwrap(), nil
	}
	return nil, nil
}

// anyInChain searches an error's tree depth first.
func anyInChain(err error, match func(error) bool) bool {
	for err != nil {
		if match(err) {
			return true
		}
		var several []error
		several, err = unwrap(err)
		for _, branch := range several {
			if anyInChain(branch, match) {
				return true
			}
		}
	}
	return false
}

func errorsIs(err, target error) bool {
	if err == nil || target == nil {
		return err == nil && target == nil
	}
	wanted := view{reflect.ValueOf(&target).Elem(), nil}
	return anyInChain(err, func(err error) bool {
		if wanted.dynamic().comparable() && equal(view{reflect.ValueOf(&err).Elem(), nil}, wanted, token.NoPos) {
			return true
		}
		switch e := canonical(err).(type) {
		case Box:
			method := e.t.method("Is", "func(error)(bool)")
			return method != nil && e.call(method, wanted.Value)[0].Bool()
		case interface{ Is(error) bool }:
			return e.Is(target)
		}
		return false
	})
}

func (r *Runtime) errorsAs(err error, target any) bool {
	if err == nil {
		return false
	}
	pointer := viewOf(target)
	if !pointer.IsValid() {
		panic("errors: target cannot be nil")
	}
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		panic("errors: target must be a non-nil pointer")
	}
	slot := pointer.element(pointer.Elem())
	isError := slot.t.method("Error", "func()(string)") != nil || slot.Type().Implements(reflect.TypeFor[error]())
	if slot.Kind() != reflect.Interface && !isError {
		panic("errors: *target must be interface or implement error")
	}
	return anyInChain(err, func(err error) bool {
		if r.assign(slot, err) {
			return true
		}
		switch e := canonical(err).(type) {
		case Box:
			method := e.t.method("As", "func(interface{})(bool)")
			return method != nil && e.call(method, reflect.ValueOf(&target).Elem())[0].Bool()
		case interface{ As(any) bool }:
			return e.As(target)
		}
		return false
	})
}

// assign stores an error in a variable, if its type allows that.
func (r *Runtime) assign(slot view, err error) bool {
	assert := AssertType("", slot.t, slot.Type(), true, token.NoPos)
	if slot.Kind() == reflect.Interface {
		to := Interface{Erased: slot.Type(), Methods: r.Signatures(slot.Type())}
		if slot.t != nil {
			to.Methods = slot.t.Requires
		}
		assert = r.AssertInterface(to, true, token.NoPos)
	}
	out := assert([]reflect.Value{reflect.ValueOf(err)})
	if out[1].Bool() {
		slot.Set(out[0])
	}
	return out[1].Bool()
}

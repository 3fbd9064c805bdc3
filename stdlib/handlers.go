package stdlib

import (
	"context"
	"reflect"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// A handler is a function for the values of one type or interface.
type handler[F any] struct {
	takes reflect.Type
	call  F
}

type (
	shower  = handler[func(context.Context, any) (view.Page, error)]
	plotter = handler[func(context.Context, any) (*figure.Chart, error)]
	saver   = handler[func(context.Context, string, any) error]
)

func newShower[T any](show func(context.Context, T) (view.Page, error)) shower {
	call := func(ctx context.Context, x any) (view.Page, error) { return show(ctx, x.(T)) }
	return shower{reflect.TypeFor[T](), call}
}

func newPlotter[T any](plot func(context.Context, T) (*figure.Chart, error)) plotter {
	call := func(ctx context.Context, x any) (*figure.Chart, error) { return plot(ctx, x.(T)) }
	return plotter{reflect.TypeFor[T](), call}
}

func newSaver[T any](save func(context.Context, string, T) error) saver {
	call := func(ctx context.Context, path string, x any) error { return save(ctx, path, x.(T)) }
	return saver{reflect.TypeFor[T](), call}
}

// handlerFor finds the handler for a value, and returns the value as that takes
// it. One for the value's own type, with or without a pointer, comes before one
// for an interface. Nothing handles nil.
func handlerFor[F any](handlers []handler[F], value any) (call F, argument any, ok bool) {
	if isNil(value) {
		return call, nil, false
	}
	v := reflect.ValueOf(value)
	for _, h := range handlers {
		switch {
		case h.takes == v.Type():
			return h.call, value, true
		case v.Kind() == reflect.Pointer && h.takes == v.Type().Elem():
			return h.call, v.Elem().Interface(), true
		case h.takes.Kind() == reflect.Pointer && h.takes.Elem() == v.Type():
			pointer := reflect.New(v.Type())
			pointer.Elem().Set(v)
			return h.call, pointer.Interface(), true
		}
	}
	for _, h := range handlers {
		if h.takes.Kind() == reflect.Interface && v.Type().Implements(h.takes) {
			return h.call, value, true
		}
	}
	return call, nil, false
}

func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// kindOf names a value's type as a cell spells it.
func kindOf(value any) string {
	if isNil(value) {
		return "nil"
	}
	t := reflect.TypeOf(value)
	for name, bound := range boundTypes() {
		if t == bound || t == reflect.PointerTo(bound) {
			return "a value of type " + name
		}
	}
	if _, own := value.(dsl.Object); own {
		return "a value of a type that a cell declares"
	}
	return "a value of type " + t.String()
}

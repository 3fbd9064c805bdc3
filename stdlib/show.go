package stdlib

import (
	"context"
	"fmt"
	"image"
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
	return shower{reflect.TypeFor[T](), func(ctx context.Context, x any) (view.Page, error) { return show(ctx, x.(T)) }}
}

func newPlotter[T any](plot func(context.Context, T) (*figure.Chart, error)) plotter {
	return plotter{reflect.TypeFor[T](), func(ctx context.Context, x any) (*figure.Chart, error) { return plot(ctx, x.(T)) }}
}

func newSaver[T any](save func(context.Context, string, T) error) saver {
	return saver{reflect.TypeFor[T](), func(ctx context.Context, path string, x any) error { return save(ctx, path, x.(T)) }}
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

// Show displays values in the middle of a cell, each as it would appear as the
// cell's last expression.
//
//	for _, n := range []int{10, 100} {
//		show(histogram(linspace(0, 1, n)))
//	}
//
//cadxlab:verb show
func (v *verbs) show(ctx context.Context, values ...any) error {
	for _, value := range values {
		display, ok, err := render(ctx, value)
		if err != nil {
			return err
		}
		if !ok {
			display = dsl.Display{Text: fmt.Sprint(value)}
		}
		v.session.Frontend().Show(display)
	}
	return nil
}

// render makes the display of a value, unless it is one for fmt to print.
func render(ctx context.Context, value any) (display dsl.Display, ok bool, err error) {
	if display, ok := value.(dsl.Display); ok {
		return display, true, nil
	}
	page, ok, err := pageOf(ctx, value)
	if !ok || err != nil {
		return dsl.Display{}, false, err
	}
	display, err = page.Display()
	return display, err == nil, err
}

func pageOf(ctx context.Context, value any) (page view.Page, ok bool, err error) {
	if show, argument, ok := handlerFor(showers(), value); ok {
		page, err = show(ctx, argument)
		return page, true, err
	}
	if plot, argument, ok := handlerFor(plotters(), value); ok {
		chart, err := plot(ctx, argument)
		return view.Page{view.Chart(chart)}, true, err
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice && list.Len() > 0 && list.Type().Elem().Kind() == reflect.Pointer {
		return listPage(ctx, list)
	}
	return nil, false, nil
}

// listPage shows the first few of a slice of results.
func listPage(ctx context.Context, list reflect.Value) (page view.Page, ok bool, err error) {
	const most = 10
	for i := range min(list.Len(), most) {
		part, ok, err := pageOf(ctx, list.Index(i).Interface())
		if !ok || err != nil {
			return nil, false, err
		}
		page = append(page, part)
	}
	if list.Len() > most {
		page = append(page, view.Note(fmt.Sprintf("%d of %d results are shown.", most, list.Len())))
	}
	return page, true, nil
}

//cadxlab:show
func showPicture(_ context.Context, picture image.Image) (view.Page, error) {
	return view.Page{view.Image(picture)}, nil
}

package stdlib

import (
	"context"
	"fmt"
	"image"
	"reflect"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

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
		if list, ok := value.([]*Captioned); ok {
			for _, c := range list {
				if err := v.show(ctx, c); err != nil {
					return err
				}
			}
			continue
		}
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
	if c, ok := value.(*Captioned); ok && c != nil {
		display, err = c.display(ctx)
		return display, err == nil, err
	}
	page, ok, err := pageOf(ctx, value)
	if !ok || err != nil {
		return dsl.Display{}, false, err
	}
	display, err = page.DisplayIn(ctx)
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
	list := reflect.ValueOf(value)
	if list.Kind() == reflect.Slice && list.Len() > 0 && list.Type().Elem().Kind() == reflect.Pointer {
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

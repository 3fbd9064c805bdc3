package stdlib

import (
	"context"
	"fmt"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// figureList gathers a result's figures, leaving out those that it does not have.
type figureList struct{ view.Figures }

func (l *figureList) text(name, value string) {
	if value != "" {
		l.Figures = append(l.Figures, view.Figures{{name, value}}...)
	}
}

func (l *figureList) number(name string, value, se float64) {
	switch {
	case se > 0:
		l.text(name, view.Number(value)+" (SE "+view.Number(se)+")")
	case !math.IsNaN(value):
		l.text(name, view.Number(value))
	}
}

func (l *figureList) interval(level, low, high float64) {
	if low < high {
		l.text(intervalName(level), view.Interval(low, high))
	}
}

func (l *figureList) p(name string, p float64) {
	if !math.IsNaN(p) {
		l.text(name, view.P(p))
	}
}

// errUnmade refuses a result that a cell wrote as an empty struct.
func errUnmade(maker string) error { return fmt.Errorf("the result is empty; make one with %s", maker) }

func intervalName(level float64) string { return fmt.Sprintf("%.4g%% interval", 100*level) }

func notesOf(notes []string) (page view.Page) {
	for _, note := range notes {
		page = append(page, view.Note(note))
	}
	return page
}

func notesOfTable(table *frame.Frame) view.Page {
	_, notes := table.Caption()
	return notesOf(notes)
}

// chartAndTable shows a result's figure, and then its table.
func chartAndTable[T interface{ Table() (*frame.Frame, error) }](
	ctx context.Context, result T, plot func(context.Context, T) (*figure.Chart, error),
) (view.Page, error) {
	chart, err := plot(ctx, result)
	if err != nil {
		return nil, err
	}
	table, err := result.Table()
	if err != nil {
		return nil, err
	}
	page, err := showFrame(ctx, table)
	return view.Page{view.Chart(chart), page}, err
}

func chartAndFigures(chart *figure.Chart, err error, figures view.Figures) (view.Page, error) {
	if err != nil {
		return nil, err
	}
	return view.Page{view.Chart(chart), figures}, nil
}

// named puts a result's name, if it has one, before a text.
func named(name, text string) string {
	if name == "" {
		return text
	}
	return name + ": " + text
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

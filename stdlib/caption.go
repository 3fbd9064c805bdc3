package stdlib

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/suggest"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// Caption says how a result with a caption is shown and numbered.
//
//cadxlab:options Caption
type Caption struct {
	// As is "figure" for the result's plot alone, or "table" for its table alone. By default the
	// result shows as it always does, and counts as a figure if that includes a plot.
	As string
	// Number, such as "S1", stands in place of the next number, and does not use one up.
	Number string
}

// Captioned is a figure or a table with its caption. It takes its number when it is shown.
//
//cadxlab:type Captioned
type Captioned struct {
	result  any
	page    view.Page `fingerprint:"-"`
	caption view.Caption
}

// Caption gives a result a number and a caption, as in a paper: "Figure 1." below a
// plot, or "Table 1." above a table. Make it a cell's last line, or pass it to show.
// Figures and tables are counted apart, and a cell that runs again keeps its numbers.
// `cadxlab run paper.ipynb -o paper.html` makes the notebook into a report.
//
//	curve := roc(simulate(Binormal{A: 1.2}, 200, 1).Scores("x1"))
//	show(caption(plot(curve), "ROC curve of the score in 200 cases."))
//	caption(summary(curve), "The AUC with its 95% confidence interval.")
//
//cadxlab:verb caption
func captionResult(ctx context.Context, result any, text string, options Caption) (*Captioned, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New(`the caption is empty; write caption(result, "What it shows.")`)
	}
	as, err := suggest.Choose("As", options.As, "usual", "figure", "table")
	if err != nil {
		return nil, err
	}
	c := &Captioned{result: withoutCaption(result)}
	switch as {
	case "figure":
		c.page, err = figurePage(ctx, c.result)
	case "table":
		c.page, err = tablePage(ctx, c.result)
	default:
		c.page, err = usualPage(ctx, c.result)
	}
	if err != nil {
		return nil, err
	}
	c.caption = view.Caption{Kind: view.KindTable, Number: strings.TrimSpace(options.Number), Text: text}
	if c.page.HasPicture() {
		c.caption.Kind = view.KindFigure
	}
	return c, nil
}

func usualPage(ctx context.Context, result any) (view.Page, error) {
	page, shows, err := pageOf(ctx, result)
	if shows || err != nil {
		return page, err
	}
	if _, ok := asTabular(result); ok {
		return tablePage(ctx, result)
	}
	return nil, fmt.Errorf("%s is neither a figure nor a table; make one with plot, line, histogram or tabulate",
		kindOf(result))
}

func figurePage(ctx context.Context, result any) (view.Page, error) {
	if draw, argument, ok := handlerFor(plotters(), result); ok {
		chart, err := draw(ctx, argument)
		return view.Page{view.Chart(chart)}, err
	}
	page, err := usualPage(ctx, result)
	if err == nil && !page.HasPicture() {
		err = fmt.Errorf("%s has no plot; leave As out to show it as a table", kindOf(result))
	}
	return page, err
}

// tablePage prefers the tables that a result shows, which are written for reading, to the one that it saves.
func tablePage(ctx context.Context, result any) (view.Page, error) {
	page, _, err := pageOf(ctx, result)
	if err != nil || page.HasTable() {
		return page.WithoutPictures(), err
	}
	tabulate, ok := asTabular(result)
	if !ok {
		return nil, fmt.Errorf("%s has no table; leave As out, or make a table with tabulate", kindOf(result))
	}
	table, err := tabulate(ctx)
	if err != nil {
		return nil, err
	}
	return showFrame(ctx, table)
}

func (c *Captioned) display(ctx context.Context) (dsl.Display, error) {
	if c.page == nil {
		return dsl.Display{}, errUnmade("caption")
	}
	return c.page.Captioned(ctx, c.caption)
}

// String returns the caption's text.
func (c *Captioned) String() string { return c.caption.Text }

// withoutCaption returns the result inside a Captioned, and any other value as it is.
func withoutCaption(value any) any {
	if c, ok := value.(*Captioned); ok && c != nil {
		return c.result
	}
	return value
}

// Package view describes how a result appears, and renders that as HTML and as plain text.
//
// A result makes a [Page] of blocks: a [Heading], [Figures] (names with their values), a [Table],
// a [Chart] or a [Note]. [Page.Display] renders it for a notebook and a console, and
// [Page.Captioned] does so with a numbered caption. Under [ForReport], a display also holds each
// chart for paper and for a phone, and each wide table in parts that fit on paper.
//
// A table's rows are made of cells, such as [Value] and [Range], whose numbers are written once
// the whole column is known. Every string is taken as text, never as markup.
package view

import (
	"context"

	"github.com/cadxlab/cadxlab/dsl"
)

// A Page is what one result shows, from top to bottom. Nil and empty blocks are skipped.
type Page []Block

// A Block is a Heading, Text, Note, Code, Figures, Table, Chart, Image or Page.
type Block interface{ render(*output) error }

// Display renders the page for a notebook and a console. The first chart is also the display's SVG.
func (p Page) Display() (dsl.Display, error) { return p.DisplayIn(context.Background()) }

// DisplayIn is Display, with the form for a report too if the context comes from [ForReport].
func (p Page) DisplayIn(ctx context.Context) (dsl.Display, error) {
	out := newOutput(ctx)
	if err := p.render(out); err != nil {
		return dsl.Display{}, err
	}
	return out.display(), nil
}

func (p Page) render(out *output) error {
	for _, block := range p {
		if block == nil {
			continue
		}
		if err := block.render(out); err != nil {
			return err
		}
	}
	return nil
}

// A Heading names what follows.
type Heading string

func (h Heading) render(out *output) error {
	return out.element("<p><strong>", string(h), "</strong></p>")
}

// Text is a paragraph.
type Text string

func (t Text) render(out *output) error { return out.element("<p>", string(t), "</p>") }

// A Note is a caveat or a remark on method, set apart from the results.
type Note string

func (n Note) render(out *output) error {
	return out.element(`<p class="note"><em>`, string(n), "</em></p>")
}

// Code is text whose spacing and lines are kept.
type Code string

func (c Code) render(out *output) error { return out.element("<pre>", string(c), "</pre>") }

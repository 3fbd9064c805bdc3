package view

import (
	"context"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/numbering"
)

// A Kind is what a caption calls its result. Each kind is numbered apart.
type Kind string

// The kinds of captioned result.
const (
	KindFigure Kind = "Figure"
	KindTable  Kind = "Table"
)

// A Caption stands below a figure, or above a table.
type Caption struct {
	Kind   Kind
	Number string // if it is empty, the caption takes the next number of its kind
	Text   string
}

// flat returns the page's blocks, with those of the pages inside it.
func (p Page) flat() (blocks Page) {
	for _, block := range p {
		if inner, ok := block.(Page); ok {
			blocks = append(blocks, inner.flat()...)
		} else if block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func isPicture(block Block) bool {
	switch block.(type) {
	case chartBlock, imageBlock:
		return true
	}
	return false
}

// HasPicture reports whether the page holds a chart or an image.
func (p Page) HasPicture() bool { return slices.ContainsFunc(p.flat(), isPicture) }

// HasTable reports whether the page holds a Table or Figures.
func (p Page) HasTable() bool {
	return slices.ContainsFunc(p.flat(), func(block Block) bool {
		switch block.(type) {
		case Table, Figures:
			return true
		}
		return false
	})
}

// WithoutPictures returns the page less its charts and images.
func (p Page) WithoutPictures() Page { return slices.DeleteFunc(p.flat(), isPicture) }

// Captioned renders the page with a caption. A figure's caption follows its last
// picture, and whatever else the page holds comes after that.
func (p Page) Captioned(ctx context.Context, c Caption) (dsl.Display, error) {
	blocks := p.flat()
	position := 0
	for i, block := range blocks {
		if c.Kind == KindFigure && isPicture(block) {
			position = i + 1
		}
	}
	above, below := newOutput(ctx), newOutput(ctx)
	above.captioned, below.captioned = true, true
	if err := blocks[:position].render(above); err != nil {
		return dsl.Display{}, err
	}
	if err := blocks[position:].render(below); err != nil {
		return dsl.Display{}, err
	}
	if c.Number != "" {
		return c.between(above, below, string(c.Kind)+" "+c.Number), nil
	}
	return numbering.Next(ctx, string(c.Kind), c.Text, func(number int) dsl.Display {
		if number == 0 {
			return c.between(above, below, string(c.Kind))
		}
		return c.between(above, below, string(c.Kind)+" "+Number(float64(number)))
	}), nil
}

// between sets the caption, with a label such as "Figure 2", between two rendered parts.
func (c Caption) between(above, below *output, label string) dsl.Display {
	out := &output{forReport: above.forReport}
	anchor := strings.ToLower(strings.Join(strings.Fields(label), "-"))
	out.write(`<figure class="`+strings.ToLower(string(c.Kind))+`-with-caption" id="`+attribute(anchor)+`"`,
		` style="margin:1em 0">`+"\n")
	out.add(above)
	out.write(`<figcaption style="margin:.5em 0">`)
	out.write("<strong>", escape(label), ".</strong> ", escape(c.Text), "</figcaption>\n")
	out.text = append(out.text, plain(label+". "+c.Text))
	if c.Kind == KindTable {
		out.add(below)
		out.write("</figure>\n")
	} else {
		out.write("</figure>\n")
		out.add(below)
	}
	return out.display()
}

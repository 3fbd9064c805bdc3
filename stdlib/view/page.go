// Package view describes how a result appears, and renders that as HTML and as
// plain text. Every string is taken as text, never as markup.
//
//	view.Page{
//		view.Heading("ROC curve"),
//		view.Chart(chart),
//		view.Figures{{"AUC", view.Number(auc)}, {"95% interval", view.Interval(low, high)}},
//		view.Table{Header: []string{"fold", "AUC"}, Rows: rows},
//		view.Note("The interval assumes independent rows."),
//	}
package view

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"image"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// A Page is what one result shows, from top to bottom. Nil and empty blocks are skipped.
type Page []Block

// A Block is a Heading, Text, Note, Code, Figures, Table, Chart, Image or Page.
type Block interface{ render(*output) error }

type output struct {
	html strings.Builder
	text []string
	svg  string
	png  []byte
}

// Display renders the page. Charts stand in the HTML as images, which JupyterLab
// keeps in an untrusted notebook, where it drops SVG elements and SVG outputs.
// The first chart is also the display's SVG.
func (p Page) Display() (dsl.Display, error) {
	var out output
	if err := p.render(&out); err != nil {
		return dsl.Display{}, err
	}
	return dsl.Display{
		Text: strings.Join(out.text, "\n"),
		HTML: `<div class="cadxlab">` + "\n" + out.html.String() + "</div>",
		SVG:  out.svg,
		PNG:  out.png,
	}, nil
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

// plain keeps data from moving a terminal's cursor or changing its colours.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// escape makes text safe in HTML. Jupyter typesets whatever lies between two
// dollar signs or after a backslash, unless an element stands in the way.
func escape(text string) string {
	text = html.EscapeString(plain(text))
	if strings.ContainsAny(text, `$\`) {
		text = strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`).Replace(text)
	}
	return text
}

func (out *output) element(open, text, end string) error {
	if text != "" {
		out.html.WriteString(open + escape(text) + end + "\n")
		out.text = append(out.text, plain(text))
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

type chartBlock struct{ chart *figure.Chart }

// Chart shows a chart.
func Chart(c *figure.Chart) Block { return chartBlock{c} }

func (b chartBlock) render(out *output) error {
	svg, err := figure.SVG(b.chart)
	if err != nil {
		return err
	}
	if out.svg == "" {
		out.svg = string(svg)
	}
	out.image("image/svg+xml", svg, b.chart.String())
	return nil
}

type imageBlock struct{ picture image.Image }

// Image shows a picture pixel for pixel. A chart with a figure.Image can carry
// outlines and labels, and shrinks a large picture.
func Image(picture image.Image) Block { return imageBlock{picture} }

func (b imageBlock) render(out *output) error {
	if b.picture == nil || b.picture.Bounds().Empty() {
		return errors.New("the image is empty")
	}
	png, err := figure.EncodePNG(b.picture)
	if err != nil {
		return err
	}
	if out.png == nil {
		out.png = png
	}
	size := b.picture.Bounds().Size()
	out.image("image/png", png, fmt.Sprintf("Image of %d by %d pixels", size.X, size.Y))
	return nil
}

func (out *output) image(mime string, content []byte, description string) {
	description = plain(description)
	fmt.Fprintf(&out.html, `<div class="figure"><img src="data:%s;base64,%s" alt="%s" style="max-width:100%%"></div>`+"\n",
		mime, base64.StdEncoding.EncodeToString(content), html.EscapeString(description))
	out.text = append(out.text, description)
}

package view

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"

	"github.com/cadxlab/cadxlab/stdlib/figure"
)

type chartBlock struct{ chart *figure.Chart }

// Chart shows a chart.
func Chart(c *figure.Chart) Block { return chartBlock{c} }

// In a notebook a chart is an image, which JupyterLab keeps when the notebook is not
// trusted. It drops SVG elements and SVG outputs then.
func (b chartBlock) render(out *output) error {
	svg, err := figure.SVG(b.chart)
	if err != nil {
		return err
	}
	if out.svg == "" {
		out.svg = string(svg)
	}
	description := b.chart.String()
	out.html.WriteString(imageElement("image/svg+xml", svg, description))
	out.text = append(out.text, plain(description))
	if out.forReport {
		out.report.WriteString(b.forReport(svg, description))
	}
	return nil
}

// forReport holds the chart as SVG elements, whose text can be searched and copied. There
// is one for paper and wide screens, and one for phones. The report's style sheet shows one.
func (b chartBlock) forReport(asGiven []byte, description string) string {
	element := func(class string, svg []byte) string {
		named := bytes.Replace(svg, []byte("<svg "), []byte(`<svg aria-label="`+attribute(description)+`" `), 1)
		return `<div class="figure ` + class + `">` + string(named) + "</div>\n"
	}
	// A chart whose labels leave no room for its data keeps its size, and scrolls.
	fitted := func(class string, medium figure.Medium) string {
		svg, err := figure.SVG(figure.Fit(b.chart, medium))
		if err != nil {
			return element(class+" oversize", asGiven)
		}
		return element(class, svg)
	}
	return fitted("wide", figure.Paper) + fitted("narrow", figure.Phone)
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
	description := fmt.Sprintf("Image of %d by %d pixels", size.X, size.Y)
	out.write(imageElement("image/png", png, description))
	out.text = append(out.text, description)
	return nil
}

func imageElement(mime string, content []byte, description string) string {
	return fmt.Sprintf(`<div class="figure"><img src="data:%s;base64,%s" alt="%s" style="max-width:100%%"></div>`+"\n",
		mime, base64.StdEncoding.EncodeToString(content), attribute(description))
}

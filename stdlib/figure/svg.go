package figure

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"math"
	"strconv"

	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// screenDPI is the resolution of pictures inside an SVG: that of a dense screen.
const screenDPI = 192

// SVG draws a chart as a self-contained SVG element, whose text stays text. It
// has no scripts, styles or IDs, so any number can stand in one web page.
func SVG(c *Chart) ([]byte, error) {
	s, err := newSheet(c)
	if err != nil {
		return nil, err
	}
	d := &svgDevice{height: s.size.Y}
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" `+
		`width="%.5gmm" height="%.5gmm" viewBox="0 0 %.2f %.2f" font-family="%s" stroke-linejoin="round">`+"\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n",
		s.size.X/vg.Millimeter, s.size.Y/vg.Millimeter, s.size.X, s.size.Y, fontFamilies("Sans"))
	if err := s.draw(d, float64(cmp.Or(c.page.DPI, screenDPI))); err != nil {
		return nil, err
	}
	d.WriteString("</svg>\n")
	return d.Bytes(), d.err
}

// fontFamilies lists fonts with the same measures, then a generic one.
func fontFamilies(variant font.Variant) string {
	switch variant {
	case "Sans":
		return "'Liberation Sans',Arial,Helvetica,sans-serif"
	case "Mono":
		return "'Liberation Mono','Courier New',Courier,monospace"
	}
	return "'Liberation Serif','Times New Roman',Times,serif"
}

type svgDevice struct {
	bytes.Buffer
	height vg.Length
	err    error
}

// appendHundredths writes a number to two decimals, without needless zeros.
func appendHundredths(b []byte, v vg.Length) []byte {
	n := int64(math.Round(float64(v) * 100))
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	b = strconv.AppendInt(b, n/100, 10)
	if n%100 != 0 {
		b = append(b, '.', byte('0'+n/10%10))
	}
	if n%10 != 0 {
		b = append(b, byte('0'+n%10))
	}
	return b
}

func (d *svgDevice) number(before string, v vg.Length) {
	d.Write(appendHundredths(append(d.AvailableBuffer(), before...), v))
}

func (d *svgDevice) point(before string, p vg.Point) {
	d.number(before, p.X)
	d.number(" ", d.height-p.Y)
}

func (d *svgDevice) ink(attribute string, p paint) {
	fmt.Fprintf(d, ` %s="#%02x%02x%02x"`, attribute, p.color.R, p.color.G, p.color.B)
	if p.color.A < 255 {
		fmt.Fprintf(d, ` %s-opacity="%.2f"`, attribute, float64(p.color.A)/255)
	}
}

func (d *svgDevice) path(segments []segment, p paint) {
	d.WriteString(`<path d="`)
	for _, s := range segments {
		switch s.kind {
		case moveTo:
			d.point("M", s.points[0])
		case lineTo:
			d.point("L", s.points[0])
		case cubicTo:
			d.point("C", s.points[1])
			d.point(" ", s.points[2])
			d.point(" ", s.points[0])
		case circle:
			radius := s.points[1].X
			d.point("M", s.points[0].Add(vg.Point{X: radius}))
			d.number("a", radius)
			d.number(" ", radius)
			d.WriteString(" 0 1 0 0 .01z")
		case closePath:
			d.WriteByte('z')
		}
	}
	d.WriteByte('"')
	if p.width == 0 {
		d.ink("fill", p)
		d.WriteString("/>\n")
		return
	}
	d.ink("stroke", p)
	d.number(` fill="none" stroke-width="`, p.width)
	before := `" stroke-dasharray="`
	for _, length := range p.dashes {
		d.number(before, vg.Length(length))
		before = " "
	}
	if p.dashOffset != 0 {
		d.number(`" stroke-dashoffset="`, vg.Length(p.dashOffset))
	}
	d.WriteString("\"/>\n")
}

func (d *svgDevice) text(f font.Face, at vg.Point, angle float64, text string, p paint) {
	if math.Abs(angle) < 1e-9 {
		d.number(`<text x="`, at.X)
		d.number(`" y="`, d.height-at.Y)
	} else {
		d.point(`<text transform="translate(`, at)
		d.number(") rotate(", vg.Length(-angle*180/math.Pi))
		d.WriteByte(')')
	}
	d.number(`" font-size="`, f.Font.Size)
	if len(text) > 3 && !lacksGlyphs(f, text) { // a wider font must not run into its neighbours
		d.number(`" lengthAdjust="spacingAndGlyphs" textLength="`, f.Width(text))
	}
	d.WriteByte('"')
	if f.Font.Variant != "Sans" {
		fmt.Fprintf(d, ` font-family="%s"`, fontFamilies(f.Font.Variant))
	}
	if f.Font.Weight >= stdfont.WeightSemiBold {
		d.WriteString(` font-weight="bold"`)
	}
	if f.Font.Style != stdfont.StyleNormal {
		d.WriteString(` font-style="italic"`)
	}
	d.ink("fill", p)
	d.WriteByte('>')
	_ = xml.EscapeText(d, []byte(text)) // a buffer takes everything
	d.WriteString("</text>\n")
}

func (d *svgDevice) picture(box vg.Rectangle, picture image.Image) {
	encoded, err := EncodePNG(picture)
	if err != nil {
		d.err = err
		return
	}
	d.number(`<image x="`, box.Min.X)
	d.number(`" y="`, d.height-box.Max.Y)
	d.number(`" width="`, box.Size().X)
	d.number(`" height="`, box.Size().Y)
	d.WriteString(`" preserveAspectRatio="none" xlink:href="data:image/png;base64,`)
	d.Write(base64.StdEncoding.AppendEncode(d.AvailableBuffer(), encoded))
	d.WriteString("\"/>\n")
}

// EncodePNG compresses a picture quickly and without loss.
func EncodePNG(picture image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), err
}

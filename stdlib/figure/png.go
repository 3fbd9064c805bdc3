package figure

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/draw"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

const maxPixels = 100_000_000

// PNG draws a chart on white at its DPI, which the file records.
func PNG(c *Chart) ([]byte, error) {
	s, err := newSheet(c)
	if err != nil {
		return nil, err
	}
	dpi := float64(cmp.Or(c.page.DPI, printDPI))
	width, height := math.Round(s.size.X.Dots(dpi)), math.Round(s.size.Y.Dots(dpi))
	if width*height > maxPixels {
		return nil, fmt.Errorf("%.0f by %.0f pixels is more than the limit of 100 million; lower DPI or WidthMM, or save as PDF", width, height)
	}
	page := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	d := &pngDevice{Context: gg.NewContextForRGBA(page), page: page, dpi: dpi}
	d.SetLineCapButt()
	if err := cmp.Or(s.draw(d, dpi), d.err); err != nil {
		return nil, err
	}
	encoded, err := EncodePNG(page)
	if err != nil {
		return nil, err
	}
	return withResolution(encoded, dpi), nil
}

// withResolution adds the pHYs chunk, which image/png does not write and
// journals' checks read.
func withResolution(png []byte, dpi float64) []byte {
	const afterHeader, inchesInMetre = 33, 1 / 0.0254
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(dpi*inchesInMetre)))
	chunk := slices.Concat([]byte("\x00\x00\x00\x09pHYs"), perMetre, perMetre, []byte{1})
	return slices.Insert(png, afterHeader, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}

type pngDevice struct {
	*gg.Context
	page   *image.RGBA
	dpi    float64
	glyphs sfnt.Buffer
	err    error
}

func (d *pngDevice) pixel(p vg.Point) (x, y float64) {
	return p.X.Dots(d.dpi), float64(d.page.Rect.Dy()) - p.Y.Dots(d.dpi)
}

func (d *pngDevice) path(segments []segment, p paint) {
	for _, s := range segments {
		switch x, y := d.pixel(s.points[0]); s.kind {
		case moveTo:
			d.MoveTo(x, y)
		case lineTo:
			d.LineTo(x, y)
		case cubicTo:
			x1, y1 := d.pixel(s.points[1])
			x2, y2 := d.pixel(s.points[2])
			d.CubicTo(x1, y1, x2, y2, x, y)
		case circle:
			radius := s.points[1].X.Dots(d.dpi)
			d.DrawRegularPolygon(12+int(radius), x, y, radius, 0)
		case closePath:
			d.ClosePath()
		}
	}
	d.SetColor(p.color)
	if p.width == 0 {
		d.Fill()
		return
	}
	dashes := make([]float64, len(p.dashes))
	for i, length := range p.dashes {
		dashes[i] = vg.Length(length).Dots(d.dpi)
	}
	d.SetDash(dashes...)
	d.SetDashOffset(vg.Length(p.dashOffset).Dots(d.dpi))
	d.SetLineWidth(p.width.Dots(d.dpi))
	d.Stroke()
}

// text fills the glyphs' outlines, which stay sharp at any angle.
func (d *pngDevice) text(f font.Face, at vg.Point, angle float64, text string, p paint) {
	if d.err = cmp.Or(d.err, checkGlyphs(f, text)); d.err != nil {
		return
	}
	em := fixed.I(int(f.Face.UnitsPerEm()))
	unit := f.Font.Size / vg.Length(em)
	right, down := direction(angle).Scale(unit), direction(angle-math.Pi/2).Scale(unit)
	place := func(p fixed.Point26_6) (x, y float64) {
		return d.pixel(at.Add(right.Scale(vg.Length(p.X))).Add(down.Scale(vg.Length(p.Y))))
	}
	for _, r := range text {
		// checkGlyphs has found each glyph in a font that is known to be sound.
		glyph, _ := f.Face.GlyphIndex(&d.glyphs, r)
		advance, _ := f.Face.GlyphAdvance(&d.glyphs, glyph, em, stdfont.HintingNone)
		outline, _ := f.Face.LoadGlyph(&d.glyphs, glyph, em, nil)
		for _, s := range outline {
			x0, y0 := place(s.Args[0])
			x1, y1 := place(s.Args[1])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				d.MoveTo(x0, y0)
			case sfnt.SegmentOpLineTo:
				d.LineTo(x0, y0)
			case sfnt.SegmentOpQuadTo:
				d.QuadraticTo(x0, y0, x1, y1)
			case sfnt.SegmentOpCubeTo:
				x2, y2 := place(s.Args[2])
				d.CubicTo(x0, y0, x1, y1, x2, y2)
			}
		}
		at = at.Add(right.Scale(vg.Length(advance)))
	}
	d.SetColor(p.color)
	d.Fill()
}

func (d *pngDevice) picture(box vg.Rectangle, picture image.Image) {
	left, bottom := d.pixel(box.Min)
	right, top := d.pixel(box.Max)
	target := image.Rect(int(left+0.5), int(top+0.5), int(right+0.5), int(bottom+0.5))
	draw.NearestNeighbor.Scale(d.page, target, picture, picture.Bounds(), draw.Over, nil)
}

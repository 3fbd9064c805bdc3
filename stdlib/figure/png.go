package figure

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"golang.org/x/image/draw"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/cadxlab/cadxlab/internal/memory"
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
		return nil, fmt.Errorf("%.0f by %.0f pixels is more than the limit of 100 million; "+
			"lower DPI or WidthMM, or save as PDF", width, height)
	}
	if err := memory.Reserve(10 * width * height); err != nil { // the page, and one shape's coverage
		return nil, err
	}
	page := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	d := &pngDevice{raster: raster{page: page}, zoom: vg.Length(dpi) / vg.Inch}
	if err := cmp.Or(s.draw(d, dpi), d.err); err != nil {
		return nil, err
	}
	return encodePage(page, dpi), nil
}

// encodePage writes an opaque picture as PNG. image/png cannot record the
// resolution, which journals' checks read, and spends most of a chart's time
// choosing each row's filter, where "the same as above" nearly always wins.
func encodePage(page *image.RGBA, dpi float64) []byte {
	const upFilter, inchesInMetre = 2, 1 / 0.0254
	var pixels bytes.Buffer
	compressor, _ := zlib.NewWriterLevel(&pixels, zlib.BestSpeed) // the level is valid, and a buffer takes everything
	above, filtered := make([]byte, page.Stride), make([]byte, 1+3*page.Rect.Dx())
	for row := range slices.Chunk(page.Pix, page.Stride) {
		clear(filtered)
		filtered[0] = upFilter
		for x := range page.Rect.Dx() {
			if now, before := row[4*x:4*x+4], above[4*x:4*x+4]; [4]byte(now) != [4]byte(before) {
				filtered[3*x+1], filtered[3*x+2], filtered[3*x+3] = now[0]-before[0], now[1]-before[1], now[2]-before[2]
			}
		}
		_, _ = compressor.Write(filtered)
		above = row
	}
	_ = compressor.Close()
	number := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	chunk := func(name string, parts ...[]byte) []byte {
		body := append([]byte(name), slices.Concat(parts...)...)
		return binary.BigEndian.AppendUint32(append(number(len(body)-len(name)), body...), crc32.ChecksumIEEE(body))
	}
	perMetre := number(int(math.Round(dpi * inchesInMetre)))
	format := []byte{8, 2, 0, 0, 0} // 8 bits each of red, green and blue
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", number(page.Rect.Dx()), number(page.Rect.Dy()), format),
		chunk("pHYs", perMetre, perMetre, []byte{1}), chunk("IDAT", pixels.Bytes()), chunk("IEND"))
}

type pngDevice struct {
	raster
	zoom   vg.Length // pixels in a point
	glyphs sfnt.Buffer
	err    error
}

func (d *pngDevice) pixel(p vg.Point) vg.Point {
	return vg.Point{X: p.X * d.zoom, Y: vg.Length(d.page.Rect.Dy()) - p.Y*d.zoom}
}

// path paints each part of a stroke on its own, since the time to paint
// grows with the box around a shape.
func (d *pngDevice) path(segments []segment, p paint) {
	var dashes []vg.Length
	for _, length := range p.dashes {
		dashes = append(dashes, vg.Length(length)*d.zoom)
	}
	for _, line := range d.polylines(segments) {
		if p.width == 0 {
			d.add(line...)
			continue
		}
		for _, piece := range dashed(line, dashes, vg.Length(p.dashOffset)*d.zoom) {
			d.addStroke(piece, p.width*d.zoom)
		}
		d.paint(p.color)
	}
	d.paint(p.color)
}

// polylines turns a path into straight pieces, in pixels.
func (d *pngDevice) polylines(segments []segment) (lines [][]vg.Point) {
	for _, s := range segments {
		to := d.pixel(s.points[0])
		if s.kind == circle {
			lines = append(lines, ring(to, s.points[1].X*d.zoom))
			continue
		}
		if s.kind == moveTo || lines == nil {
			lines = append(lines, nil)
		}
		line := &lines[len(lines)-1]
		if s.kind == cubicTo && *line != nil {
			from := (*line)[len(*line)-1]
			first, second := d.pixel(s.points[1]), d.pixel(s.points[2])
			pieces := vg.Length(min(2+int(norm(first.Sub(from))+norm(to.Sub(second)))/3, 64))
			for t := 1 / pieces; t < 0.999; t += 1 / pieces {
				u := 1 - t
				// Bernstein's form of a cubic Bézier curve
				firstTerms := from.Scale(u * u * u).Add(first.Scale(3 * u * u * t)).Add(second.Scale(3 * u * t * t))
				*line = append(*line, firstTerms.Add(to.Scale(t*t*t)))
			}
		}
		if s.kind == closePath {
			to = (*line)[0]
		}
		*line = append(*line, to)
	}
	return lines
}

func (d *pngDevice) text(f font.Face, at vg.Point, angle float64, text string, p paint) {
	runs, err := textRuns(f, at, angle, text)
	d.err = cmp.Or(d.err, err)
	for _, run := range runs {
		d.textRun(run.face, run.at, angle, run.text, p)
	}
}

// textRun fills the glyphs' outlines, which stay sharp at any angle.
func (d *pngDevice) textRun(f font.Face, at vg.Point, angle float64, text string, p paint) {
	em := fixed.I(int(f.Face.UnitsPerEm()))
	unit := f.Font.Size / vg.Length(em)
	right, down := direction(angle).Scale(unit), direction(angle-math.Pi/2).Scale(unit)
	var segments []segment
	for _, r := range text {
		// textRuns has found each glyph in a font that is known to be sound.
		glyph, _ := f.Face.GlyphIndex(&d.glyphs, r)
		advance, _ := f.Face.GlyphAdvance(&d.glyphs, glyph, em, stdfont.HintingNone)
		outline, _ := f.Face.LoadGlyph(&d.glyphs, glyph, em, nil)
		for _, s := range outline {
			var points [3]vg.Point
			for i, p := range s.Args {
				points[i] = at.Add(right.Scale(vg.Length(p.X))).Add(down.Scale(vg.Length(p.Y)))
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				segments = append(segments, segment{moveTo, points})
			case sfnt.SegmentOpLineTo:
				segments = append(segments, segment{lineTo, points})
			case sfnt.SegmentOpQuadTo:
				from := segments[len(segments)-1].points[0]
				segments = append(segments, segment{cubicTo, asCubic(from, points[0], points[1])})
			case sfnt.SegmentOpCubeTo:
				segments = append(segments, segment{cubicTo, [3]vg.Point{points[2], points[0], points[1]}})
			}
		}
		at = at.Add(right.Scale(vg.Length(advance)))
	}
	d.path(segments, p)
}

func (d *pngDevice) picture(box vg.Rectangle, picture image.Image) {
	from, to := d.pixel(box.Min), d.pixel(box.Max)
	target := image.Rect(int(from.X+0.5), int(to.Y+0.5), int(to.X+0.5), int(from.Y+0.5))
	draw.NearestNeighbor.Scale(d.page, target, picture, picture.Bounds(), draw.Over, nil)
}

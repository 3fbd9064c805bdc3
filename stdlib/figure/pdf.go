package figure

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"math"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// PDF draws a chart on one page of its own size, with the glyphs that it uses
// embedded. It records no date, so that saving a chart again changes nothing.
func PDF(c *Chart) ([]byte, error) {
	s, err := newSheet(c)
	if err != nil {
		return nil, err
	}
	size := fpdf.SizeType{Wd: s.size.X.Points(), Ht: s.size.Y.Points()}
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetProducer("cadxlab", false)
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	device := &pdfDevice{doc: doc, height: size.Ht, alpha: 255, fonts: map[string]bool{}}
	if err := s.draw(device, float64(cmp.Or(c.page.DPI, printDPI))); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = doc.Output(&out)
	return out.Bytes(), err
}

type pdfDevice struct {
	doc      *fpdf.Fpdf
	height   float64
	alpha    uint8
	fonts    map[string]bool
	pictures int
	buffer   []byte
}

func (d *pdfDevice) setAlpha(alpha uint8) {
	if alpha != d.alpha {
		d.alpha = alpha
		d.doc.SetAlpha(float64(alpha)/255, "Normal")
	}
}

func (d *pdfDevice) operator(name string, points ...vg.Point) {
	for _, p := range points {
		d.buffer = append(appendHundredths(append(appendHundredths(d.buffer, p.X), ' '), p.Y), ' ')
	}
	d.buffer = append(append(d.buffer, name...), '\n')
}

func (d *pdfDevice) path(segments []segment, p paint) {
	d.setAlpha(p.color.A)
	red := int(p.color.R)
	green := int(p.color.G)
	blue := int(p.color.B)
	d.buffer = d.buffer[:0]
	for _, s := range segments {
		switch s.kind {
		case moveTo:
			d.operator("m", s.points[0])
		case lineTo:
			d.operator("l", s.points[0])
		case cubicTo:
			d.operator("c", s.points[1], s.points[2], s.points[0])
		case circle:
			const handle = 0.5523 // of the cubic that best fits a quarter circle
			middle, spoke := s.points[0], s.points[1]
			d.operator("m", middle.Add(spoke))
			for range 4 {
				next := vg.Point{X: -spoke.Y, Y: spoke.X}
				from, to := middle.Add(spoke), middle.Add(next)
				d.operator("c", from.Add(next.Scale(handle)), to.Add(spoke.Scale(handle)), to)
				spoke = next
			}
		case closePath:
			d.operator("h")
		}
	}
	if p.width == 0 {
		d.doc.SetFillColor(red, green, blue)
		d.operator("f")
	} else {
		d.doc.SetDrawColor(red, green, blue)
		d.doc.SetLineWidth(p.width.Points())
		d.doc.SetDashPattern(p.dashes, p.dashOffset)
		d.operator("S")
	}
	d.doc.RawWriteStr(string(d.buffer))
}

func (d *pdfDevice) text(f font.Face, at vg.Point, angle float64, text string, p paint) {
	runs, err := textRuns(f, at, angle, text)
	d.doc.SetError(err)
	for _, run := range runs {
		d.textRun(run.face, run.at, angle, run.text, p)
	}
}

func (d *pdfDevice) textRun(f font.Face, at vg.Point, angle float64, text string, p paint) {
	if !d.fonts[f.Name()] {
		d.fonts[f.Name()] = true
		var source bytes.Buffer
		_, err := f.Face.WriteSourceTo(nil, &source)
		d.doc.SetError(err)
		d.doc.AddUTF8FontFromBytes(f.Name(), "", source.Bytes())
	}
	if d.doc.Err() {
		return
	}
	d.setAlpha(p.color.A)
	d.doc.SetFont(f.Name(), "", f.Font.Size.Points())
	d.doc.SetTextColor(int(p.color.R), int(p.color.G), int(p.color.B))
	x, y := at.X.Points(), d.height-at.Y.Points()
	if math.Abs(angle) > 1e-9 {
		d.doc.TransformBegin()
		defer d.doc.TransformEnd()
		d.doc.TransformRotate(angle*180/math.Pi, x, y)
	}
	d.doc.Text(x, y, text)
}

// embeddable says whether fpdf reads a picture's PNG whole. It reads neither 16
// bits nor a palette's opacities, but for one clear colour.
func embeddable(picture image.Image) bool {
	switch p := picture.(type) {
	case *image.Gray, *image.RGBA, *image.NRGBA:
		return true
	case *image.Paletted:
		for i, c := range p.Palette {
			if _, _, _, alpha := c.RGBA(); alpha != math.MaxUint16 && (i > 0 || alpha > 0) {
				return false
			}
		}
		return true
	}
	return false
}

func (d *pdfDevice) picture(box vg.Rectangle, picture image.Image) {
	if !embeddable(picture) {
		plain := image.NewNRGBA(picture.Bounds())
		draw.Draw(plain, plain.Rect, picture, plain.Rect.Min, draw.Src)
		picture = plain
	}
	encoded, err := EncodePNG(picture)
	d.doc.SetError(err)
	d.setAlpha(255)
	d.pictures++
	name, options := fmt.Sprint("picture", d.pictures), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	d.doc.RegisterImageOptionsReader(name, options, bytes.NewReader(encoded))
	left, top := box.Min.X.Points(), d.height-box.Max.Y.Points()
	d.doc.ImageOptions(name, left, top, box.Size().X.Points(), box.Size().Y.Points(), false, options, 0, "")
}

package figure

import (
	"errors"
	"fmt"
	"image"
	"math"

	"golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
)

// An Image fills its chart, which then has no axes. The other
// layers use its coordinates: x is the column and y the row from the top, with
// whole numbers at pixels' centres. The axes' Min and Max crop it.
type Image struct {
	Picture image.Image
	// Scale is how many units of the chart one pixel spans, for a picture that was
	// shrunk from the one that the other layers refer to. Zero means 1.
	Scale float64
	// Aspect is a pixel's height over its width. Zero means 1.
	Aspect float64
}

// Grey makes a picture of pixels given row by row, black at low and white at
// high. If those are equal, they are the least and the greatest pixel.
func Grey[T uint8 | uint16 | int16 | int32 | int | float32 | float64](
	width, height int, pixels []T, low, high float64,
) (*image.Gray, error) {
	if width <= 0 || height <= 0 || len(pixels) != width*height {
		return nil, fmt.Errorf("%d pixels do not make an image of %d by %d", len(pixels), width, height)
	}
	if low == high {
		e := newExtent(false)
		for _, p := range pixels {
			if v := float64(p); v < e.min || v > e.max {
				e.add(v)
			}
		}
		low, high = e.ends()
	}
	picture := image.NewGray(image.Rect(0, 0, width, height))
	gain := 255 / (high - low)
	for i, p := range pixels {
		if v := (float64(p)-low)*gain + 0.5; v >= 255 {
			picture.Pix[i] = 255
		} else if v > 0 {
			picture.Pix[i] = uint8(v)
		}
	}
	return picture, nil
}

func (Image) style() Style { return Style{Color: "black"} }

func (m Image) unit() float64 {
	if m.Scale > 0 {
		return m.Scale
	}
	return 1
}

func (m Image) measure(x, y *extent) error {
	if m.Picture == nil || m.Picture.Bounds().Empty() {
		return errors.New("the image is empty")
	}
	if x.log || y.log {
		return errors.New("an image cannot have log axes")
	}
	size := m.Picture.Bounds().Size()
	x.addTight(-0.5, float64(size.X)*m.unit()-0.5)
	y.addTight(-0.5, float64(size.Y)*m.unit()-0.5)
	return nil
}

func (m Image) draw(a area, _ look) {
	pixel := func(v float64) int { return int(math.Round((v + 0.5) / m.unit())) }
	unit := func(pixel int) float64 { return float64(pixel)*m.unit() - 0.5 }
	bounds := m.Picture.Bounds()
	crop := image.Rect(pixel(a.x.min), pixel(a.y.min), pixel(a.x.max), pixel(a.y.max)).Intersect(bounds.Sub(bounds.Min))
	if crop.Empty() {
		return
	}
	box := vg.Rectangle{
		Min: a.point(unit(crop.Min.X), unit(crop.Max.Y)),
		Max: a.point(unit(crop.Max.X), unit(crop.Min.Y)),
	}
	width, height := a.pixels(box)
	a.DrawImage(box, shrink(m.Picture, crop.Add(bounds.Min), width, height))
}

// shrink returns part of a picture with at most the given size.
func shrink(picture image.Image, part image.Rectangle, width, height int) image.Image {
	size := image.Rect(0, 0, min(width, part.Dx()), min(height, part.Dy()))
	grey, ok := picture.(*image.Gray)
	if !ok {
		out := image.NewRGBA(size)
		draw.BiLinear.Scale(out, size, picture, part, draw.Src, nil)
		return out
	}
	// The general scaler takes ten times as long on a mammogram as this mean of boxes.
	out := image.NewGray(size)
	sums := make([]int, part.Dx())
	for y := range size.Dy() {
		top, bottom := y*part.Dy()/size.Dy(), (y+1)*part.Dy()/size.Dy()
		clear(sums)
		for row := top; row < bottom; row++ {
			for x, v := range grey.Pix[grey.PixOffset(part.Min.X, part.Min.Y+row):][:len(sums)] {
				sums[x] += int(v)
			}
		}
		for x := range size.Dx() {
			box, total := sums[x*len(sums)/size.Dx():(x+1)*len(sums)/size.Dx()], 0
			for _, sum := range box {
				total += sum
			}
			n := len(box) * (bottom - top)
			out.Pix[y*out.Stride+x] = uint8((total + n/2) / n)
		}
	}
	return out
}

func (Image) swatch(pen, vg.Rectangle, look) {}

func (m Image) describe() string {
	size := m.Picture.Bounds().Size()
	return fmt.Sprintf("image of %.0f by %.0f pixels", float64(size.X)*m.unit(), float64(size.Y)*m.unit())
}

package imagefile

import (
	"image"
	"image/color"
	"math"
)

// emitImage emits a decoded image as samples from 0 to high. Colour becomes its
// luma, which leaves grey pixels as they are; opacity is ignored.
func emitImage(decoded image.Image, high int, emit rowFunc) error {
	bounds := decoded.Bounds()
	samples := make([]uint16, bounds.Dx())
	for y := range bounds.Dy() {
		switch m := decoded.(type) {
		case *image.Gray:
			layout{bytes: 1}.unpack(samples, m.Pix[y*m.Stride:])
		case *image.Gray16:
			layout{bytes: 2, bigEndian: true}.unpack(samples, m.Pix[y*m.Stride:])
		default:
			for x := range samples {
				samples[x] = luma(m.At(bounds.Min.X+x, bounds.Min.Y+y)) / uint16(math.MaxUint16/high)
			}
		}
		if err := emit(samples); err != nil {
			return err
		}
	}
	return nil
}

func luma(c color.Color) uint16 {
	switch opaque := c.(type) {
	case color.NRGBA:
		opaque.A = math.MaxUint8
		c = opaque
	case color.NRGBA64:
		opaque.A = math.MaxUint16
		c = opaque
	}
	r, g, b, _ := c.RGBA()
	return uint16((19595*r + 38470*g + 7471*b + 1<<15) >> 16)
}

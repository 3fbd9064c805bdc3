package imagefile

import (
	"bufio"
	"image/color"
	"image/png"
	"io"
	"math"
)

func openPNG(file *io.SectionReader) (encoded, error) {
	config, err := png.DecodeConfig(file)
	if err != nil {
		return encoded{}, err
	}
	high := math.MaxUint8
	switch config.ColorModel {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		high = math.MaxUint16
	}
	image, err := plain("PNG", config.Width, config.Height, high)
	image.rows = func(emit rowFunc) error {
		decoded, err := png.Decode(bufio.NewReader(io.NewSectionReader(file, 0, file.Size())))
		if err != nil {
			return err
		}
		return emitImage(decoded, high, emit)
	}
	return image, err
}

package imagefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"strings"

	"golang.org/x/image/tiff"
)

func openTIFF(file *io.SectionReader, order binary.ByteOrder) (encoded, error) {
	image, err := openByLibrary(file, "TIFF", tiff.DecodeConfig, tiff.Decode)
	if err != nil {
		return encoded{}, err
	}
	// A smaller second page is a thumbnail. One as large would be left out unseen.
	second, err := tiff.DecodeConfig(io.NewSectionReader(secondPage{file, order}, 0, file.Size()))
	if err == nil && second.Width >= image.Width {
		return encoded{}, errors.New("the TIFF file has several pages, but only single images are read; " +
			"save one page per file")
	}
	if s, ok := openStrips(file, order, image.Header); ok {
		image.rows = s.stream
		return image, nil
	}
	return correctLibrary(image, readTags(file, order))
}

// correctLibrary mends or refuses the kinds of TIFF that the library misreads.
func correctLibrary(image encoded, tags tiffTags) (encoded, error) {
	const remedy = `, which is not supported; convert it with "tiffcp -p contig -f msb2lsb in.tif out.tif"`
	compression := tags.first(tiffCompression, tiffPlain)
	isFax := compression == tiffGroup3 || compression == tiffGroup4
	switch {
	case tags.first(tiffPlanar, 1) != 1 && tags.first(tiffSamples, 1) > 1:
		return encoded{}, errors.New("the TIFF file keeps its colours in separate planes" + remedy)
	case tags.first(tiffFillOrder, 1) != 1 && !isFax:
		return encoded{}, errors.New("the TIFF file has the bits of each byte reversed (FillOrder 2)" + remedy)
	case isFax && tags.first(tiffPhotometric, tiffWhiteIsZero) == tiffGrey:
		// The library takes the code's "white" runs, which are zeros, for white.
		image.offset, image.scale = image.High, -1
	}
	return image, nil
}

// secondPage is a TIFF file whose header points at its second directory.
type secondPage struct {
	file  io.ReaderAt
	order binary.ByteOrder
}

func (s secondPage) ReadAt(p []byte, offset int64) (int, error) {
	const headerBytes, entryBytes = 8, 12
	n, err := s.file.ReadAt(p, offset)
	if offset != 0 || n < headerBytes {
		return n, err
	}
	var count [2]byte
	first := int64(s.order.Uint32(p[4:]))
	_, errCount := s.file.ReadAt(count[:], first)
	_, errNext := s.file.ReadAt(p[4:headerBytes], first+2+entryBytes*int64(s.order.Uint16(count[:])))
	if errCount != nil || errNext != nil || s.order.Uint32(p[4:]) == 0 {
		return 0, io.EOF
	}
	return n, err
}

// These are the two halves of a decoder in Go's image packages.
type (
	configDecoder func(io.Reader) (image.Config, error)
	imageDecoder  func(io.Reader) (image.Image, error)
)

func openByLibrary(
	file *io.SectionReader, format string, configure configDecoder, decode imageDecoder,
) (encoded, error) {
	config, err := configure(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		return encoded{}, explain(format, err)
	}
	high := math.MaxUint8
	switch config.ColorModel {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		high = math.MaxUint16
	}
	opened, err := plain(format, config.Width, config.Height, high)
	opened.rows = libraryRows(file, format, high, decode)
	return opened, err
}

func libraryRows(file *io.SectionReader, format string, high int, decode imageDecoder) func(rowFunc) error {
	return func(emit rowFunc) error {
		decoded, err := decode(io.NewSectionReader(file, 0, file.Size()))
		if err != nil {
			return explain(format, err)
		}
		return emitImage(decoded, high, emit)
	}
}

func explain(format string, err error) error {
	if strings.Contains(err.Error(), "unsupported") {
		return fmt.Errorf("this kind of %s is not supported (%w); save it as unsigned 8- or 16-bit grey", format, err)
	}
	return fmt.Errorf("the %s file is damaged or truncated (%w); copy it again", format, err)
}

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
		case *image.YCbCr:
			layout{bytes: 1}.unpack(samples, m.Y[y*m.YStride:])
		case *image.RGBA:
			lumaOfBytes(samples, m.Pix[y*m.Stride:])
		case *image.NRGBA:
			lumaOfBytes(samples, m.Pix[y*m.Stride:])
		default:
			for x := range samples {
				samples[x] = lumaOfColour(m.At(bounds.Min.X+x, bounds.Min.Y+y), high)
			}
		}
		if err := emit(samples); err != nil {
			return err
		}
	}
	return nil
}

// luma has the weights of ITU-R BT.601.
func luma(r, g, b uint32) uint16 { return uint16((19595*r + 38470*g + 7471*b + 1<<15) >> 16) }

func lumaOfBytes(samples []uint16, rgba []byte) {
	for x := range samples {
		samples[x] = luma(uint32(rgba[4*x]), uint32(rgba[4*x+1]), uint32(rgba[4*x+2]))
	}
}

func lumaOfColour(c color.Color, high int) uint16 {
	switch opaque := c.(type) {
	case color.NRGBA:
		opaque.A = math.MaxUint8
		c = opaque
	case color.NRGBA64:
		opaque.A = math.MaxUint16
		c = opaque
	}
	r, g, b, _ := c.RGBA()
	if high == math.MaxUint8 {
		return luma(r>>8, g>>8, b>>8)
	}
	return luma(r, g, b)
}

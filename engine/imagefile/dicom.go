package imagefile

import (
	"bufio"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"
)

const preambleBytes = 128

// The transfer syntaxes that are read.
const (
	implicitLittle = "1.2.840.10008.1.2"
	explicitLittle = implicitLittle + ".1"
	deflated       = implicitLittle + ".1.99"
	explicitBig    = implicitLittle + ".2"
	runLength      = implicitLittle + ".5"
	jpegFamily     = implicitLittle + ".4."
)

func hasPreamble(start []byte) bool {
	return len(start) >= preambleBytes+4 && string(start[preambleBytes:preambleBytes+4]) == "DICM"
}

// isBareDICOM knows the old files that start with their first element.
func isBareDICOM(start []byte) bool {
	return len(start) >= 8 && (start[0] == 2 || start[0] == 8) && start[1] == 0 && start[2] <= 0x20 && start[3] == 0 &&
		(isVR(start[4:6]) || string(start[5:8]) == "\x00\x00\x00")
}

func openDICOM(ctx context.Context, file *io.SectionReader, skip int64) (encoded, error) {
	left := file.Size() - skip
	w := &walker{r: bufio.NewReader(io.NewSectionReader(file, skip, left)), left: left, order: binary.LittleEndian}
	syntax, err := w.transferSyntax()
	if err != nil {
		return encoded{}, err
	}
	switch syntax {
	case explicitBig:
		w.order = binary.BigEndian
	case deflated:
		w.r, w.left = bufio.NewReader(flate.NewReader(w.r)), w.left*maxDeflateRatio
	}
	// Some writers name one kind of VR and use the other, so the first element decides.
	if first, err := w.r.Peek(6); err == nil {
		w.implicit = !isVR(first[4:])
	}
	a, err := readAttributes(w)
	if err != nil {
		return encoded{}, err
	}
	if err := checkSyntax(syntax); err != nil {
		return encoded{}, err
	}
	image, bits, err := a.describe()
	if err != nil {
		return encoded{}, err
	}
	stored, err := a.storedRows(ctx, w, syntax, image, bits.allocated/8)
	image.rows = func(emit rowFunc) error {
		return stored(func(samples []uint16) error {
			bits.normalise(samples)
			return emit(samples)
		})
	}
	if low, high, ok := a.padding(bits); ok {
		image.rows = withoutPadding(image, low, high)
	}
	return image, err
}

func checkSyntax(syntax string) error {
	const remedy = `; convert it with "gdcmconv --raw in.dcm out.dcm"`
	switch strings.TrimPrefix(syntax, jpegFamily) {
	case "", implicitLittle, explicitLittle, deflated, explicitBig, runLength, "50", "51", "57", "70",
		"80", "81", "90", "91", "92", "93":
		return nil
	case "201", "202", "203":
		return errors.New("its pixels are compressed as high-throughput JPEG 2000, which is not supported" + remedy)
	}
	if strings.HasPrefix(syntax, implicitLittle) && strings.Trim(syntax, "0123456789.") == "" {
		return fmt.Errorf("its transfer syntax, %s, is not supported%s", syntax, remedy)
	}
	return errors.New("its transfer syntax is private or damaged" + remedy)
}

// sampleBits say which bits of a stored word hold a sample.
type sampleBits struct {
	allocated, stored, shift int
	sign                     uint16 // the sign bit, or 0
}

// normalise drops the unused bits, and makes signed samples count from 0.
func (b sampleBits) normalise(samples []uint16) {
	if b.stored != b.allocated || b.sign != 0 {
		extractField(samples, b.shift, uint16(1<<b.stored-1), b.sign)
	}
}

func (a *attributes) describe() (encoded, sampleBits, error) {
	bits := sampleBits{allocated: a.integer(tag.BitsAllocated, 0)}
	bits.stored = a.integer(tag.BitsStored, bits.allocated)
	bits.shift = a.integer(tag.HighBit, bits.stored-1) + 1 - bits.stored
	photometric, frames := a.text(tag.PhotometricInterpretation), a.number(tag.NumberOfFrames, 1)
	slope, intercept := a.number(tag.RescaleSlope, 1), a.number(tag.RescaleIntercept, 0)
	image, err := plain("DICOM", a.integer(tag.Columns, 0), a.integer(tag.Rows, 0), 0)
	switch {
	case err != nil:
	case frames > 1:
		err = fmt.Errorf("it has %g frames, but only single images are read; save one frame per file", frames)
	case photometric == "" || math.IsNaN(frames):
		err = errDamagedDICOM
	case a.integer(tag.SamplesPerPixel, 1) != 1 || photometric != "MONOCHROME1" && photometric != "MONOCHROME2":
		err = errors.New("it is a colour DICOM image; only MONOCHROME1 and MONOCHROME2 are read")
	case bits.allocated != 8 && bits.allocated != 16:
		err = fmt.Errorf("it has %d bits per pixel; only 8 and 16 are read", bits.allocated)
	case bits.stored < 1 || bits.shift < 0 || bits.shift+bits.stored > bits.allocated:
		err = errDamagedDICOM
	case slope == 0 || !(math.Abs(slope)+math.Abs(intercept) < 1e30):
		err = errors.New("its rescale slope or intercept is not a usable number; export the image again")
	}
	if err != nil {
		return encoded{}, bits, err
	}
	if a.integer(tag.PixelRepresentation, 0) == 1 {
		bits.sign = 1 << (bits.stored - 1)
	}
	first := intercept - float64(slope*float64(bits.sign))
	last := first + float64(slope*float64(int(1)<<bits.stored-1))
	image.offset, image.scale = first, slope
	image.Low, image.High = min(first, last), max(first, last)
	if a.denseIsLow() {
		image.offset, image.scale = last, -slope
	}
	if a.isLinear() {
		image.table = attenuations(image, bits)
	}
	image.PixelMM, image.Aspect = a.pixelSize()
	image.Laterality, image.View = a.laterality(), a.view()
	image.Raw, image.Orientation = a.isRaw(), a.orientation()
	a.identify(&image.Header)
	return image, bits, nil
}

// fitsAnotherSize reports whether more samples than an image needs are more rows,
// columns or frames, where they might have been mere padding.
func fitsAnotherSize(samples, width, height int64) bool {
	extra := samples - width*height
	return extra > 1 && (extra%width == 0 || extra%height == 0 || extra >= width*height)
}

// storedRows returns the function that emits the samples as they are stored.
func (a *attributes) storedRows(ctx context.Context, w *walker, syntax string, image encoded,
	sampleBytes int,
) (func(rowFunc) error, error) {
	width, height := image.Width, image.Height
	compressed := syntax == runLength || strings.HasPrefix(syntax, jpegFamily)
	switch size := int64(width * height * sampleBytes); {
	case compressed != (a.pixels.length == undefinedLength):
		return nil, errDamagedDICOM
	case compressed:
	case int64(a.pixels.length) < size:
		return nil, errTruncated
	case fitsAnotherSize(int64(a.pixels.length)/int64(sampleBytes), int64(width), int64(height)):
		return nil, fmt.Errorf("it holds %d bytes of pixels, but %d by %d of them take %d; export the image again",
			a.pixels.length, width, height, size)
	case syntax == explicitBig && sampleBytes == 1 && a.pixels.vr == "OW":
		return nil, errors.New(`its 8-bit pixels are swapped in pairs; convert it with "gdcmconv --raw in.dcm out.dcm"`)
	default:
		return func(emit rowFunc) error {
			return layout{sampleBytes, syntax == explicitBig}.stream(w.r, width, height, emit)
		}, nil
	}
	return func(emit rowFunc) error {
		stream, err := w.fragments()
		if err != nil {
			return err
		}
		if syntax == runLength {
			return decodeRLE(stream, width, height, sampleBytes, emit)
		}
		return decodeEncapsulated(ctx, stream, image.Header, sampleBytes, emit)
	}, nil
}

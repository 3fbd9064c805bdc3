package imagefile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// The limits on an image, in pixels.
const (
	MaxPixels = 200_000_000
	MaxSide   = 100_000
)

const (
	maxStreamBytes  = 5 * MaxPixels // of compressed pixels, which may take more than plain ones
	maxDeflateRatio = 1032
)

// ErrNotImage marks a file that is in none of the formats.
var ErrNotImage = errors.New("it is not a PGM, PNG, TIFF, JPEG or DICOM image")

// ErrOtherObject marks a DICOM file that holds no image, such as a dose report. Such
// an error is also ErrNotImage.
var ErrOtherObject = errors.New("it is a DICOM object other than an image")

var errTruncated = errors.New("the file is truncated: it ends before its image does; copy it again")

// A Header is what a file says of its image.
type Header struct {
	Format        string // "PGM", "PNG", "TIFF", "JPEG", "JPEG-LS", "JPEG 2000" or "DICOM"
	Width, Height int
	// PixelMM is a pixel's width at the breast, or 0 if the file does not say. Only
	// DICOM does: the dots per inch of other formats are mostly a program's default.
	PixelMM     float64
	Aspect      float64 // a pixel's height over its width
	Low, High   float64 // the least and the greatest value that the file could hold
	Laterality  string  // "L", "R" or ""
	View        string  // "CC", "MLO", another of DICOM's terms for a mammogram, OtherView or ""
	Raw         bool    // the image is "for processing", not "for presentation"
	Orientation Orientation

	Patient Patient
	Issuer  Key // of the patient's ID
	Person  Key // the ID with the name and birth date, which cannot be guessed as a short ID can
	Study   Key
}

// OtherView is the View of an image whose header codes one that has no name here.
const OtherView = "other"

// An Orientation says how to turn a view upright: first exchange its rows and
// columns if it is Transposed, then reverse the order of the rows if it is UpsideDown.
type Orientation struct{ Transposed, UpsideDown bool }

// A Pixel is a type that images decode to. float32 holds 16 bits exactly.
type Pixel interface{ float32 | float64 }

// HasImageName reports whether a file's extension is that of one of the formats.
// DICOM files often have none; ReadHeader knows them by their content.
func HasImageName(path string) bool {
	extensions := []string{".pgm", ".pnm", ".png", ".tif", ".tiff", ".jpg", ".jpeg", ".jls",
		".jp2", ".j2k", ".j2c", ".jpc", ".dcm", ".dicom"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// ReadHeader reads a file's header without its pixels. Errors name the file.
func ReadHeader(ctx context.Context, path string) (Header, error) {
	var header Header
	err := withImage(ctx, path, func(image encoded) error {
		header = image.Header
		return nil
	})
	return header, err
}

// Decode returns an image's pixels row by row from the top left, in the file's
// units, so that a higher value is denser. It reuses buffer, which may be nil, if
// that is large enough. Errors name the file.
func Decode[P Pixel](ctx context.Context, path string, buffer []P) (Header, []P, error) {
	var header Header
	err := withImage(ctx, path, func(image encoded) (err error) {
		header = image.Header
		buffer, err = pixelsOf(ctx, image, buffer)
		return err
	})
	if err != nil {
		return Header{}, nil, err
	}
	return header, buffer, nil
}

// An encoded image has had its header read and checked.
type encoded struct {
	Header
	// A pixel's value is offset + scale*sample or, if there is a table, table[sample].
	offset, scale float64
	table         []float32
	// rows hands each row's samples to emit, from the top.
	rows func(emit rowFunc) error
}

func (e *encoded) value(sample uint16) float64 {
	if int(sample) < len(e.table) {
		return float64(e.table[sample])
	}
	return e.offset + float64(e.scale*float64(sample))
}

// A rowFunc takes one row, which it may change but must not keep.
type rowFunc func(samples []uint16) error

func pixelsOf[P Pixel](ctx context.Context, image encoded, buffer []P) ([]P, error) {
	pixels, total := buffer[:0], image.Width*image.Height
	err := image.rows(func(samples []uint16) error {
		if cap(pixels) < total { // only now, since a broken file seldom yields a row
			if err := memory.Reserve(float64(total * binary.Size(P(0)))); err != nil {
				return err
			}
			pixels = make([]P, 0, total)
		}
		row := pixels[len(pixels):][:len(samples)]
		pixels = pixels[:len(pixels)+len(samples)]
		for x, sample := range samples {
			row[x] = P(image.value(sample))
		}
		return ctx.Err()
	})
	if err == nil && len(pixels) != total {
		err = errTruncated
	}
	return pixels, err
}

func withImage(ctx context.Context, path string, use func(encoded) error) error {
	file, err := inputs.Open(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder: %w", path, ErrNotImage)
	}
	image, err := open(ctx, io.NewSectionReader(interruptible{ctx, file}, 0, info.Size()))
	if err == nil {
		err = use(image)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// An interruptible file stops a library that decodes a whole image in one call.
type interruptible struct {
	ctx  context.Context
	file io.ReaderAt
}

func (f interruptible) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.file.ReadAt(p, offset)
}

// open reads the header of whichever format the file's first bytes announce.
func open(ctx context.Context, file *io.SectionReader) (encoded, error) {
	start := make([]byte, min(file.Size(), 132))
	if len(start) == 0 {
		return encoded{}, fmt.Errorf("the file is empty, so %w", ErrNotImage)
	}
	if _, err := file.ReadAt(start, 0); err != nil {
		return encoded{}, err
	}
	begins := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	switch {
	case hasPreamble(start): // first, since the preamble may pose as a TIFF header
		return openDICOM(ctx, file, preambleBytes+4)
	case isPGM(start):
		return openPGM(file)
	case begins("\x89PNG"):
		return openPNG(file)
	case begins("II*\x00"):
		return openTIFF(file, binary.LittleEndian)
	case begins("MM\x00*"):
		return openTIFF(file, binary.BigEndian)
	case begins("\xff\xd8\xff"):
		return openJPEG(file)
	case begins("II+\x00"), begins("MM\x00+"):
		return encoded{}, errors.New(`it is BigTIFF, which is not supported; convert it with "tiffcp in.tif out.tif"`)
	case isJPEG2000(start):
		return openJPEG2000(ctx, file)
	case isBareDICOM(start):
		return openDICOM(ctx, file, 0)
	}
	return encoded{}, ErrNotImage
}

// checkSize refuses a file that is too short for its image, at its format's best.
func checkSize(file *io.SectionReader, image encoded, mostPixelsAByte int64) error {
	if file.Size()*mostPixelsAByte < int64(image.Width*image.Height) {
		return errTruncated
	}
	return nil
}

// plain describes an image whose samples, from 0 to high, are its values.
func plain(format string, width, height, high int) (encoded, error) {
	switch {
	case width < 1 || height < 1:
		return encoded{}, fmt.Errorf("its header claims %d by %d pixels, which is no image", width, height)
	case width > MaxPixels/height:
		return encoded{}, fmt.Errorf("its header claims %d by %d pixels, over the limit of %d megapixels",
			width, height, MaxPixels/1_000_000)
	case max(width, height) > MaxSide:
		return encoded{}, fmt.Errorf("its header claims %d by %d pixels, over the limit of %d a side",
			width, height, MaxSide)
	}
	header := Header{Format: format, Width: width, Height: height, Aspect: 1, High: float64(high)}
	return encoded{Header: header, scale: 1}, nil
}

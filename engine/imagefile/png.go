package imagefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

// Section numbers are those of the W3C's PNG Specification, second edition.

// openPNG streams a grey image that is not interlaced, as exported mammograms are. The library
// would hold the image whole and take twice as long. Every other kind is left to the library.
func openPNG(file *io.SectionReader) (encoded, error) {
	const depthAt, colourTypeAt, interlaceAt = 24, 25, 28 // in the header, which the library has checked (11.2.2)
	configure := func(r io.Reader) (image.Config, error) { return png.DecodeConfig(bufio.NewReader(r)) }
	opened, err := openByLibrary(file, "PNG", configure, png.Decode)
	if err != nil {
		return encoded{}, err
	}
	depth := int(byteAt(file, depthAt))
	if depth >= 8 && byteAt(file, colourTypeAt) == 0 && byteAt(file, interlaceAt) == 0 {
		opened.rows = greyPNG{file, layout{bytes: depth / 8, bigEndian: true}, opened.Width, opened.Height}.stream
	}
	return opened, checkSize(file, opened, 8*maxDeflateRatio)
}

type greyPNG struct {
	file          *io.SectionReader
	layout        layout
	width, height int
}

func (p greyPNG) stream(emit rowFunc) error {
	const signatureBytes, bufferBytes = 8, 64 << 10
	chunks := &pngData{r: bufio.NewReaderSize(io.NewSectionReader(p.file, signatureBytes, p.file.Size()), bufferBytes)}
	inflated, err := zlib.NewReader(bufio.NewReaderSize(chunks, bufferBytes))
	if err != nil {
		return explain("PNG", err)
	}
	rowBytes := 1 + p.width*p.layout.bytes // the first names the row's filter
	row, above := make([]byte, rowBytes), make([]byte, rowBytes)
	samples := make([]uint16, p.width)
	for range p.height {
		if _, err := io.ReadFull(inflated, row); err != nil {
			return explain("PNG", err)
		}
		if err := unfilter(row[0], row[1:], above[1:], p.layout.bytes); err != nil {
			return explain("PNG", err)
		}
		p.layout.unpack(samples, row[1:])
		if err := emit(samples); err != nil {
			return err
		}
		row, above = above, row
	}
	// The checksums come last.
	extra, err := io.Copy(io.Discard, io.LimitReader(inflated, 1))
	if extra > 0 {
		err = errors.New("it has too many pixels")
	}
	if err == nil {
		_, err = io.Copy(io.Discard, chunks)
	}
	if err != nil {
		return explain("PNG", err)
	}
	return nil
}

// pngData reads the content of a file's IDAT chunks, and checks every chunk up to IEND (5.3).
type pngData struct {
	r        *bufio.Reader
	kind     string // of the current chunk
	left     int64  // bytes of its content
	checksum uint32
}

func (d *pngData) Read(p []byte) (int, error) {
	for len(p) > 0 {
		if d.left == 0 {
			if err := d.nextChunk(); err != nil {
				return 0, err
			}
			continue
		}
		n, err := d.r.Read(p[:min(int64(len(p)), d.left)])
		if err != nil {
			return 0, unexpected(err)
		}
		d.left -= int64(n)
		d.checksum = crc32.Update(d.checksum, crc32.IEEETable, p[:n])
		if d.kind == "IDAT" {
			return n, nil
		}
	}
	return 0, nil
}

// nextChunk checks the chunk that has ended, and starts the next.
func (d *pngData) nextChunk() error {
	var field [8]byte
	if d.kind != "" {
		stored, err := d.r.Peek(4)
		switch {
		case err != nil:
			return unexpected(err)
		case binary.BigEndian.Uint32(stored) != d.checksum:
			return errors.New("a checksum is wrong")
		case d.kind == "IEND":
			return io.EOF
		}
		_, _ = d.r.Discard(4) // they have been read
	}
	if _, err := io.ReadFull(d.r, field[:]); err != nil {
		return unexpected(err)
	}
	d.left, d.kind = int64(binary.BigEndian.Uint32(field[:])), string(field[4:])
	d.checksum = crc32.ChecksumIEEE(field[4:])
	return nil
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// unfilter adds to each byte its prediction from the same byte of the neighbouring pixels (9.2).
func unfilter(filter byte, row, above []byte, pixelBytes int) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	above = above[:len(row)]
	for first := range pixelBytes {
		left, corner := 0, 0
		switch filter {
		case none:
		case sub:
			for i := first; i < len(row); i += pixelBytes {
				left += int(row[i])
				row[i] = byte(left)
			}
		case up:
			for i := first; i < len(row); i += pixelBytes {
				row[i] += above[i]
			}
		case average:
			for i := first; i < len(row); i += pixelBytes {
				row[i] += byte((left + int(above[i])) >> 1)
				left = int(row[i])
			}
		case paeth:
			for i := first; i < len(row); i += pixelBytes {
				upper := int(above[i])
				left = int(row[i] + byte(paethPredictor(left, upper, corner)))
				row[i], corner = byte(left), upper
			}
		default:
			return errors.New("a row has an unknown filter")
		}
	}
	return nil
}

// paethPredictor returns the neighbour nearest to left + upper - corner, with ties as in 9.4. Comparing
// with one threshold gives the same choice without the branches that noise makes unpredictable.
func paethPredictor(left, upper, corner int) int {
	low, high := min(left, upper), max(left, upper)
	threshold := 3*corner - left - upper
	nearest := corner
	if high <= threshold {
		nearest = low
	}
	if threshold <= low {
		nearest = high
	}
	return nearest
}

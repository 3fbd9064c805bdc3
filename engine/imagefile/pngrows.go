package imagefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
)

// Where a PNG file's fields are, and its numbers for them.
const (
	pngFirstChunk, pngDepth, pngColour, pngInterlace = 8, 24, 25, 28
	pngGrey, pngRGB, pngRGBA                         = 0, 2, 6
	pngNone, pngSub, pngUp, pngAverage, pngPaeth     = 0, 1, 2, 3, 4
)

// pngRows streams a PNG image that is grey or in 8-bit colour, where the library
// would hold it, inflate slowly and set one pixel at a time. It returns nil for any other kind.
func pngRows(file *io.SectionReader, start []byte, header Header) func(rowFunc) error {
	depth, colour := start[pngDepth], start[pngColour]
	grey := layout{bytes: int(depth) / 8, bigEndian: true}
	step, unpack := grey.bytes, grey.unpack
	switch {
	case string(start[pngFirstChunk+4:][:4]) != "IHDR" || start[pngInterlace] != 0 || depth < 8:
		return nil
	case depth == 8 && (colour == pngRGB || colour == pngRGBA):
		step = 3 + int(colour/pngRGBA)
		unpack = func(samples []uint16, stored []byte) { lumaOfBytes(samples, stored, step) }
	case colour != pngGrey:
		return nil
	}
	return func(emit rowFunc) error {
		// The chunks' checksums cover all that zlib's own would.
		const zlibHeader = 2
		packed := bufio.NewReaderSize(&pngData{file: io.NewSectionReader(file, pngFirstChunk, file.Size())}, 64<<10)
		_, err := packed.Discard(zlibHeader)
		stored, samples := flate.NewReader(packed), make([]uint16, header.Width)
		row, above := make([]byte, step*(1+header.Width)), make([]byte, step*(1+header.Width))
		for y := 0; y < header.Height && err == nil; y++ {
			if _, err = io.ReadFull(stored, row[step-1:]); err == nil {
				err = unfilter(row, above, step)
			}
			if err == nil {
				unpack(samples, row[step:])
				if err := emit(samples); err != nil {
					return err
				}
			}
			row, above = above, row
		}
		if n, _ := stored.Read(row); err == nil && n > 0 {
			err = errors.New("too much pixel data")
		}
		if err == nil {
			_, err = io.Copy(io.Discard, packed)
		}
		if err != nil {
			return explain("PNG", err)
		}
		return nil
	}
}

// pngData joins a file's IDAT chunks, and proves every chunk's checksum.
type pngData struct {
	file io.Reader
	kind [4]byte // of the open chunk
	left int64
	sum  uint32
}

func (d *pngData) Read(p []byte) (int, error) {
	for {
		if d.left == 0 {
			if err := d.nextChunk(); err != nil {
				return 0, err
			}
		}
		n, err := io.ReadFull(d.file, p[:min(int64(len(p)), d.left)])
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
		d.left, d.sum = d.left-int64(n), crc32.Update(d.sum, crc32.IEEETable, p[:n])
		if string(d.kind[:]) == "IDAT" && n > 0 {
			return n, nil
		}
	}
}

func (d *pngData) nextChunk() error {
	var between [12]byte // a checksum, a length and a kind
	fields := between[:]
	switch string(d.kind[:]) {
	case "IEND":
		return io.EOF
	case "\x00\x00\x00\x00":
		fields = between[4:]
	}
	if _, err := io.ReadFull(d.file, fields); err != nil {
		return io.ErrUnexpectedEOF
	}
	if binary.BigEndian.Uint32(between[:]) != d.sum {
		return errors.New("invalid checksum")
	}
	d.left, d.kind, d.sum = int64(binary.BigEndian.Uint32(between[4:])), [4]byte(between[8:]), crc32.ChecksumIEEE(between[8:])
	return nil
}

// unfilter restores a row whose pixels take step bytes. Both rows start with a
// blank pixel, whose last byte in row names the filter.
func unfilter(row, above []byte, step int) error {
	filter := row[step-1]
	row[step-1] = 0
	bytes := row[step:]
	left, up, corner := row[:len(bytes)], above[step:][:len(bytes)], above[:len(bytes)]
	switch filter {
	case pngNone:
	case pngSub:
		for lane := range step {
			for x, sum := lane, byte(0); x < len(bytes); x += step {
				sum += bytes[x]
				bytes[x] = sum
			}
		}
	case pngUp:
		for x := range bytes {
			bytes[x] += up[x]
		}
	case pngAverage:
		for x := range bytes {
			bytes[x] += byte((uint(left[x]) + uint(up[x])) / 2)
		}
	case pngPaeth:
		for x := range bytes {
			bytes[x] += nearest(int(left[x]), int(up[x]), int(corner[x]))
		}
	default:
		return errors.New("bad filter type")
	}
	return nil
}

// nearest returns the first of a, b and c that is nearest to a+b-c. Each distance carries its rank and value, so that nothing branches.
func nearest(a, b, c int) byte {
	fromA, fromB := b-c, a-c
	fromC := fromA + fromB
	return byte(min(max(fromA, -fromA)<<10|a, max(fromB, -fromB)<<10|1<<8|b, max(fromC, -fromC)<<10|2<<8|c))
}

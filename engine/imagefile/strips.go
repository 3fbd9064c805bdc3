package imagefile

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/lzw"
	"github.com/klauspost/compress/zlib"
)

// Tags, from the TIFF 6.0 specification.
const (
	tiffBits        = 258
	tiffCompression = 259
	tiffPhotometric = 262
	tiffFillOrder   = 266
	tiffOffsets     = 273
	tiffSamples     = 277
	tiffStripRows   = 278
	tiffByteCounts  = 279
	tiffPlanar      = 284
	tiffPredictor   = 317
	tiffTileWidth   = 322
)

// Values of tiffCompression.
const (
	tiffPlain   = 1
	tiffGroup3  = 3
	tiffGroup4  = 4
	tiffLZW     = 5
	tiffDeflate = 8
)

const (
	tiffWhiteIsZero, tiffGrey = 0, 1 // of tiffPhotometric
	tiffDifferences           = 2    // of tiffPredictor
)

// strips are the rows of a grey TIFF image, which is what scanners write. They
// stream, where the library would hold the image and set one pixel at a time.
type strips struct {
	file                *io.SectionReader
	layout              layout
	width, height, rows int // rows is of one strip
	offsets, sizes      []uint32
	compression         uint32
	inverted, predicted bool
}

// openStrips reports false for any other kind of TIFF, which is left to the library.
func openStrips(file *io.SectionReader, order binary.ByteOrder, header Header) (strips, bool) {
	tags := readTags(file, order)
	first := tags.first
	bits := first(tiffBits, 1)
	photometric := first(tiffPhotometric, tiffGrey+1)
	predictor := first(tiffPredictor, 1)
	s := strips{
		file: file, layout: layout{int(bits / 8), order == binary.BigEndian},
		width: header.Width, height: header.Height, rows: int(min(first(tiffStripRows, MaxSide), MaxSide)),
		offsets: tags[tiffOffsets], sizes: tags[tiffByteCounts], compression: first(tiffCompression, tiffPlain),
		inverted: photometric == tiffWhiteIsZero, predicted: predictor == tiffDifferences,
	}
	grey := (bits == 8 || bits == 16) && photometric <= tiffGrey && first(tiffSamples, 1) == 1
	known := s.compression == tiffPlain || s.compression == tiffLZW || s.compression == tiffDeflate
	known = known && predictor <= tiffDifferences && first(tiffFillOrder, 1) == 1
	return s, grey && known && tags[tiffTileWidth] == nil && min(len(s.offsets), len(s.sizes))*s.rows >= s.height
}

// tiffTags are a directory's whole numbers, by tag.
type tiffTags map[uint16][]uint32

func (t tiffTags) first(tag uint16, otherwise uint32) uint32 { return append(t[tag], otherwise)[0] }

// readTags returns the first directory's whole numbers, for the tags that strips
// need, or nil if any of those cannot be read.
func readTags(file *io.SectionReader, order binary.ByteOrder) tiffTags {
	const short, long = 3, 4
	var start [2]uint32
	var count uint16
	if binary.Read(io.NewSectionReader(file, 0, 8), order, &start) != nil {
		return nil
	}
	directory := bufio.NewReader(io.NewSectionReader(file, int64(start[1]), file.Size()))
	if binary.Read(directory, order, &count) != nil {
		return nil
	}
	tags := tiffTags{}
	for range count {
		var entry [12]byte
		if _, err := io.ReadFull(directory, entry[:]); err != nil {
			return nil
		}
		tag, kind := order.Uint16(entry[:]), order.Uint16(entry[2:])
		n, stored := order.Uint32(entry[4:]), entry[8:]
		switch tag {
		case tiffBits, tiffCompression, tiffPhotometric, tiffFillOrder, tiffOffsets, tiffSamples, tiffStripRows,
			tiffByteCounts, tiffPredictor, tiffTileWidth, tiffPlanar:
		default:
			continue
		}
		if kind != short && kind != long || n == 0 || n > MaxSide || tags[tag] != nil {
			return nil
		}
		size := 2 * uint32(kind-short+1)
		if n*size > 4 {
			stored = make([]byte, n*size)
			if _, err := file.ReadAt(stored, int64(order.Uint32(entry[8:]))); err != nil {
				return nil
			}
		}
		for i := range n {
			value := uint32(order.Uint16(stored[i*size:]))
			if kind == long {
				value = order.Uint32(stored[i*size:])
			}
			tags[tag] = append(tags[tag], value)
		}
	}
	return tags
}

func (s strips) stream(emit rowFunc) error {
	stream, buffered := s.layout.streamer(s.width), bufio.NewReaderSize(nil, 64<<10)
	var stopped error
	row := func(samples []uint16) error {
		s.restore(samples)
		stopped = emit(samples)
		return stopped
	}
	for k := 0; k*s.rows < s.height; k++ {
		rows := min(s.rows, s.height-k*s.rows)
		stored, err := s.unpacked(k, buffered)
		if err == nil {
			err = stream(stored, rows, row)
		}
		if err == nil && s.compression == tiffDeflate { // its checksum comes last
			_, err = io.Copy(io.Discard, io.LimitReader(stored, int64(s.rows*s.width*s.layout.bytes)))
		}
		if stopped != nil {
			return stopped
		}
		if err != nil {
			return explain("TIFF", err)
		}
	}
	return nil
}

func (s strips) unpacked(k int, buffered *bufio.Reader) (io.Reader, error) {
	stored := io.NewSectionReader(s.file, int64(s.offsets[k]), int64(s.sizes[k]))
	buffered.Reset(stored)
	switch s.compression {
	case tiffLZW:
		codes := new(lzw.Reader)
		codes.Reset(buffered, lzw.MSB, 8)
		codes.SetAldusCompatible(true)
		return codes, nil
	case tiffDeflate:
		return zlib.NewReader(buffered)
	}
	return stored, nil
}

// restore undoes the predictor, and makes black zero.
func (s strips) restore(samples []uint16) {
	high := uint16(1<<(8*s.layout.bytes) - 1)
	if s.predicted {
		var sum uint16
		for x, difference := range samples {
			sum += difference
			samples[x] = sum & high
		}
	}
	if s.inverted {
		for x := range samples {
			samples[x] ^= high
		}
	}
}

// Package jpeg2000 decodes grey JPEG 2000 images: all of Part 1 for one component of
// up to 16 bits, as a bare codestream or in a JP2 file. Names and clause numbers are
// those of ITU-T T.800.
//
// A tile is decoded in three steps. Its packets are read, which hands each code-block
// its bytes (packets.go). The blocks are decoded in parallel, bit-plane by bit-plane,
// into wavelet coefficients (block.go, mq.go). The wavelet transform is then undone,
// from the coarsest resolution to the finest (wavelet.go).
package jpeg2000

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// ErrDamaged marks a stream that breaks the standard or ends early.
var ErrDamaged = errors.New("its JPEG 2000 data is damaged or truncated; copy or export the image again")

func unsupported(what string) error {
	return fmt.Errorf("it is JPEG 2000 with %s, which is not supported; convert it with "+
		`"opj_decompress -i in.jp2 -o out.pgm" or, if it is DICOM, "gdcmconv --raw in.dcm out.dcm"`, what)
}

// The first bytes of the two kinds of file.
const (
	CodestreamMagic = "\xff\x4f\xff\x51"
	JP2Magic        = "\x00\x00\x00\x0cjP  "
)

// An Image is a codestream whose size has been read.
type Image struct {
	Width, Height int
	Precision     int  // in bits
	Signed        bool // if so, Decode's samples are the values plus half their range

	stream   *io.SectionReader
	area     image.Rectangle // on the reference grid
	first    image.Rectangle // the first tile, before it is cut to the area
	sampling image.Point
	tiles    image.Point // across and down
}

// Open reads only the image's size.
func Open(file *io.SectionReader) (*Image, error) {
	stream, err := findCodestream(file)
	if err != nil {
		return nil, err
	}
	var siz struct {
		Magic                       [4]byte
		Length, Capabilities        uint16
		Right, Bottom, Left, Top    int32
		TileWidth, TileHeight       int32
		TileLeft, TileTop           int32
		Components                  uint16
		Depth, SamplingX, SamplingY uint8
	}
	const extensions, highThroughput, signBit, mostTiles = 1 << 15, 1 << 14, 0x80, 65535
	switch err := binary.Read(io.NewSectionReader(stream, 0, stream.Size()), binary.BigEndian, &siz); {
	case err != nil:
		return nil, err
	case string(siz.Magic[:]) != CodestreamMagic || siz.Components == 0 || siz.SamplingX == 0 || siz.SamplingY == 0:
		return nil, ErrDamaged
	case siz.Components > 1:
		return nil, unsupported("colour")
	case siz.Capabilities&highThroughput != 0:
		return nil, unsupported("high-throughput coding (Part 15)")
	case siz.Capabilities&extensions != 0:
		return nil, unsupported("the extensions of Part 2")
	case siz.Depth&^signBit >= 16:
		return nil, unsupported("more than 16 bits")
	}
	m := &Image{Precision: int(siz.Depth&^signBit) + 1, Signed: siz.Depth&signBit != 0, stream: stream}
	m.area = image.Rectangle{image.Pt(int(siz.Left), int(siz.Top)), image.Pt(int(siz.Right), int(siz.Bottom))}
	m.first.Min = image.Pt(int(siz.TileLeft), int(siz.TileTop))
	m.first.Max = m.first.Min.Add(image.Pt(int(uint32(siz.TileWidth)), int(uint32(siz.TileHeight))))
	if m.area.Empty() || siz.TileLeft < 0 || siz.TileTop < 0 || !m.area.Min.In(m.first) {
		return nil, ErrDamaged
	}
	m.sampling = image.Pt(int(siz.SamplingX), int(siz.SamplingY))
	m.tiles = divideUp(m.area.Max.Sub(m.first.Min), m.first.Size())
	if m.tiles.X*m.tiles.Y > mostTiles {
		return nil, ErrDamaged
	}
	size := m.sampled(m.area).Size()
	m.Width, m.Height = size.X, size.Y
	return m, nil
}

func divideUp(p, by image.Point) image.Point { return image.Pt((p.X+by.X-1)/by.X, (p.Y+by.Y-1)/by.Y) }

// sampled takes a rectangle from the reference grid to the component's samples.
func (m *Image) sampled(r image.Rectangle) image.Rectangle {
	return image.Rectangle{divideUp(r.Min, m.sampling), divideUp(r.Max, m.sampling)}
}

// findCodestream walks a JP2 file's boxes (I.4).
func findCodestream(file *io.SectionReader) (*io.SectionReader, error) {
	var head [16]byte
	for at := int64(0); ; {
		if _, err := file.ReadAt(head[:], at); err != nil {
			return nil, err
		}
		if at == 0 && string(head[:len(JP2Magic)]) != JP2Magic {
			return file, nil
		}
		length, body := int64(binary.BigEndian.Uint32(head[:])), int64(8)
		if length == 1 {
			length, body = int64(binary.BigEndian.Uint64(head[8:])), 16
		}
		switch kind := string(head[4:8]); {
		case kind == "jp2c":
			return io.NewSectionReader(file, at+body, file.Size()-at-body), nil
		case kind == "pclr":
			return nil, unsupported("a palette")
		case kind == "jp2h": // which holds boxes itself
			at += body
		case length < body || length > file.Size()-at:
			return nil, ErrDamaged
		default:
			at += length
		}
	}
}

// Decode hands each row to emit, from the top. emit may change the row but must not keep it.
func (m *Image) Decode(ctx context.Context, emit func(row []uint16) error) error {
	if err := memory.Reserve(float64(m.stream.Size())); err != nil {
		return err
	}
	coded := make([]byte, m.stream.Size())
	if _, err := m.stream.ReadAt(coded, 0); err != nil {
		return err
	}
	tiles, err := readTiles(coded, m.tiles.X*m.tiles.Y)
	if err != nil {
		return err
	}
	row := make([]uint16, m.Width)
	for down := range m.tiles.Y {
		decoded, err := parallel.Map(ctx, m.tiles.X, func(ctx context.Context, across int) (samples, error) {
			offset := image.Pt(across*m.first.Dx(), down*m.first.Dy())
			return m.decodeTile(ctx, &tiles[down*m.tiles.X+across], m.first.Add(offset).Intersect(m.area))
		})
		if err != nil {
			return err
		}
		height := m.sampled(m.first.Add(image.Pt(0, down*m.first.Dy())).Intersect(m.area)).Dy()
		for y := range height {
			rest := row
			for _, tile := range decoded {
				rest = rest[tile.row(rest, y, m.Precision):]
			}
			if err := emit(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// samples are a decoded tile.
type samples interface {
	// row writes row y, shifted to count from 0 (G.1.2), and returns its length.
	row(out []uint16, y, precision int) int
}

func (m *Image) decodeTile(ctx context.Context, t *tile, onGrid image.Rectangle) (samples, error) {
	resolutions, err := t.layOut(m.sampled(onGrid), m.Precision)
	if err == nil {
		err = t.readPackets(ctx, resolutions, onGrid.Min, m.sampling)
	}
	if err != nil {
		return nil, err
	}
	if t.reversible {
		return synthesise(ctx, t, resolutions, reversibleFilter())
	}
	return synthesise(ctx, t, resolutions, irreversibleFilter())
}

package imagefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image/jpeg"
	"io"
	"math"
)

// The markers of ITU-T T.81 and T.87 that matter here.
const (
	markerProgressive = 0xc2 // the last of the frames that image/jpeg reads
	markerLossless    = 0xc3
	markerHuffman     = 0xc4
	markerRestart     = 0xd0 // to 0xd7
	markerEnd         = 0xd9
	markerScan        = 0xda
	markerInterval    = 0xdd
	markerJPEGLS      = 0xf7
	markerPresets     = 0xf8
)

var errDamagedJPEG = errors.New("its JPEG data is damaged; copy or export the image again")

// jpegHeader is what the segments up to the first scan say.
type jpegHeader struct {
	frame                                byte // its marker
	precision, width, height, components int
	huffman                              [4][]byte // each table's 16 counts, then its symbols
	interval                             int       // pixels between restarts, or rows in JPEG-LS; 0 for none
	presets                              []byte    // the coding parameters of JPEG-LS
	scan                                 []byte
}

func openJPEG(file *io.SectionReader) (encoded, error) {
	r := bufio.NewReader(io.NewSectionReader(file, 0, file.Size()))
	h, err := readJPEGHeader(r)
	if err != nil {
		return encoded{}, err
	}
	image, err := plain("JPEG", h.width, h.height, 1<<min(h.precision, 16)-1)
	switch {
	case err != nil:
		return encoded{}, err
	case h.frame == markerJPEGLS:
		image.Format = "JPEG-LS"
		image.rows, err = h.jpegLSRows(r, file.Size())
		return image, err
	case h.frame == markerLossless && h.components == 1 && file.Size() <= maxStreamBytes:
		image.rows = func(emit rowFunc) error {
			coded := make([]byte, file.Size())
			n, _ := io.ReadFull(r, coded) // the decoder finds out if it is short
			return h.decodeLossless(coded[:n], emit)
		}
		return image, checkSize(file, image, 8) // a pixel takes at least a bit
	case h.frame > markerProgressive || h.precision != 8:
		return encoded{}, fmt.Errorf("it is a kind of JPEG that is not supported "+
			`(process marker %X, %d bits, %d channels); convert DICOM with "gdcmconv --raw in.dcm out.dcm"`,
			h.frame, h.precision, h.components)
	}
	image.rows = libraryRows(file, "JPEG", math.MaxUint8, jpeg.Decode)
	return image, checkSize(file, image, 8*64) // a block takes at least a bit
}

func readJPEGHeader(r *bufio.Reader) (*jpegHeader, error) {
	if start, _ := r.Peek(2); string(start) != "\xff\xd8" {
		return nil, errDamagedJPEG
	}
	_, _ = r.Discard(2)
	h := new(jpegHeader)
	for h.scan == nil {
		head, err := r.Peek(4)
		if err != nil {
			return nil, err
		}
		if head[0] != 0xff || head[1] == 0xff { // filling
			_, _ = r.Discard(1)
			continue
		}
		marker, length := head[1], int(binary.BigEndian.Uint16(head[2:]))
		if length < 2 {
			return nil, errDamagedJPEG
		}
		segment := make([]byte, 2+length)
		if _, err := io.ReadFull(r, segment); err != nil {
			return nil, err
		}
		if !h.add(marker, segment[4:]) {
			return nil, errDamagedJPEG
		}
	}
	return h, nil
}

// add takes in one segment, and reports whether it is well formed.
func (h *jpegHeader) add(marker byte, body []byte) bool {
	switch {
	case marker == markerScan:
		h.scan = body
		return h.frame != 0
	case marker == markerInterval && len(body) >= 2 && len(body) <= 4:
		h.interval = int(binary.BigEndian.Uint32(append(make([]byte, 4-len(body), 4), body...)))
	case marker == markerPresets && len(body) > 0 && body[0] == 1:
		h.presets = body[1:]
	case marker == markerHuffman:
		for len(body) > 0 {
			size := 17
			for k := 1; k < min(17, len(body)); k++ {
				size += int(body[k])
			}
			if size > len(body) {
				return false
			}
			if id := int(body[0]); id < len(h.huffman) {
				h.huffman[id] = body[1:size]
			}
			body = body[size:]
		}
	case marker&0xf0 == 0xc0 && marker != 0xc8 && marker != 0xcc, marker == markerJPEGLS:
		if len(body) < 6 || h.frame != 0 {
			return false
		}
		h.frame = marker
		h.precision, h.components = int(body[0]), int(body[5])
		h.height, h.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	}
	return true
}

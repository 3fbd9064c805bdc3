package imagefile

import (
	"io"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A layout is how uncompressed samples are stored.
type layout struct {
	bytes     int // a sample: 1 or 2
	bigEndian bool
}

// unpack fills samples from the start of stored.
func (l layout) unpack(samples []uint16, stored []byte) {
	if l.bytes == 1 {
		simd.Best().Widen8(samples, stored)
	} else {
		simd.Best().Widen16(samples, stored, l.bigEndian)
	}
}

// stream emits the rows that r holds one after another.
func (l layout) stream(r io.Reader, width, height int, emit rowFunc) error {
	return l.streamer(width)(r, height, emit)
}

// streamer is stream for an image in several parts, which share its buffers.
func (l layout) streamer(width int) func(r io.Reader, height int, emit rowFunc) error {
	const blockBytes = 128 << 10
	rowBytes := width * l.bytes
	buffer, samples := make([]byte, max(1, blockBytes/rowBytes)*rowBytes), make([]uint16, width)
	return func(r io.Reader, height int, emit rowFunc) error {
		for left := height * rowBytes; left > 0; left -= len(buffer) {
			block := buffer[:min(len(buffer), left)]
			if _, err := io.ReadFull(r, block); err != nil {
				return err
			}
			for rows := block; len(rows) > 0; rows = rows[rowBytes:] {
				l.unpack(samples, rows)
				if err := emit(samples); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

package imagefile

import (
	"encoding/binary"
	"io"
)

// A layout is how uncompressed samples are stored.
type layout struct {
	bytes     int // per sample: 1 or 2
	bigEndian bool
}

// unpack fills samples from the start of stored.
func (l layout) unpack(samples []uint16, stored []byte) {
	if l.bytes == 1 {
		for x, sample := range stored[:len(samples)] {
			samples[x] = uint16(sample)
		}
		return
	}
	// Four samples are read as one word, which takes half the time.
	const lowBytes = 0x00ff_00ff_00ff_00ff
	for len(samples) >= 4 && len(stored) >= 8 {
		word := binary.LittleEndian.Uint64(stored)
		if l.bigEndian {
			word = (word&lowBytes)<<8 | (word>>8)&lowBytes
		}
		samples[0], samples[1] = uint16(word), uint16(word>>16)
		samples[2], samples[3] = uint16(word>>32), uint16(word>>48)
		samples, stored = samples[4:], stored[8:]
	}
	for x := range samples {
		if l.bigEndian {
			samples[x] = binary.BigEndian.Uint16(stored[2*x:])
		} else {
			samples[x] = binary.LittleEndian.Uint16(stored[2*x:])
		}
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

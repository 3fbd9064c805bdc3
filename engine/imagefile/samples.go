package imagefile

import (
	"encoding/binary"
	"io"
	"math/bits"
	"unsafe"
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
	copy(bytesOf(samples), stored[:2*len(samples)])
	if hostIsBigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1; l.bigEndian != hostIsBigEndian {
		swapBytes(samples)
	}
}

// The loops below work on four samples at a time, as one word. One at a time, reading and marking
// an uncompressed image takes a third longer.

// eachSample times a sample repeats it in the four quarters of a word.
const eachSample = 0x0001_0001_0001_0001

// bytesOf returns the memory of the samples.
func bytesOf(samples []uint16) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), 2*len(samples))
}

func swapBytes(samples []uint16) {
	const lowBytes = 0x00ff * eachSample
	for rest := bytesOf(samples); len(rest) > 8; rest = rest[8:] {
		word := binary.NativeEndian.Uint64(rest)
		binary.NativeEndian.PutUint64(rest, (word&lowBytes)<<8|(word>>8)&lowBytes)
	}
	for x := max(len(samples)-1, 0) &^ 3; x < len(samples); x++ {
		samples[x] = bits.ReverseBytes16(samples[x])
	}
}

// extractField shifts each sample down, keeps the bits of a mask, and inverts those of flip. The mask
// must not reach the bits that the shift leaves empty.
func extractField(samples []uint16, shift int, mask, flip uint16) {
	masks, flips := uint64(mask)*eachSample, uint64(flip)*eachSample
	for rest := bytesOf(samples); len(rest) > 8; rest = rest[8:] {
		binary.NativeEndian.PutUint64(rest, (binary.NativeEndian.Uint64(rest)>>(shift&15))&masks^flips)
	}
	for x := max(len(samples)-1, 0) &^ 3; x < len(samples); x++ {
		samples[x] = (samples[x]>>shift)&mask ^ flip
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

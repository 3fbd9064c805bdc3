package imagefile

import "io"

// A layout is how uncompressed samples are stored.
type layout struct {
	bytes     int // a sample: 1 or 2
	bigEndian bool
}

// unpack fills samples from the start of stored.
func (l layout) unpack(samples []uint16, stored []byte) {
	stored = stored[:len(samples)*l.bytes]
	switch {
	case l.bytes == 1:
		for x, b := range stored {
			samples[x] = uint16(b)
		}
	case l.bigEndian:
		for x := range samples {
			samples[x] = uint16(stored[2*x])<<8 | uint16(stored[2*x+1])
		}
	default:
		for x := range samples {
			samples[x] = uint16(stored[2*x+1])<<8 | uint16(stored[2*x])
		}
	}
}

// stream emits the rows that r holds one after another.
func (l layout) stream(r io.Reader, width, height int, emit rowFunc) error {
	const blockBytes = 64 << 10
	rowBytes := width * l.bytes
	block, samples := make([]byte, max(1, blockBytes/rowBytes)*rowBytes), make([]uint16, width)
	for left := height * rowBytes; left > 0; left -= len(block) {
		block = block[:min(len(block), left)]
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

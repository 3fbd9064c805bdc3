package imagefile

import (
	"bytes"
	"encoding/binary"
)

// decodeLossless reads the one scan of a grey lossless JPEG (ITU-T T.81, annex H).
// It overwrites coded.
func (h *jpegHeader) decodeLossless(coded []byte, emit rowFunc) error {
	if len(h.scan) != 6 || int(h.scan[2]>>4) >= len(h.huffman) || h.interval%h.width != 0 {
		return errDamagedJPEG
	}
	predictor, shift := int(h.scan[3]), int(h.scan[5]&15)
	code := newHuffman(h.huffman[h.scan[2]>>4])
	if code == nil || predictor < 1 || predictor > 7 || h.precision < 2 || h.precision > 16 || shift >= h.precision {
		return errDamagedJPEG
	}
	rowsARun := h.height
	if h.interval > 0 {
		rowsARun = h.interval / h.width
	}
	row, above := make([]uint16, h.width), make([]uint16, h.width)
	out := make([]uint16, h.width)
	var run bitStream
	for y := range h.height {
		restarts := y%rowsARun == 0
		if restarts {
			var marker byte
			run.bytes, marker, coded = unstuff(coded)
			if run.position = 0; y+rowsARun < h.height && marker != markerRestart+byte(y/rowsARun%8) {
				return errDamagedJPEG
			}
		}
		if err := code.differences(row, &run); err != nil {
			return err
		}
		if restarts {
			above[0] = 1 << (h.precision - shift - 1)
			predict(row, above, 1)
		} else {
			predict(row, above, predictor)
		}
		// A run that has bytes to spare was thrown out of step, or is of another size.
		const padding = 8
		if ends := (y+1)%rowsARun == 0 || y+1 == h.height; ends && len(run.bytes)-run.position/8 > padding {
			return errDamagedJPEG
		}
		copy(out, row)
		for x := 0; shift > 0 && x < len(out); x++ {
			out[x] <<= shift
		}
		if err := emit(out); err != nil {
			return err
		}
		row, above = above, row
	}
	return nil
}

// unstuff returns the coded bytes up to the next marker, in place and without the
// zero that follows each 0xff, then that marker and what follows it.
func unstuff(coded []byte) (run []byte, marker byte, rest []byte) {
	run = coded[:0]
	for {
		at := bytes.IndexByte(coded, 0xff)
		if at < 0 || at+1 == len(coded) {
			return append(run, coded...), markerEnd, nil
		}
		switch marker = coded[at+1]; marker {
		case 0:
			run, coded = append(run, coded[:at+1]...), coded[at+2:]
		case 0xff:
			run, coded = append(run, coded[:at]...), coded[at+1:]
		default:
			return append(run, coded[:at]...), marker, coded[at+2:]
		}
	}
}

// predict adds to each difference its prediction, modulo 65,536, from the samples
// to its left (a), above (b) and above left (c).
func predict(row, above []uint16, predictor int) {
	row[0] += above[0]
	if predictor == 1 {
		var sum uint16
		for x, difference := range row {
			sum += difference
			row[x] = sum
		}
		return
	}
	above = above[:len(row)]
	for x, a := 1, int(row[0]); x < len(row); x++ {
		switch b, c := int(above[x]), int(above[x-1]); predictor {
		case 2:
			a = b
		case 3:
			a = c
		case 4:
			a += b - c
		case 5:
			a += (b - c) >> 1
		case 6:
			a = b + (a-c)>>1
		default:
			a = (a + b) >> 1
		}
		row[x] += uint16(a)
		a = int(row[x])
	}
}

type bitStream struct {
	bytes    []byte
	position int // in bits
}

// peek returns at least 57 bits from a position, at the top of a word, with zeros past the end.
func (s *bitStream) peek(position int) uint64 {
	at := position >> 3
	if at+8 <= len(s.bytes) {
		return binary.BigEndian.Uint64(s.bytes[at:]) << (position & 7)
	}
	var last [8]byte
	copy(last[:], s.bytes[min(at, len(s.bytes)):])
	return binary.BigEndian.Uint64(last[:]) << (position & 7)
}

// quickBits are looked up at once. Four look-ups fit in one peek.
const quickBits = 13

// A huffman code gives each difference's category: how many more bits it takes.
type huffman struct {
	// quick holds difference<<16 | bits used, or 0 if quickBits do not settle it.
	quick [1 << quickBits]uint32
	// slow holds category<<8 | the code's length for any 16 bits, or 0 for no code.
	slow [1 << 16]uint16
}

// newHuffman returns nil for a table that is absent or impossible.
func newHuffman(table []byte) *huffman {
	if table == nil {
		return nil
	}
	h, symbols := new(huffman), table[16:]
	next := 0
	for k, count := range table[:16] {
		length := k + 1
		for _, category := range symbols[:count] {
			end := next + 1<<(16-length)
			if category > 16 || end > len(h.slow) {
				return nil
			}
			for ; next < end; next++ {
				h.slow[next] = uint16(category)<<8 | uint16(length)
			}
		}
		symbols = symbols[count:]
	}
	for prefix := range h.quick {
		if difference, used := h.decode(uint64(prefix) << (64 - quickBits)); used <= quickBits {
			h.quick[prefix] = uint32(difference)<<16 | uint32(used)
		}
	}
	return h
}

// decode returns the difference at the top of a word, and the bits that it used: 0 for no code.
func (h *huffman) decode(word uint64) (difference uint16, used int) {
	entry := h.slow[word>>48]
	category, length := int(entry>>8), int(entry&0xff)
	switch category {
	case 0:
		return 0, length
	case 16:
		return 1 << 15, length
	}
	word <<= length & 63
	negative := uint16(word>>63) - 1 // all ones if the first bit is 0
	return uint16(word>>((64-category)&63)) - negative&(1<<(category&15)-1), length + category
}

// differences decodes one row.
func (h *huffman) differences(row []uint16, s *bitStream) error {
	position := s.position
	for x := 0; x < len(row); {
		word, stop := s.peek(position), min(x+4, len(row))
		for ; x < stop; x++ {
			entry := h.quick[word>>(64-quickBits)]
			if entry == 0 {
				break
			}
			row[x] = uint16(entry >> 16)
			word <<= entry & 63
			position += int(entry & 63)
		}
		if x < stop {
			difference, used := h.decode(s.peek(position))
			if used == 0 {
				return errDamagedJPEG
			}
			row[x] = difference
			position += used
			x++
		}
	}
	if s.position = position; position > 8*len(s.bytes) {
		return errTruncated
	}
	return nil
}

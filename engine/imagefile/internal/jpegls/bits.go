package jpegls

import "math/bits"

// A bitReader reads coded bits up to a marker. A byte that follows 0xff holds only seven.
type bitReader struct {
	data    []byte
	next    int
	word    uint64 // the bits that come next, from the highest
	count   int    // how many of them are real; negative once more were taken than there are
	damaged bool
}

func (r *bitReader) failed() bool { return r.damaged || r.count < 0 }

func (r *bitReader) fill() {
	for r.count >= 0 && r.count <= 48 && r.next < len(r.data) {
		b := r.data[r.next]
		if b != 0xff {
			r.word |= uint64(b) << (56 - r.count)
			r.next, r.count = r.next+1, r.count+8
			continue
		}
		if r.next+1 == len(r.data) || r.data[r.next+1] >= 0x80 {
			return
		}
		r.word |= (0xff<<7 | uint64(r.data[r.next+1])) << (49 - r.count)
		r.next, r.count = r.next+2, r.count+15
	}
}

// take reads up to 32 bits.
func (r *bitReader) take(n int) int32 {
	if r.count < n {
		r.fill()
	}
	value := r.word >> 1 >> ((63 - n) & 63)
	r.word, r.count = r.word<<(n&63), r.count-n
	return int32(value)
}

// golomb reads a limited-length Golomb code of order k (A.5.3).
func (r *bitReader) golomb(k, limit, qbpp int) int32 {
	const usualBits, largest = 32, 1 << 18
	if r.count < usualBits {
		r.fill()
	}
	zeros := bits.LeadingZeros64(r.word | 1)
	if length := zeros + 1 + k; length <= usualBits && zeros < limit-qbpp-1 {
		low := r.word << ((zeros + 1) & 63) >> 1 >> ((63 - k) & 63)
		r.word, r.count = r.word<<(length&63), r.count-length
		return min(int32(uint32(zeros)<<(k&31)|uint32(low))&(1<<31-1), largest)
	}
	for zeros = 0; zeros < limit && r.take(1) == 0; {
		zeros++
	}
	if zeros < limit-qbpp-1 && k <= 16 {
		return min(int32(zeros)<<k|r.take(k), largest)
	}
	r.damaged = r.damaged || zeros != limit-qbpp-1
	return r.take(qbpp) + 1
}

// nextMarker reads the marker that must follow the last code, or returns 0 if more codes do.
func (r *bitReader) nextMarker() byte {
	const padding = 32 // bits, which some encoders add
	r.fill()
	start := r.next
	for r.next < len(r.data) && r.data[r.next] == 0xff {
		r.next++
	}
	if r.count > padding || r.next == start || r.next == len(r.data) {
		return 0
	}
	r.word, r.count = 0, 0
	r.next++
	return r.data[r.next-1]
}

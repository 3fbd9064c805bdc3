package imagefile

import (
	"errors"
	"io"
)

const (
	lzwClear, lzwEnd = 256, 257
	lzwCodes         = 5 << 10 // libtiff too lets a table run past its 4,096 codes
	lzwMove          = 8       // bytes, which most phrases fit in
)

var errBadCode = errors.New("invalid LZW code")

// An lzwReader decodes TIFF's LZW (TIFF 6.0, section 13). It copies each phrase from
// where it was last written, in half the time that libraries take to walk back through a table.
type lzwReader struct {
	coded   bitStream
	phrases [lzwCodes]struct{ start, length uint32 }
	written []byte // every byte once, then the output since the table was cleared
	unread  []byte
	err     error
}

func newLZWReader() *lzwReader {
	r := &lzwReader{written: make([]byte, 32<<10)}
	for b := range uint32(lzwClear) {
		r.written[b], r.phrases[b].start, r.phrases[b].length = byte(b), b, 1
	}
	return r
}

func (r *lzwReader) reset(coded []byte) { r.coded, r.unread, r.err = bitStream{bytes: coded}, nil, nil }

func (r *lzwReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		end, err := r.decodeTable()
		r.unread, r.err = r.written[lzwClear:end], err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// decodeTable decodes up to the next clearing of the table, and returns where its output ends.
func (r *lzwReader) decodeTable() (end int, err error) {
	position, width := r.coded.position, 9
	end = lzwClear
	for last := lzwEnd; last+1 < lzwCodes; last++ { // the last phrase ends in the next one's first byte
		if last+1 == 1<<(width&15) && width < 12 {
			width++
		}
		code := int(r.coded.peek(position) >> ((64 - width) & 63))
		switch position += width; {
		case position > 8*len(r.coded.bytes) || code == lzwEnd:
			return end, io.EOF
		case code == lzwClear:
			r.coded.position = position
			return end, nil
		case code > last:
			return end, errBadCode
		}
		start, length := int(r.phrases[code].start), int(r.phrases[code].length)
		if need := end + length + lzwMove; need > len(r.written) {
			r.written = append(r.written, make([]byte, need)...)
		}
		if out := r.written; length <= lzwMove && code != last {
			*(*[lzwMove]byte)(out[end : end+lzwMove]) = [lzwMove]byte(out[start : start+lzwMove])
		} else {
			copy(out[end:], out[start:][:length-1])
			out[end+length-1] = out[start+length-1] // which the copy may have just written
		}
		r.phrases[last+1].start, r.phrases[last+1].length = uint32(end), uint32(length+1)
		end += length
	}
	return end, errBadCode
}

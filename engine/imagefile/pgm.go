package imagefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
)

func isPGM(start []byte) bool {
	if len(start) <= 2 || start[0] != 'P' {
		return false
	}
	return (start[1] == '2' || start[1] == '5') && (isSpace(start[2]) || start[2] == '#')
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// openPGM reads Netpbm's grey map, binary (P5) or in text (P2).
func openPGM(file *io.SectionReader) (encoded, error) {
	r := bufio.NewReader(file)
	var magic [2]byte
	if _, err := io.ReadFull(r, magic[:]); err != nil {
		return encoded{}, err
	}
	var fields [3]int
	for i := range fields {
		var err error
		if fields[i], err = readPGMNumber(r); err != nil {
			return encoded{}, err
		}
	}
	width, height := fields[0], fields[1]
	high := fields[2]
	image, err := plain("PGM", width, height, high)
	if err != nil {
		return encoded{}, err
	}
	if high < 1 || high > math.MaxUint16 {
		return encoded{}, fmt.Errorf("its greatest grey level is %d; PGM allows 1 to 65535", high)
	}
	stored := layout{bytes: 1, bigEndian: true}
	if high > math.MaxUint8 {
		stored.bytes = 2
	}
	position, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return encoded{}, err
	}
	left := file.Size() - position + int64(r.Buffered())
	if left < int64(width*height*stored.bytes) {
		return encoded{}, errTruncated
	}
	image.rows = func(emit rowFunc) error {
		if magic[1] == '2' {
			return readTextRows(r, width, height, high, emit)
		}
		// A header written in Windows's text mode ends in two bytes, not one.
		oneTooMany := left == int64(width*height*stored.bytes)+1
		if next, _ := r.Peek(1); oneTooMany && next[0] == '\n' && byteAt(file, file.Size()-left-1) == '\r' {
			_, _ = r.Discard(1)
		}
		return stored.stream(r, width, height, emit)
	}
	return image, nil
}

func byteAt(file io.ReaderAt, offset int64) byte {
	var b [1]byte
	_, _ = file.ReadAt(b[:], offset)
	return b[0]
}

func readTextRows(r *bufio.Reader, width, height, high int, emit rowFunc) error {
	samples := make([]uint16, width)
	for range height {
		for x := range samples {
			sample, err := readPGMNumber(r)
			if err != nil {
				return err
			}
			if sample > high {
				return fmt.Errorf("a pixel is %d, above the header's greatest grey level of %d", sample, high)
			}
			samples[x] = uint16(sample)
		}
		if err := emit(samples); err != nil {
			return err
		}
	}
	return nil
}

// readPGMNumber skips spaces and comments, then reads a number and the byte after it.
func readPGMNumber(r *bufio.Reader) (int, error) {
	var number, digits int
	inComment := false
	for {
		b, err := r.ReadByte()
		switch {
		case err != nil && digits > 0:
			return number, nil
		case err != nil:
			return 0, err
		case b == '#' || inComment && b != '\n' && b != '\r':
			inComment = true
		case '0' <= b && b <= '9' && digits < 18:
			number, digits = number*10+int(b-'0'), digits+1
		case !isSpace(b):
			return 0, errors.New("the PGM file is damaged: it has other text where a number belongs")
		case digits > 0:
			return number, nil
		default:
			inComment = false
		}
	}
}

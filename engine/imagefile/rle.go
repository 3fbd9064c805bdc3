package imagefile

import (
	"encoding/binary"
	"errors"
)

var errDamagedRLE = errors.New("its RLE data is damaged; export the image again")

// decodeRLE reads DICOM's run-length coding (PS3.5, annex G): a segment for each
// byte of a sample, the most significant first.
func decodeRLE(stream []byte, width, height, sampleBytes int, emit rowFunc) error {
	const headerBytes, mostABytePair = 64, 128
	if len(stream) < headerBytes || int(binary.LittleEndian.Uint32(stream)) != sampleBytes {
		return errDamagedRLE
	}
	segments, end := make([]segment, sampleBytes), len(stream)
	for k := sampleBytes - 1; k >= 0; k-- {
		start := int(binary.LittleEndian.Uint32(stream[4+4*k:]))
		if start < headerBytes || start > end || (end-start)/2*mostABytePair < width*height {
			return errDamagedRLE
		}
		segments[k], end = segment{coded: stream[start:end], row: make([]byte, 0, width+mostABytePair)}, start
	}
	samples := make([]uint16, width)
	for range height {
		for k := range segments {
			row, err := segments[k].next(width)
			if err != nil {
				return err
			}
			if k == 0 {
				layout{bytes: 1}.unpack(samples, row)
				continue
			}
			for x, b := range row[:len(samples)] {
				samples[x] = samples[x]<<8 | uint16(b)
			}
		}
		if err := emit(samples); err != nil {
			return err
		}
	}
	return nil
}

type segment struct {
	coded []byte
	row   []byte // may run on into the next row, which some writers allow
}

func (s *segment) next(width int) ([]byte, error) {
	row, coded := append(s.row[:0], s.row[min(width, len(s.row)):]...), s.coded
	for len(row) < width {
		if len(coded) < 2 {
			return nil, errDamagedRLE
		}
		switch n := int(int8(coded[0])); {
		case n+2 > len(coded):
			return nil, errDamagedRLE
		case n >= 0:
			row, coded = append(row, coded[1:n+2]...), coded[n+2:]
		case n == -128:
			coded = coded[1:]
		default:
			run := row[len(row) : len(row)+1-n]
			for x := range run {
				run[x] = coded[1]
			}
			row, coded = row[:len(row)+len(run)], coded[2:]
		}
	}
	s.row, s.coded = row, coded
	return row[:width], nil
}

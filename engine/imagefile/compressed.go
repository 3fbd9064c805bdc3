package imagefile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/cadxlab/cadxlab/engine/imagefile/internal/jpeg2000"
	"github.com/cadxlab/cadxlab/engine/imagefile/internal/jpegls"
)

func isJPEG2000(start []byte) bool {
	return bytes.HasPrefix(start, []byte(jpeg2000.CodestreamMagic)) || bytes.HasPrefix(start, []byte(jpeg2000.JP2Magic))
}

func openJPEG2000(ctx context.Context, file *io.SectionReader) (encoded, error) {
	stream, err := jpeg2000.Open(file)
	if err != nil {
		return encoded{}, err
	}
	image, err := plain("JPEG 2000", stream.Width, stream.Height, 1<<stream.Precision-1)
	if stream.Signed {
		image.offset = -float64(int(1) << (stream.Precision - 1))
		image.Low, image.High = image.offset, image.High+image.offset
	}
	image.rows = func(emit rowFunc) error { return stream.Decode(ctx, emit) }
	return image, err
}

// jpegLSRows reads the scan that follows in r, of at most size bytes.
func (h *jpegHeader) jpegLSRows(r *bufio.Reader, size int64) (func(rowFunc) error, error) {
	const greyScanBytes, presetBytes = 6, 10
	if h.components != 1 || len(h.scan) != greyScanBytes || h.scan[2] != 0 || h.scan[5] != 0 {
		return nil, errors.New("it is JPEG-LS with colour, a palette or a point transform, which is not supported; " +
			`convert it with "gdcmimg in.jls out.pgm"`)
	}
	if size > maxStreamBytes || h.presets != nil && len(h.presets) != presetBytes {
		return nil, jpegls.ErrDamaged
	}
	p := jpegls.Parameters{
		Width: h.width, Height: h.height, Precision: h.precision, Near: int(h.scan[3]), Interval: h.interval,
	}
	for k, preset := range []*int{&p.MaxValue, &p.T1, &p.T2, &p.T3, &p.Reset} {
		if h.presets != nil {
			*preset = int(binary.BigEndian.Uint16(h.presets[2*k:]))
		}
	}
	return func(emit rowFunc) error {
		coded := make([]byte, size)
		n, _ := io.ReadFull(r, coded) // the decoder finds out if it is short
		return jpegls.Decode(p, coded[:n], emit)
	}, nil
}

// decodeEncapsulated emits the samples of a DICOM file's JPEG, JPEG-LS or JPEG 2000 stream, as
// they would be stored uncompressed.
func decodeEncapsulated(ctx context.Context, stream []byte, outer Header, sampleBytes int, emit rowFunc) error {
	file, open := io.NewSectionReader(bytes.NewReader(stream), 0, int64(len(stream))), openJPEG
	if isJPEG2000(stream) {
		open = func(file *io.SectionReader) (encoded, error) { return openJPEG2000(ctx, file) }
	}
	inner, err := open(file)
	if err != nil {
		return err
	}
	if inner.Width != outer.Width || inner.Height != outer.Height || inner.High >= float64(int(1)<<(8*sampleBytes)) {
		return errors.New("its DICOM header and its JPEG data disagree on the image's size; export the image again")
	}
	if inner.offset == 0 {
		return inner.rows(emit)
	}
	offset, mask := uint16(int(inner.offset)), uint16(1<<(8*sampleBytes)-1)
	return inner.rows(func(samples []uint16) error {
		for x := range samples {
			samples[x] = (samples[x] + offset) & mask // in two's complement
		}
		return emit(samples)
	})
}

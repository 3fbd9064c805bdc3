package imagefile

import "context"

// Scan hands an image's rows to visit from the top, in Decode's units, without
// holding them all. visit may change a row but must not keep it. check sees the
// header first.
func Scan(ctx context.Context, path string, check func(Header) error, visit func(row []float32)) error {
	return withImage(ctx, path, func(image encoded) error {
		if err := check(image.Header); err != nil {
			return err
		}
		row, seen := make([]float32, image.Width), 0
		var values [1 << 16]float32
		for sample := range values {
			values[sample] = float32(image.value(uint16(sample)))
		}
		err := image.rows(func(samples []uint16) error {
			row := row[:len(samples)]
			for x, sample := range samples {
				row[x] = values[sample]
			}
			seen++
			visit(row)
			return ctx.Err()
		})
		if err == nil && seen != image.Height {
			err = errTruncated
		}
		return err
	})
}

package mammogram

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A Thumbnail is an image shrunk for display.
type Thumbnail struct {
	Width, Height int
	Pixels        []float32
	Scale         float64 // the image's pixels to one of these
}

// ThumbnailOf reads image i with its longer side at most side pixels.
func ThumbnailOf(ctx context.Context, f *Films, i, side int) (Thumbnail, error) {
	if err := f.checkIndex(i); err != nil {
		return Thumbnail{}, err
	}
	e := &f.entries[i]
	scale := max(float64(max(e.Width, e.Height))/float64(side), 1)
	small := plane.NewResampler(e.Width, e.Height, scale)
	err := Rows(ctx, f, i, small.Add)
	return Thumbnail{small.W, small.H, small.V, scale}, err
}

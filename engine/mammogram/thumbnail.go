package mammogram

import (
	"context"
	"image"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A Thumbnail is an image shrunk for display.
type Thumbnail struct {
	Width, Height int
	Pixels        []float32
	Scale         float64 // the image's pixels to one of these
}

// Thumbnail reads image i with its longer side at most side pixels.
//
//cadxlab:hide
func (f *Films) Thumbnail(ctx context.Context, i, side int) (Thumbnail, error) {
	if err := f.checkIndex(i); err != nil {
		return Thumbnail{}, err
	}
	e := &f.entries[i]
	scale := max(float64(max(e.Width, e.Height))/float64(side), 1)
	small := plane.NewResampler(e.Width, e.Height, scale)
	err := f.Rows(ctx, i, small.Add)
	return Thumbnail{small.W, small.H, small.V, scale}, err
}

// Crops reads rectangles of image i at full size, in one pass. Each must lie within the image.
//
//cadxlab:hide
func (f *Films) Crops(ctx context.Context, i int, rectangles []image.Rectangle) ([]Thumbnail, error) {
	crops := make([]Thumbnail, len(rectangles))
	for k, r := range rectangles {
		crops[k] = Thumbnail{r.Dx(), r.Dy(), make([]float32, 0, r.Dx()*r.Dy()), 1}
	}
	y := 0
	err := f.Rows(ctx, i, func(row []float32) {
		for k, r := range rectangles {
			if y >= r.Min.Y && y < r.Max.Y {
				crops[k].Pixels = append(crops[k].Pixels, row[r.Min.X:r.Max.X]...)
			}
		}
		y++
	})

	return crops, err
}

package mammogram

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// A Source is where an image's pixels come from. It must be plain data, with no
// closure or lock, so that a study's journal can tell films apart by content.
type Source interface {
	// Rows hands each row to visit, from the top. visit must not keep or change it.
	Rows(ctx context.Context, visit func(row []float32)) error
}

// Generate returns films whose pixels come from one source each.
func Generate(films []Film, sources []Source) *Films {
	f := Describe(films)
	for i, source := range sources {
		f.entries[i].source = source
	}
	return f
}

// Rows reads image i row by row.
//
//cadxlab:hide
func (f *Films) Rows(ctx context.Context, i int, visit func(row []float32)) error {
	if err := f.checkIndex(i); err != nil {
		return err
	}
	if f.entries[i].source == nil {
		return fmt.Errorf("%s is only described: it has no pixels", f.entries[i].Name)
	}
	return f.entries[i].source.Rows(ctx, visit)
}

// At reads image i, counted from 0.
//
//	image := phantoms(2, 1).At(0)
//	fmt.Println(image.Width, image.Height, image.PixelMM, len(image.Pixels))
func (f *Films) At(ctx context.Context, i int) (*Image, error) {
	if err := f.checkIndex(i); err != nil {
		return nil, err
	}
	image := &Image{Film: f.entries[i].describe()}
	if err := memory.Reserve(8 * float64(image.Width*image.Height)); err != nil {
		return nil, fmt.Errorf("%s: %w", image.Name, err)
	}
	image.Pixels = make([]float64, 0, image.Width*image.Height)
	err := f.Rows(ctx, i, func(row []float32) {
		start := len(image.Pixels)
		image.Pixels = slices.Grow(image.Pixels, len(row))[:start+len(row)]
		pixels := image.Pixels[start:][:len(row)]
		for x, v := range row {
			pixels[x] = float64(v)
		}
	})

	if err != nil {
		return nil, err
	}
	return image, nil
}

// Pixel sizes outside these bounds are in some other unit than millimetres.
const finestMM, coarsestMM = 0.005, 2

func checkPixelMM(mm float64) error {
	if !(mm >= finestMM && mm <= coarsestMM) {
		return fmt.Errorf("PixelMM is %v, but must be a pixel's side in millimetres, from %v to %v "+
			"(100 microns is 0.1)", mm, finestMM, coarsestMM)
	}
	return nil
}

// unnamed is the name and the patient of a new image.
const unnamed = "image"

// NewImage makes an image from its width, a pixel's side in millimetres and its
// pixels, row by row.
//
//	newImage(2, 0.1, []float64{0, 1, 2, 3}).Height
//
//cadxlab:verb newImage
func NewImage(width int, pixelMM float64, pixels []float64) (*Image, error) {
	film := Film{Name: unnamed, Patient: unnamed, Width: width, Height: len(pixels) / max(width, 1), PixelMM: pixelMM}
	image := &Image{Film: film, Pixels: slices.Clone(pixels)}
	if _, err := FilmsOf(image); err != nil {
		return nil, err
	}
	return image, nil
}

// FilmsOf makes films of images that are in memory, such as ones that you have
// changed. Their Lesions are the truth.
//
//	image := phantoms(2, 1).At(0)
//	image.Pixels[0] = 0
//	filmsOf(image).Len()
//
//cadxlab:verb filmsOf
func FilmsOf(images ...*Image) (*Films, error) {
	films, sources := make([]Film, len(images)), make([]Source, len(images))
	names := map[string]bool{}
	for i, image := range images {
		pixels, err := checkedPixels(image)
		if err != nil {
			return nil, err
		}
		if names[image.Name] {
			return nil, fmt.Errorf("two images are named %q; give each its own Name", image.Name)
		}
		names[image.Name] = true
		films[i], sources[i] = image.Film, held{image.Width, pixels}
	}
	f := Generate(films, sources)
	return f, f.Check()
}

// held is the source of pixels that are in memory.
type held struct {
	width  int
	pixels []float32
}

func (h held) Rows(ctx context.Context, visit func([]float32)) error {
	for start := 0; start < len(h.pixels) && ctx.Err() == nil; start += h.width {
		visit(h.pixels[start : start+h.width])
	}
	return ctx.Err()
}

func checkedPixels(image *Image) ([]float32, error) {
	if image == nil || len(image.Pixels) == 0 {
		return nil, fmt.Errorf("the image is empty; get one with films.At or newImage")
	}
	if image.Width < 1 || image.Width*image.Height != len(image.Pixels) {
		return nil, fmt.Errorf("%s has %d pixels, which is not %d by %d",
			image.Name, len(image.Pixels), image.Width, image.Height)
	}
	if err := checkPixelMM(image.PixelMM); err != nil {
		return nil, err
	}
	if _, height := image.PixelSize(); checkPixelMM(height) != nil {
		return nil, fmt.Errorf("PixelHeightMM is %v, but must be 0 or from %v to %v", height, finestMM, coarsestMM)
	}
	pixels := make([]float32, len(image.Pixels))
	for i, v := range image.Pixels {
		if !(v*v < 1e30) {
			return nil, fmt.Errorf("pixel %d of %s is %v; pixels must be finite and below 1e15", i, image.Name, v)
		}
		pixels[i] = float32(v)
	}
	return pixels, nil
}

type memo struct {
	mu     sync.Mutex
	values map[any]any
}

// Remembering returns the same films, on which, and on whose subsets, Remember
// works out each value once.
//
//cadxlab:hide
func (f *Films) Remembering() *Films {
	same := *f
	same.entries = make([]entry, f.Len())
	for i, e := range f.entries {
		e.memo = &memo{values: map[any]any{}}
		same.entries[i] = e
	}
	return &same
}

// Remember returns what compute gives for image i. The key, which must be
// comparable, stands for everything else that the value depends on.
func Remember[T any](f *Films, i int, key any, compute func() (T, error)) (T, error) {
	m := f.entries[i].memo
	if m == nil {
		return compute()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, ok := m.values[key].(T); ok {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		m.values[key] = value
	}
	return value, err
}

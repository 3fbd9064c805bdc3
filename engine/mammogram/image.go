package mammogram

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

// An Image is the grey levels of one film.
//
//cadxlab:type Image
type Image struct {
	Film
	Pixels []float64 // row by row, in the file's units; higher is denser
}

// A Film describes an image without holding its pixels.
//
//cadxlab:type Film
type Film struct {
	Name          string // the file's path within its folder, without the extension
	Patient       string // shared by the images of one patient; never a name or ID from a DICOM header
	Study         string // shared by the images of one examination, or "" if unknown
	Width, Height int    // in pixels
	PixelMM       float64
	PixelHeightMM float64  // if pixels are not square, when PixelMM is their width; otherwise 0
	Side          string   // "L", "R", or "" if unknown
	View          string   // such as "MLO" or "CC", or "" if unknown
	Lesions       []Lesion // the masses to find
	Ignored       []Lesion // other findings: a mark on one is neither a hit nor false

	// Orientation says how the stored image differs from an upright one. Pixels and
	// positions are always as stored.
	Orientation imagefile.Orientation

	origin origin
}

// PixelSize returns a pixel's width and height in millimetres.
func (f Film) PixelSize() (width, height float64) {
	return f.PixelMM, cmp.Or(f.PixelHeightMM, f.PixelMM)
}

// PixelAspect returns a pixel's height over its width.
//
//cadxlab:hide
func (f Film) PixelAspect() float64 {
	width, height := f.PixelSize()
	return height / width
}

// DiameterMM returns the diameter of a circle that covers so many of a film's pixels.
//
//cadxlab:hide
func (f Film) DiameterMM(pixels float64) float64 {
	width, height := f.PixelSize()
	return 2 * math.Sqrt(pixels*width*height/math.Pi)
}

// String gives the image's name and size.
func (m *Image) String() string {
	if m == nil {
		return "no image"
	}
	return fmt.Sprintf("%s: %d by %d pixels of %v mm", m.Name, m.Width, m.Height, m.PixelMM)
}

// Clone returns a copy of an image that shares nothing with it.
//
//cadxlab:hide
func (m *Image) Clone() *Image {
	return &Image{Film: entry{Film: m.Film}.describe(), Pixels: slices.Clone(m.Pixels)}
}

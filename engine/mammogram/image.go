// Package mammogram holds what detection works on: images, sets of films with
// their true lesions, and the marks that a detector puts on them.
//
// A position is in the pixels of its own image. X is the column and Y the row,
// counted from 0 at the centre of the top left pixel. Every size is in
// millimetres unless its comment says otherwise.
package mammogram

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
	Width, Height int    // in pixels
	PixelMM       float64
	Side          string   // "L", "R", or "" if unknown
	View          string   // such as "MLO" or "CC", or "" if unknown
	Lesions       []Lesion // the masses to find
	Ignored       []Lesion // other findings: a mark on one is neither a hit nor false
}

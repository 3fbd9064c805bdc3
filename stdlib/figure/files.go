package figure

import (
	"path/filepath"
	"strings"
)

// printDPI is what journals ask of a picture.
const printDPI = 300

// Encoder returns the function that draws a chart in the format which a file's
// name asks for: SVG, PNG or PDF. For any other name it returns nil.
func Encoder(path string) func(*Chart) ([]byte, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		return SVG
	case ".png":
		return PNG
	case ".pdf":
		return PDF
	}
	return nil
}

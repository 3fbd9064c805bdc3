package figure

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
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

// checkGlyphs refuses text that a format with its own fonts would show as boxes.
func checkGlyphs(f font.Face, text string) error {
	for _, r := range text {
		if glyph, err := f.Face.GlyphIndex(nil, r); err != nil || glyph == 0 || r > 0xffff || r == unicode.ReplacementChar {
			return fmt.Errorf("the figure's font has no %q, which is in %q; reword that, or save as SVG, where the viewer supplies the font", r, text)
		}
	}
	return nil
}

package figure

import (
	"fmt"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

func hasGlyph(f font.Face, r rune) bool {
	glyph, err := f.Face.GlyphIndex(nil, r)
	// fpdf writes 16 bits a character, and nothing here lays text out from right to left.
	return err == nil && glyph != 0 && r <= 0xffff && !unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Nko)
}

func lacksGlyphs(f font.Face, text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && !hasGlyph(f, r) })
}

// A textRun is text that one face can draw.
type textRun struct {
	face font.Face
	at   vg.Point
	text string
}

// textRuns is for the formats that carry their own fonts. It takes the signs that
// a face lacks, such as ∈ and ⁻, from DejaVu Sans, and refuses what would show as a box.
func textRuns(f font.Face, at vg.Point, angle float64, text string) (runs []textRun, err error) {
	if !lacksGlyphs(f, text) {
		return []textRun{{f, at, text}}, nil
	}
	spare := font.Face{Font: font.Font{Typeface: "DejaVu", Variant: "Sans", Size: f.Font.Size}}
	if spare.Face, err = opentype.Parse(dejavusans.TTF); err != nil {
		return nil, err
	}
	for _, r := range text {
		face := f
		if !hasGlyph(f, r) {
			face = spare
		}
		if !hasGlyph(face, r) {
			return nil, fmt.Errorf("the figure's font has no %q, which is in %q; "+
				"reword that, or save as SVG, where the viewer supplies the font", r, text)
		}
		if n := len(runs); n == 0 || runs[n-1].face.Face != face.Face {
			runs = append(runs, textRun{face: face, at: at})
		}
		runs[len(runs)-1].text += string(r)
		at = at.Add(direction(angle).Scale(face.Width(string(r))))
	}
	return runs, nil
}

package figure

import "cmp"

// A Medium is a place of limited width where a chart must stay legible.
type Medium int

const (
	// Paper is 174 mm wide: an A4 page less margins of 18 mm.
	Paper Medium = iota
	// Phone is 86 mm, or 325 CSS pixels, wide: a screen of 360 pixels less its margins.
	Phone
)

const (
	paperWidthMM = 174
	phoneWidthMM = 86
	// legibleFontPt keeps the smallest text, which is 0.9 of the font, at 9.6 CSS pixels.
	legibleFontPt = 8
	phoneFontPt   = 9
	// leastPanelMM is the narrowest panel whose axes still take labels in legibleFontPt.
	leastPanelMM = 43
)

// Fit returns a copy of a chart that is laid out anew for a medium, where scaling it
// down would make its text too small. On a Phone, panels stand one below another.
func Fit(c *Chart, medium Medium) *Chart {
	if c == nil {
		return nil
	}
	out := *c
	page := &out.page
	if medium == Phone {
		*page = Figure{WidthMM: phoneWidthMM, FontPt: phoneFontPt, Columns: 1, DPI: page.DPI}
		return &out
	}
	columns, widthMM := c.columns(), c.widthMM()
	if widthMM > paperWidthMM {
		page.HeightMM = 0
		widthMM = paperWidthMM
		columns = min(columns, paperWidthMM/leastPanelMM)
	}
	page.WidthMM, page.Columns = widthMM, columns
	page.FontPt = max(cmp.Or(page.FontPt, defaultFontPt(widthMM/float64(columns))), legibleFontPt)
	return &out
}

package figure

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestPanelsShareOneLegend(t *testing.T) {
	x := []float64{0, 1}
	rising := Line{X: x, Y: []float64{0, 1}, Style: Style{Label: "rising"}}
	falling := Line{X: x, Y: []float64{1, 0}, Style: Style{Label: "falling"}}
	level := Line{X: x, Y: []float64{0.3, 0.3}, Style: Style{Label: "level"}}
	chart := must(Panels(&Chart{Layers: []Layer{rising, falling}}, &Chart{Layers: []Layer{level, falling, rising}}))
	texts := strings.Join(svgTexts(t, must(SVG(chart))), " ")
	colors := map[string]string{} // by label
	for _, p := range must(newSheet(chart)).panels {
		for _, s := range p.layers {
			color := fmt.Sprint(s.look.color)
			if known, ok := colors[s.label]; ok && known != color || strings.Count(texts, s.label) != 1 {
				t.Errorf("%q has two colours, or is not listed once in %q", s.label, texts)
			}
			colors[s.label] = color
		}
	}
	if colors["level"] == colors["rising"] || colors["level"] == colors["falling"] {
		t.Errorf("two series share a colour: %v", colors)
	}
}

func TestNoSeriesHidesAnother(t *testing.T) {
	x, y := sample(9, identity), sample(9, func(t float64) float64 { return t * t })
	for kind, layer := range map[string]func() Layer{
		"line":   func() Layer { return Line{X: x, Y: y} },
		"points": func() Layer { return Points{X: x, Y: y} },
	} {
		content := must(PNG(&Chart{Layers: []Layer{layer(), layer(), layer()}, page: Figure{WidthMM: 60}}))
		picture := must(png.Decode(bytes.NewReader(content)))
		for series, color := range seriesColors[:3] {
			if inked(picture, color).Dx() < picture.Bounds().Dx()/2 {
				t.Errorf("%s %d is hidden", kind, series)
			}
		}
	}
}

func TestEveryBarKeepsItsLabel(t *testing.T) {
	for _, n := range []int{3, 12, 60} {
		for _, chart := range []*Chart{manyBars(n), Fit(manyBars(n), Phone)} {
			texts := strings.Join(svgTexts(t, must(SVG(chart))), "")
			if got := strings.Count(texts, "wavelet-LLH_glcm_Contrast"); got != n {
				t.Errorf("%d of %d bars have their labels at %g mm", got, n, chart.widthMM())
			}
		}
	}
	if _, err := SVG(must(manyBars(60).With(Figure{HeightMM: 60}))); err == nil {
		t.Error("60 labels cannot fit in 60 mm, but there was no error")
	}
}

func TestFitKeepsTextLegible(t *testing.T) {
	wide := must(must(Panels(slices.Repeat([]*Chart{errorCurves()}, 6)...)).With(Figure{WidthMM: 300, FontPt: 5}))
	const ninePixels = 9 * 72.0 / 96
	for medium, want := range map[Medium]struct{ widthMM, columns int }{Paper: {174, 3}, Phone: {86, 1}} {
		s := must(newSheet(Fit(wide, medium)))
		width := int(s.size.X/vg.Millimeter + 0.5)
		if size := tickFace(s.font).size(); width != want.widthMM || len(s.columns) != want.columns ||
			size < ninePixels {
			t.Errorf("medium %d has %d mm, %d columns and ticks of %v points", medium, width, len(s.columns), size)
		}
	}
}

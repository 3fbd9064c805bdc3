package figure

import (
	"image/color"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Style is how a layer looks. Its zero value takes the next colour and stays out
// of the legend.
type Style struct {
	Label string // the legend's entry
	// Series ties layers together: those of one chart with the same number above
	// zero share a colour and a marker, and so can share a legend entry.
	Series int
	// Color overrides the series' colour: "blue", "red", "green", "purple",
	// "orange", "sky", "yellow", "black", "grey", "white" or "#rrggbb".
	Color  string
	Dashed bool
	Faint  bool    // thin and pale, as for the single runs behind a mean
	Width  float64 // of a line or a marker, as a multiple of the usual one
}

func (s Style) style() Style { return s }

// A look is a Style with its colour, marker and dashes decided.
type look struct {
	color  color.NRGBA
	weight vg.Length // 1 is usual
	dashes []vg.Length
	marker int
	// Bars stand side by side: this layer is number slot of slots.
	slot, slots int
}

const (
	inkColor   = 0x222222
	gridColor  = 0xececec
	greyColor  = 0x8a8a8a
	paperColor = 0xffffff
)

// seriesColors are Okabe and Ito's, which stay apart in every common form of
// colour blindness. Their yellow is too pale for white paper.
var seriesColors = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A)*opacity + 0.5)
	return c
}

func namedColor(name string) (color.NRGBA, error) {
	if digits, ok := strings.CutPrefix(name, "#"); ok && len(digits) == 6 {
		if hex, err := strconv.ParseUint(digits, 16, 32); err == nil {
			return rgb(uint32(hex)), nil
		}
	}
	known := map[string]uint32{
		"blue": seriesColors[0], "red": seriesColors[1], "green": seriesColors[2], "purple": seriesColors[3],
		"orange": seriesColors[4], "sky": seriesColors[5], "black": seriesColors[6],
		"yellow": 0xf0e442, "grey": greyColor, "gray": greyColor, "white": paperColor,
	}
	name, err := suggest.Choose("Color", name, slices.Sorted(maps.Keys(known))...)
	return rgb(known[name]), err
}

// look decides the style for the series with the given rank. Once the colours
// run out, dashes tell series apart.
func (s Style) look(rank int) (l look, err error) {
	l = look{color: rgb(seriesColors[rank%len(seriesColors)]), weight: 1, marker: rank}
	if s.Color != "" {
		l.color, err = namedColor(s.Color)
	}
	l.dashes = [][]vg.Length{nil, {1.2, 1.6}, {6, 1.6, 1.2, 1.6}}[rank/len(seriesColors)%3]
	if s.Dashed {
		l.dashes = []vg.Length{4, 2.5}
	}
	if s.Faint {
		l.color, l.weight = faded(l.color, 0.35), 0.6
	}
	if s.Width > 0 {
		l.weight = vg.Length(min(s.Width, 50))
	}
	return l, err
}

// viridis maps 0 to 1 onto van der Walt and Smith's scale, whose lightness
// rises evenly.
func viridis(t float64) color.NRGBA {
	stops := [...]uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	t = min(max(t, 0), 1) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	a, b := rgb(stops[i]), rgb(stops[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(t-float64(i)) + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 255}
}

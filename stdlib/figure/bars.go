package figure

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
)

// Bars draws a bar from zero for each value, at the positions 0, 1, 2 and so on,
// which the axis' Categories name. Several layers of bars stand side by side.
type Bars struct {
	Values     []float64
	Horizontal bool // the categories are on the Y axis, the first at the bottom
	Style
}

func (b Bars) measure(x, y *extent) error {
	if b.Horizontal {
		x, y = y, x
	}
	x.add(-0.45, float64(len(b.Values))-0.55)
	y.add(b.Values...)
	y.addTight(0)
	return nil
}

func (b Bars) draw(a area, l look) {
	width := 0.76 / float64(l.slots)
	var bars [][]vg.Point
	for i, v := range b.Values {
		if !math.IsNaN(v) {
			left := float64(i) - 0.38 + width*float64(l.slot)
			box := vg.Rectangle{Min: a.oriented(left, 0, b.Horizontal), Max: a.oriented(left+width, v, b.Horizontal)}
			bars = append(bars, a.ClipPolygonXY(corners(box)))
		}
	}
	a.fill(l.color, bars...)
}

func (Bars) swatch(p pen, box vg.Rectangle, l look) { p.fill(l.color, corners(box)) }

func (b Bars) describe() string { return count(len(b.Values), "bar") + listed(b.Values) }

// mostListed is how many values the text form spells out.
const mostListed = 20

// listed spells out a few values for the text form.
func listed(values []float64) string {
	if len(values) == 0 || len(values) > mostListed {
		return ""
	}
	return fmt.Sprintf(" %.6g", values)
}

// A Histogram has Counts[i] between Edges[i] and Edges[i+1]. It is translucent,
// so that several can overlap.
type Histogram struct {
	Edges, Counts []float64
	Style
}

const histogramOpacity = 0.4

func (h Histogram) measure(x, y *extent) error {
	if len(h.Edges) != len(h.Counts)+1 {
		return fmt.Errorf("a histogram has %d edges for %d counts; it needs one edge more than counts",
			len(h.Edges), len(h.Counts))
	}
	for _, n := range h.Counts {
		if math.IsNaN(n) {
			return errors.New("a histogram's count is NaN")
		}
	}
	x.add(h.Edges...)
	y.add(h.Counts...)
	y.addTight(0)
	return increasing("a histogram's edges", h.Edges)
}

func (h Histogram) draw(a area, l look) {
	x := append([]float64{h.Edges[0]}, h.Edges...)
	y := append(append([]float64{0}, h.Counts...), 0)
	outline := a.trace(x, y, true)[0]
	a.fill(faded(l.color, histogramOpacity), a.ClipPolygonXY(outline))
	a.stroke(l.color, 0.8*l.weight, l.dashes, a.ClipLinesXY(outline)...)
}

func (Histogram) swatch(p pen, box vg.Rectangle, l look) {
	p.fill(faded(l.color, histogramOpacity), corners(box))
	p.box(l.color, 0.8, box)
}

func (h Histogram) describe() string {
	return "histogram of " + count(len(h.Counts), "bin") + listed(h.Counts)
}

func increasing(what string, values []float64) error {
	for i, v := range values {
		if v-v != 0 || i > 0 && v <= values[i-1] {
			return fmt.Errorf("%s must be finite and increasing, but number %d is %g", what, i+1, v)
		}
	}
	return nil
}

const maxBins = 100_000

// Bin counts each set of values in the same bins of equal width. The last bin
// holds its upper edge. With bins at zero, the width is a round number that suits
// the size of the largest set. It refuses a value that is not finite.
func Bin(bins int, sets ...[]float64) ([]Histogram, error) {
	if bins < 0 || bins > maxBins {
		return nil, fmt.Errorf("%d bins cannot be drawn; choose from 1 to %d", bins, maxBins)
	}
	low, high := math.Inf(1), math.Inf(-1)
	most, whole := 0, true
	for _, values := range sets {
		most = max(most, len(values))
		for i, v := range values {
			if v-v != 0 {
				return nil, fmt.Errorf("the value at index %d is %g, which no bin holds; leave it out", i, v)
			}
			low, high = min(low, v), max(high, v)
			whole = whole && v == math.Trunc(v)
		}
	}
	if most == 0 {
		return nil, errors.New("there are no values")
	}
	edges := binEdges(low, high, bins, most, whole)
	if increasing("", edges) != nil {
		return nil, fmt.Errorf("the range from %g to %g cannot be cut into bins; rescale the values", low, high)
	}
	last, perUnit := len(edges)-2, float64(len(edges)-1)/(edges[len(edges)-1]-edges[0])
	histograms := make([]Histogram, len(sets))
	for s, values := range sets {
		counts := make([]float64, last+1)
		for _, v := range values {
			i := min(max(int((v-edges[0])*perUnit), 0), last)
			if v < edges[i] && i > 0 {
				i--
			} else if v >= edges[i+1] && i < last {
				i++
			}
			counts[i]++
		}
		histograms[s] = Histogram{Edges: edges, Counts: counts}
	}
	return histograms, nil
}

func binEdges(low, high float64, bins, n int, whole bool) []float64 {
	if high-low <= 1e-12*math.Abs(low) {
		half := max(0.5, 1e-6*math.Abs(low))
		low, high = low-half, high+half
		bins = max(bins, 1)
	}
	if bins == 0 && whole && high-low <= 40 {
		bins = int(high-low) + 1 // one around each whole number
		low, high = low-0.5, high+0.5
	}
	var edges []float64
	if bins > 0 {
		for i := range bins {
			edges = append(edges, low+float64(i)*((high-low)/float64(bins)))
		}
		return append(edges, high)
	}
	// The best number of bins grows as the cube root of n, as in Scott's rule.
	step := roundStep((high - low) / min(3*math.Cbrt(float64(n))+2, 120))
	for k := math.Floor(low / step.size()); len(edges) <= maxBins; k++ {
		if edges = append(edges, step.times(k)); !(step.times(k) < high) {
			break
		}
	}
	edges[0] = min(edges[0], low)
	return edges
}

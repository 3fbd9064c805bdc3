package detect

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// The four neighbourhoods over which gradients are gathered.
const (
	margin    = iota // the region's pixels that touch the outside
	grown            // the whole region
	roi              // its bounding box, widened by 3 mm
	periphery        // that box without the smoothed region
	neighbourhoods
)

// paperFeatures names what measure returns: 5 geometric features, 4 of intensity
// and 31 of gradient.
func paperFeatures() []string {
	names := []string{
		"area", "circularity", "irregularity", "compactness", "elongation",
		"mean_grey", "pixel_variation", "internal_contrast", "contrast", "rgi",
	}
	for n, place := range [neighbourhoods]string{"margin", "grown", "roi", "periphery"} {
		for _, what := range []string{
			"strength", "strength_sd", "rgwh_height", "rgwh_minimum", "rgwh_fwhm", "cgwh_height", "cgwh_minimum",
		} {
			names = append(names, place+"_"+what)
		}
		if n <= grown {
			names = append(names, place+"_cgwh_fwhm")
		}
	}
	return names
}

// A tally gathers a mean and a standard deviation.
type tally struct{ n, first, sum, squares float64 }

func (t *tally) add(x float64) {
	if t.n == 0 {
		t.first = x
	}
	x -= t.first
	t.n++
	t.sum += x
	t.squares += x * x
}

func (t tally) mean() float64 { return t.first + t.sum/max(t.n, 1) }

func (t tally) sd() float64 {
	n := max(t.n, 1)
	return math.Sqrt(max(t.squares/n-t.sum*t.sum/(n*n), 0))
}

// measure returns the paper's features of a shape in a picture.
func (p picture) measure(s shape) []float64 {
	const borderMM, smoothingMM = 3, 0.8
	s = s.framed(max(int(math.Round(borderMM/p.mm)), 1))
	grey, m := p.grey.Window(s.left, s.top, s.W, s.H), momentsOf(s.Mask)
	rounded := plane.New(s.W, s.H)
	for i, in := range s.V {
		if in {
			rounded.V[i] = 1
		}
	}
	rounded = rounded.Blur(smoothingMM / p.mm)
	around := plane.MaskOf(s.W, s.H, func(i int) bool { return !s.V[i] && rounded.V[i] < 0.25 })
	features := append(geometry(s.Mask, m, p.mm), intensity(grey, s.Mask, around)...)
	return append(features, p.gradients(s, m, around)...)
}

func geometry(region plane.Mask, m moments, mm float64) []float64 {
	radius, inCircle := math.Sqrt(m.area/math.Pi), 0.0
	for i, in := range region.V {
		if dx, dy := float64(i%region.W)-m.x, float64(i/region.W)-m.y; in && dx*dx+dy*dy <= radius*radius {
			inCircle++
		}
	}
	length := max(perimeter(region), 2*math.Pi*radius) // no outline is shorter than the circle's
	circularity := inCircle / m.area
	irregularity := 1 - 2*math.Pi*radius/length
	compactness := 4 * math.Pi * m.area / (length * length)
	elongation := math.Sqrt(m.major / m.minor)
	return []float64{m.area * mm * mm, circularity, irregularity, compactness, elongation}
}

func intensity(grey plane.Plane, region, around plane.Mask) []float64 {
	var inside, outside tally
	low, high := math.Inf(1), 0.0
	for i, v := range grey.V {
		if level := max(float64(v), 0); region.V[i] {
			inside.add(level)
			low, high = min(low, level), max(high, level)
		} else if around.V[i] {
			outside.add(level)
		}
	}
	internal, external := 1.0, 0.0
	if high > 0 {
		const darkest = 0.01 // keeps the ratio finite where a region reaches air
		internal = high / max(low, darkest*high)
		external = 2 * (inside.mean() - outside.mean()) / (inside.mean() + outside.mean())
	}
	return []float64{inside.mean(), inside.sd(), internal, external}
}

func (p picture) gradients(s shape, m moments, around plane.Mask) []float64 {
	gx, gy := p.grey.Window(s.left-1, s.top-1, s.W+2, s.H+2).Sobel()
	var strength [neighbourhoods]tally
	var radial, cartesian [neighbourhoods]angleHistogram
	inward := 0.0
	for y := range s.H {
		for x := range s.W {
			k, in := (y+1)*gx.W+x+1, s.V[y*s.W+x]
			dx, dy := float64(gx.V[k])/p.mm, float64(gy.V[k])/p.mm
			size, angle := math.Sqrt(dx*dx+dy*dy), math.Atan2(dy, dx)
			relative := angle - math.Atan2(m.y-float64(y), m.x-float64(x))
			onMargin := in && !(s.At(x-1, y) && s.At(x+1, y) && s.At(x, y-1) && s.At(x, y+1))
			for n, member := range [neighbourhoods]bool{onMargin, in, true, around.V[y*s.W+x]} {
				if member {
					strength[n].add(size)
					radial[n].add(relative, size)
					cartesian[n].add(angle, size)
				}
			}
			if onMargin {
				inward += size * math.Cos(relative)
			}
		}
	}
	features := []float64{inward / max(radial[margin].sum, math.SmallestNonzeroFloat64)}
	for n := range neighbourhoods {
		height, minimum, width := radial[n].describe()
		features = append(features, strength[n].mean(), strength[n].sd(), height, minimum, width)
		height, minimum, width = cartesian[n].describe()
		if features = append(features, height, minimum); n <= grown {
			features = append(features, width)
		}
	}
	return features
}

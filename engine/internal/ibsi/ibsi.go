// Package ibsi measures a region of a 2-D image as the Image Biomarker Standardisation
// Initiative defines its shape, intensity and co-occurrence features. Shape is in the
// plane: area stands for volume, and perimeter for surface.
package ibsi

import "github.com/cadxlab/cadxlab/engine/internal/plane"

// A Feature is one named value.
type Feature struct {
	Name  string
	Value float64
}

// Measure returns the features of a region, which must not be empty. Pixels are mm wide.
// The region's grey levels are cut into so many bins of equal width for the histogram
// and the co-occurrence matrix. A ratio that is 0/0, as for an even region, is 0.
func Measure(grey plane.Plane, region plane.Mask, mm float64, bins int) []Feature {
	var levels []float64
	for i, in := range region.V {
		if in {
			levels = append(levels, float64(grey.V[i]))
		}
	}
	binned := discretise(levels, bins)
	features := append(shape(region, mm), intensity(levels)...)
	features = append(features, histogram(binned, bins)...)
	return append(features, cooccurrence(region, binned, bins)...)
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

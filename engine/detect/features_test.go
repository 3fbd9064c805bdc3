package detect

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/internal/seed"
)

type field func(x, y float64) float64

// drawn samples a field of millimetres on a square of 80 mm around the origin.
func drawn(mm float64, level field) picture {
	half := int(40 / mm)
	p := picture{grid: grid{mm: mm, across: 1, down: 1}, grey: plane.New(2*half+1, 2*half+1)}
	for k := range p.grey.V {
		p.grey.V[k] = float32(level(float64(k%p.grey.W-half)*mm, float64(k/p.grey.W-half)*mm))
	}
	return p
}

func named(names []string, values []float64) map[string]float64 {
	byName := map[string]float64{}
	for j, name := range names {
		byName[name] = values[j]
	}
	return byName
}

// measured returns the features of the region where inside is positive.
func measured(level, inside field) map[string]float64 {
	return named(paperFeatures(), drawn(0.25, level).measure(shape{Mask: drawn(0.25, inside).grey.Above(0)}))
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.4f, want %.4f within %v", what, got, want, within)
	}
}

func disc(radius float64) field {
	return func(x, y float64) float64 { return radius - math.Hypot(x, y) }
}

func flatLevel(_, _ float64) float64 { return 3 }

func TestThereAreFortyFeatures(t *testing.T) {
	names := paperFeatures()
	distinct := len(slices.Compact(slices.Sorted(slices.Values(names))))
	if distinct != 40 || slices.Index(names, "mean_grey") != 5 || slices.Index(names, "rgi") != 9 {
		t.Errorf("want 5 geometric, 4 of intensity and 31 of gradient: %v", names)
	}
}

func TestGeometryOfKnownShapes(t *testing.T) {
	// A square of side 2 loses four circular segments to the circle of its area.
	r := 2 / math.Sqrt(math.Pi)
	segment := r*r*math.Acos(1/r) - math.Sqrt(r*r-1)
	// Ramanujan's perimeter of an ellipse, and its area within the circle of equal area.
	ellipse, shared := math.Pi*(3*30-math.Sqrt(70*50)), 4*math.Atan(math.Sqrt(0.5))/math.Pi
	for name, c := range map[string]struct {
		inside                                   field
		area, perimeter, circularity, elongation float64
	}{
		"disc": {disc(15), math.Pi * 225, 30 * math.Pi, 1, 1},
		"square": {
			func(x, y float64) float64 { return 15.1 - max(math.Abs(x), math.Abs(y)) },
			30.25 * 30.25, 121, 1 - segment, 1,
		},
		"ellipse": {
			func(x, y float64) float64 { return 1 - math.Hypot((0.8*x+0.6*y)/20, (0.8*y-0.6*x)/10) },
			200 * math.Pi, ellipse, shared, 2,
		},
	} {
		f := measured(flatLevel, c.inside)
		near(t, name+" area", f["area"], c.area, 0.005*c.area)
		near(t, name+" circularity", f["circularity"], c.circularity, 0.01)
		near(t, name+" irregularity", f["irregularity"], 1-2*math.Sqrt(math.Pi*c.area)/c.perimeter, 0.015)
		near(t, name+" compactness", f["compactness"], 4*math.Pi*c.area/(c.perimeter*c.perimeter), 0.025)
		near(t, name+" elongation", f["elongation"], c.elongation, 0.01)
	}
}

// On a cone, every gradient has one size and points to the centre.
func TestFeaturesOfACone(t *testing.T) {
	f := measured(func(x, y float64) float64 { return 100 - 2*math.Hypot(x, y) }, disc(15))
	near(t, "mean_grey", f["mean_grey"], 100-2*15*2.0/3, 0.1)
	near(t, "pixel_variation", f["pixel_variation"], 2*15/math.Sqrt(18), 0.05)
	near(t, "internal_contrast", f["internal_contrast"], 100.0/70, 0.01)
	near(t, "rgi", f["rgi"], 1, 1e-3)
	for _, place := range []string{"margin", "grown", "roi", "periphery"} {
		near(t, place+" strength", f[place+"_strength"], 2, 0.01)
		near(t, place+" strength_sd", f[place+"_strength_sd"], 0, 0.03)
		// All the weight is in the narrowest kernel, a Gaussian of 5 degrees.
		near(t, place+" rgwh_height", f[place+"_rgwh_height"], 360/(5*math.Sqrt(2*math.Pi)), 0.6)
		near(t, place+" rgwh_fwhm", f[place+"_rgwh_fwhm"], 5*2.355, 0.6)
		near(t, place+" rgwh_minimum", f[place+"_rgwh_minimum"], 0, 0.02)
	}
	for _, place := range []string{"margin", "grown"} {
		near(t, place+" cgwh_height", f[place+"_cgwh_height"], 1, 0.05)
		near(t, place+" cgwh_minimum", f[place+"_cgwh_minimum"], 1, 0.05)
		near(t, place+" cgwh_fwhm", f[place+"_cgwh_fwhm"], 360, 0)
	}
	// In a square, the share of each direction is proportional to 1/cos² of its angle to an axis.
	near(t, "roi cgwh_minimum", f["roi_cgwh_minimum"], math.Pi/4, 0.03)
}

// On a ramp, every gradient has one direction.
func TestFeaturesOfARamp(t *testing.T) {
	f := measured(func(_, y float64) float64 { return 200 - 3*y }, disc(15))
	near(t, "rgi", f["rgi"], 0, 1e-3)
	near(t, "contrast", f["contrast"], 0, 1e-3)
	for _, place := range []string{"margin", "grown", "roi", "periphery"} {
		near(t, place+" strength", f[place+"_strength"], 3, 1e-3)
		near(t, place+" cgwh_height", f[place+"_cgwh_height"], 360/(5*math.Sqrt(2*math.Pi)), 0.1)
		near(t, place+" cgwh_minimum", f[place+"_cgwh_minimum"], 0, 0.02)
	}
	for _, place := range []string{"margin", "grown"} {
		near(t, place+" cgwh_fwhm", f[place+"_cgwh_fwhm"], 5*2.355, 0.6)
		near(t, place+" rgwh_minimum", f[place+"_rgwh_minimum"], 1, 0.05)
		near(t, place+" rgwh_fwhm", f[place+"_rgwh_fwhm"], 360, 0)
	}
}

func TestFeaturesOfAStepAndOfNothing(t *testing.T) {
	f := measured(func(x, y float64) float64 { return 125 + math.Copysign(25, disc(10.01)(x, y)) }, disc(10.01))
	near(t, "contrast", f["contrast"], 2*50.0/250, 1e-6)
	near(t, "periphery_strength", f["periphery_strength"], 0, 0.01)
	for name, value := range measured(func(_, _ float64) float64 { return 0 }, disc(0.1)) {
		if math.IsNaN(value) || math.IsInf(value, 0) || strings.HasSuffix(name, "strength") && value != 0 {
			t.Errorf("%s of one black pixel is %v", name, value)
		}
	}
}

// Angles drawn from a Gaussian of 30 degrees must give back its height and width.
func TestCrossValidatedKernelRecoversADensity(t *testing.T) {
	var h angleHistogram
	random := seed.New(1, "angles")
	for range 20000 {
		h.add(3+random.NormFloat64()*math.Pi/6, random.Float64())
	}
	height, _, width := h.describe()
	near(t, "the height", height, 360/(30*math.Sqrt(2*math.Pi)), 0.2)
	near(t, "the width", width, 30*2.355, 3)
}

// bandMeasured returns our own features of a candidate in the middle of a breast without edges.
func bandMeasured(level field) map[string]float64 {
	p := drawn(bandPixelMM, level)
	far := p.grey.Half()
	for i := range far.V {
		far.V[i] = farMM
	}
	onBorder := func(i int) bool { return min(i%far.W, i/far.W) == 0 || max(i%far.W, i/far.W) == far.W-1 }
	edge := plane.MaskOf(far.W, far.H, onBorder).Distance()
	v := newSurvey(&scene{picture: p, coarse: p.coarser(2), skin: far, edge: edge, muscle: far}, p.grey)
	return named(bandFeatures(), v.describe(newPolar(v.smooth, peak{x: 100, y: 100, radius: 8 / bandPixelMM})))
}

func step(contrast float64, inside field) field {
	return func(x, y float64) float64 { return contrast / (1 + math.Exp(-4*inside(x, y))) }
}

func TestOurFeaturesOfKnownShapes(t *testing.T) {
	round := bandMeasured(step(0.2, disc(9)))
	near(t, "the radius", math.Exp(round["log_radius"]), 9, 0.5)
	near(t, "the contrast", math.Exp(round["log_contrast"]), 0.2, 0.01)
	near(t, "edge_agreement", round["edge_agreement"], 1, 0.03)
	near(t, "weakest_side", round["weakest_side"], compress(0.2), 0.05)
	near(t, "weakest_axis", round["weakest_axis"], compress(0.2), 0.05)
	ridge := bandMeasured(step(0.2, func(x, _ float64) float64 { return 9 - math.Abs(x) }))
	near(t, "a ridge's weakest_axis", ridge["weakest_axis"], 0, 0.1)
	textured := func(lines field) float64 {
		level := func(x, y float64) float64 { return step(0.2, disc(9))(x, y) + 0.02*lines(x, y) }
		return bandMeasured(level)["spiculation"]
	}
	spokes := textured(func(x, y float64) float64 { return math.Pow(math.Cos(15*math.Atan2(y, x)), 8) })
	parallel := textured(func(x, _ float64) float64 { return math.Pow(math.Cos(x), 8) })
	if spokes < 1 || parallel > 0.3 {
		t.Errorf("spiculation is %v with spokes and %v with parallel lines", spokes, parallel)
	}
}

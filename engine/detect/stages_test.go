package detect

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// film draws 150 by 200 mm: half an ellipse of 90 by 80 mm on the left edge, with a
// muscle from 35 mm across to 70 mm down, a label, a scanner's bar, a strip of tape
// that touches the skin, and the masses.
func film(mm float64, mirrored bool, masses ...mammogram.Lesion) *mammogram.Image {
	w, h := int(150/mm), int(200/mm)
	random := seed.New(1, "grain")
	pixels := make([]float64, w*h)
	for k := range pixels {
		x, y := (float64(k%w)+0.5)*mm, (float64(k/w)+0.5)*mm
		if mirrored {
			x = float64(w)*mm - x
		}
		level := 100 * min(max(9*(1-math.Hypot(x/90, min(y-100, 0)/400+max(y-100, 0)/80)), 0), 1)
		if x/35+y/70 < 1 {
			level += 30
		}
		if x > 110 && x < 135 && y > 10 && y < 40 || x > 144 || x > 60 && y > 150 && y < 153 && level < 60 {
			level = map[bool]float64{true: 60, false: 170}[y > 150 && y < 153]
		}
		for _, m := range masses {
			level += step(20, disc(m.Radius))(x-m.X, y-m.Y)
		}
		pixels[k] = 10 + level + random.NormFloat64()
	}
	return must(mammogram.NewImage(w, mm, pixels))
}

func TestBreastWithoutLabelsAndWithItsMuscle(t *testing.T) {
	for _, mirrored := range []bool{false, true} {
		image := film(0.25, mirrored)
		b := must(SegmentBreast(t.Context(), image))
		at := func(x, y float64) (float64, float64) {
			if mirrored {
				x = 150 - x
			}
			return x / image.PixelMM, y / image.PixelMM
		}
		for place, want := range map[[2]float64][2]bool{
			{40, 100}: {true, false}, {85, 100}: {true, false}, {10, 10}: {true, true}, {25, 30}: {true, false},
			{95, 100}: {}, {120, 25}: {}, {147, 100}: {}, {100, 151.5}: {},
		} {
			if got := [2]bool{b.Contains(at(place[0], place[1])), b.InMuscle(at(place[0], place[1]))}; got != want {
				t.Errorf("mirrored %v, at %v mm: in the breast and muscle %v, want %v", mirrored, place, got, want)
			}
		}
		near(t, "the muscle's area", b.MuscleMM2, 35*70/2, 90)
		if (b.ChestWall == "right") != mirrored {
			t.Errorf("mirrored %v: the chest wall is %s", mirrored, b.ChestWall)
		}
		image.View = "CC"
		if must(SegmentBreast(t.Context(), image)).Muscle != nil {
			t.Error("a CC view has a muscle")
		}
	}
}

func TestANarrowBreastBeatsAWideLabel(t *testing.T) {
	pixels := make([]float64, 150*200)
	for k := range pixels {
		if x, y := k%150, k/150; x < 24 && y < 150 || x >= 100 && x < 132 && y >= 10 && y < 42 {
			pixels[k] = 100
		}
	}
	b := must(SegmentBreast(t.Context(), must(mammogram.NewImage(150, 1, pixels))))
	if !b.Contains(10, 80) || b.Contains(115, 25) {
		t.Errorf("the breast is %v", b.Outline)
	}
}

func TestEveryMethodFindsAPlainMassAtAnyPixelSize(t *testing.T) {
	mass := mammogram.Lesion{X: 35, Y: 110, Radius: 7} // clear of the rim, with which the paper's region would merge
	for _, mm := range []float64{0.17, 0.4, 0.8} {
		image := film(mm, false, mass)
		for _, f := range []*Filtered{
			must(Filter(t.Context(), image, Options{})),
			must(Filter(t.Context(), image, Options{Method: "paper"})),
			must(Subtract(t.Context(), image, film(0.3, true), Options{})),
		} {
			truth := mammogram.Lesion{X: mass.X/mm - 0.5, Y: mass.Y/mm - 0.5, Radius: mass.Radius / mm}
			k := slices.IndexFunc(f.Marks, func(m mammogram.Mark) bool { return truth.Contains(m.X, m.Y) })
			if k < 0 || k > 0 && f.Method != methodBilateral {
				t.Fatalf("%s at %v mm: the mass is mark %d", f.Method, mm, k)
			}
			if f.Method != methodBilateral { // which marks an asymmetry, not a centre
				near(t, f.Method+"'s distance in mm", mm*math.Hypot(f.Marks[k].X-truth.X, f.Marks[k].Y-truth.Y), 0, 1)
				near(t, f.Method+"'s overlap", truth.Overlap(f.Marks[k]), 1, 0.25)
			}
			if f.At(truth.X, truth.Y) < f.Threshold {
				t.Errorf("%s at %v mm: the value on the mass is %v", f.Method, mm, f.At(truth.X, truth.Y))
			}
		}
	}
}

func TestSegmentationOfADisc(t *testing.T) {
	image := film(0.2, false, mammogram.Lesion{X: 50, Y: 120, Radius: 8})
	truth := mammogram.Lesion{X: 249.5, Y: 599.5, Radius: 40}
	// On even tissue, growing runs to the foot of the edge: three times its blur of 0.9 mm further out.
	for method, radius := range map[string]float64{"rgi": 8, "probabilistic": 8, "growing": 10.7} {
		s := must(SegmentLesion(t.Context(), image, truth.X, truth.Y, Segmentation{Method: method}))
		near(t, method+"'s overlap", s.Overlap(mammogram.Lesion{X: truth.X, Y: truth.Y, Radius: radius / 0.2}), 1, 0.3)
		near(t, method+"'s area", must(s.Feature("area")), float64(mammogram.Fill(s.Outline).Area())*0.04, 2)
	}
	if _, err := SegmentLesion(t.Context(), image, -3, 5, Segmentation{}); err == nil {
		t.Error("a seed outside the image was accepted")
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	image := film(0.4, false, mammogram.Lesion{X: 50, Y: 120, Radius: 7})
	want := must(FindCandidates(t.Context(), must(mammogram.FilmsOf(image)), Options{})).results[0].candidates[0]
	for k, v := range image.Pixels {
		image.Pixels[k] = 16*v - 1024
	}
	got := must(FindCandidates(t.Context(), must(mammogram.FilmsOf(image)), Options{})).results[0].candidates[0]
	for j, name := range (search{Method: methodBand}).featureNames(true) {
		near(t, name, got.features[j], want.features[j], 1e-3*max(1, math.Abs(want.features[j])))
	}
}

// Whatever an image holds, each method gives finite features or says that it has no breast.
func TestOddImages(t *testing.T) {
	for trial := range 60 {
		random := seed.New(trial, "odd")
		w, h := 1+random.IntN(90), 1+random.IntN(90)
		pixels := make([]float64, w*h)
		cx, cy := random.IntN(w), random.IntN(h)
		size := 5 + random.IntN(60)
		for k := range pixels {
			pixels[k] = float64(trial%3) * random.Float64()
			dx, dy := k%w-cx, k/w-cy
			if trial%2 == 0 && dx*dx+dy*dy < size*size || trial%2 == 1 && max(dx, -dx) < size {
				pixels[k] += float64(trial % 5)
			}
		}
		image := must(mammogram.NewImage(w, 0.3+random.Float64(), pixels))
		for _, method := range []string{"rgi", "probabilistic", "growing"} {
			options := Segmentation{Method: method}
			features := must(SegmentLesion(t.Context(), image, float64(cx), float64(cy), options)).features
			if sum := average(features); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("trial %d, %s: %v", trial, method, features)
			}
		}
		_, subtracted := Subtract(t.Context(), image, image, Options{})
		_, band := Detect(t.Context(), must(mammogram.FilmsOf(image)), Options{})
		_, paper := Detect(t.Context(), must(mammogram.FilmsOf(image)), Options{Method: "paper"})
		for _, err := range []error{subtracted, band, paper} {
			if err != nil && !errors.Is(err, errNoBreast) && !errors.Is(err, errImplausible) {
				t.Errorf("trial %d: %v", trial, err)
			}
		}
	}
}

package detect

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// processed draws a breast as a digital unit shows it, on pixels of 0.4 mm: black air, a bright
// skin line, dark fat, a bright gland, and a mass at column 75, row 275.
func processed() (image *mammogram.Image, tissueMM2 float64) {
	const w, h, mm = 250, 400, 0.4
	pixels := make([]float64, w*h)
	for k := range pixels {
		x, y := float64(k%w)*mm, float64(k/w)*mm
		depth := 1 - math.Hypot(x/85, (y-80)/70)
		if depth < 0 {
			continue
		}
		tissueMM2 += mm * mm
		texture := math.Sin(x/1.9+math.Sin(y/5))*math.Sin(y/2.3) + math.Sin((x+2*y)/4.1)
		skin := 1200 * math.Exp(-depth*50)
		gland := 2500 * likeness((x-50)/14*math.Sqrt2, (y-60)/25*math.Sqrt2)
		pixels[k] = 350*(1+0.15*texture) + skin + gland
		pixels[k] += step(700, disc(7))(x-30, y-110)
	}
	return must(mammogram.NewImage(w, mm, pixels)), tissueMM2
}

func changed(image *mammogram.Image, f func(v float64) float64) *mammogram.Image {
	image = image.Clone()
	for k, v := range image.Pixels {
		image.Pixels[k] = f(v)
	}
	return image
}

func TestTheDisplayChangesNeitherOutlineNorMark(t *testing.T) {
	original, tissueMM2 := processed()
	for name, f := range map[string]func(float64) float64{
		"as it is": func(v float64) float64 { return v },
		"windowed": func(v float64) float64 { return min(max(v-240, 0), 2500) },
		"gamma 2":  func(v float64) float64 { return v * v },
		"gamma ½":  math.Sqrt,
		"8 bits":   func(v float64) float64 { return math.Round(v / 16) },
		"inverted": func(v float64) float64 { return 4095 - v },
	} {
		image := changed(original, f)
		b := must(SegmentBreast(t.Context(), image))
		near(t, name+": the share of the tissue in the outline", b.AreaMM2/tissueMM2, 1, 0.04)
		marks := must(Detect(t.Context(), must(mammogram.FilmsOf(image)), Options{}))
		onMass := func(m mammogram.Mark) bool { return math.Hypot(m.X-75, m.Y-275) < 5 }
		if !slices.ContainsFunc(marks.ByImage[0][:2], onMass) {
			t.Errorf("%s: neither of the first two marks is on the mass", name)
		}
		noted := strings.Contains(strings.Join(marks.Notes, ""), "inverted")
		if noted != (name == "inverted") || noted != b.Inverted {
			t.Errorf("%s: the notes are %q", name, marks.Notes)
		}
	}
}

// A window that starts within the fat makes parts of it as black as the air.
func TestBlackFatDoesNotSplitTheBreast(t *testing.T) {
	image, tissueMM2 := processed()
	for k := range image.Pixels {
		x, y := float64(k%image.Width)*image.PixelMM, float64(k/image.Width)*image.PixelMM
		across := math.Abs(y-95) < 2.5
		atTheChestWall := math.Hypot(x, y-55) < 18
		if across || atTheChestWall {
			image.Pixels[k] = 0
		}
	}
	b := must(SegmentBreast(t.Context(), image))
	near(t, "the share of the tissue in the outline", b.AreaMM2/tissueMM2, 1, 0.04)
}

func TestNoisyAirStaysOutOfTheBreast(t *testing.T) {
	image, tissueMM2 := processed()
	random := seed.New(1, "air")
	for k := range image.Pixels { // so much texture that faint levels are raised a long way
		x, y := float64(k%image.Width), float64(k/image.Width)
		image.Pixels[k] *= 1 + 0.6*math.Sin(x/4)*math.Sin(y/4)
	}
	noisy := changed(image, func(v float64) float64 { return v + 100 + 15*random.NormFloat64() })
	b := must(SegmentBreast(t.Context(), noisy))
	near(t, "the share of the tissue in the outline", b.AreaMM2/tissueMM2, 1, 0.04)
}

func TestAnInvertedImageWithLittleAirIsRecognised(t *testing.T) {
	whole, _ := processed()
	const width, top, bottom = 212, 50, 350 // a seventh of this crop is air
	var pixels []float64
	for y := top; y < bottom; y++ {
		pixels = append(pixels, whole.Pixels[y*whole.Width:][:width]...)
	}
	for k := range pixels { // a muscle, which is the smoothest tissue and is bright
		if x := k % width; x < 45 {
			pixels[k] = 2000 - float64(x)
		}
	}
	crop := must(mammogram.NewImage(width, whole.PixelMM, pixels))
	inverted := changed(crop, func(v float64) float64 { return 4095 - v })
	if must(SegmentBreast(t.Context(), crop)).Inverted || !must(SegmentBreast(t.Context(), inverted)).Inverted {
		t.Error("the crop or its inverse was misjudged")
	}
}

func TestTurnedAndStretchedImagesGiveTheSameMark(t *testing.T) {
	upright := film(0.4, false, mammogram.Lesion{X: 35, Y: 110, Radius: 7})
	want := must(Detect(t.Context(), must(mammogram.FilmsOf(upright)), Options{})).ByImage[0][0]
	// Its columns run up the upright image, and each row is there twice.
	turned := &mammogram.Image{Film: upright.Film}
	turned.Width, turned.Height = upright.Height, 2*upright.Width
	turned.PixelHeightMM = 0.2
	turned.Orientation.Transposed, turned.Orientation.UpsideDown = true, true
	for k := range turned.Width * turned.Height {
		row, column := upright.Height-1-k%turned.Width, k/turned.Width/2
		turned.Pixels = append(turned.Pixels, upright.Pixels[row*upright.Width+column])
	}
	got := must(Detect(t.Context(), must(mammogram.FilmsOf(turned)), Options{})).ByImage[0][0]
	near(t, "the column", got.X, float64(upright.Height-1)-want.Y, 1e-6)
	near(t, "the row", got.Y, 2*want.X+0.5, 1e-6)
	near(t, "the score", got.Score, want.Score, 1e-6)
	near(t, "the filter", must(Filter(t.Context(), turned, Options{})).At(got.X, got.Y),
		must(Filter(t.Context(), upright, Options{})).At(want.X, want.Y), 1e-6)
	if b := must(SegmentBreast(t.Context(), turned)); b.ChestWall != "top" || b.Muscle == nil {
		t.Errorf("the chest wall is %s, and the muscle %v", b.ChestWall, b.Muscle)
	}
}

func TestAnImplausibleOutlineIsRefused(t *testing.T) {
	image, _ := processed()
	image.PixelMM = 1.6
	if _, err := SegmentBreast(t.Context(), image); !errors.Is(err, errImplausible) {
		t.Errorf("a breast of 34 cm gives %v", err)
	}
}

func TestContext(t *testing.T) {
	at := site{nippleMM: 50, forward: 0.5, downward: 0.5}
	one := shortlist{logOdds: []float64{0}, sites: []site{at}}
	elsewhere := shortlist{logOdds: []float64{0}, sites: []site{{nippleMM: 120}}}
	two := shortlist{logOdds: []float64{0, 2}, sites: []site{at, at}}
	images := []shortlist{one, one, elsewhere, two}
	rising := []float64{
		inContext(images, 3, -1, -1, true)[0], // with a likelier rival
		inContext(images, 0, -1, 1, true)[0],  // with its mirror image
		inContext(images, 0, -1, -1, true)[0], // alone
		inContext(images, 0, 1, -1, true)[0],  // in both views
	}
	unmatched := inContext(images, 0, 2, -1, true)[0]
	if !slices.IsSorted(rising) || len(slices.Compact(rising)) < 4 || unmatched >= rising[2] {
		t.Errorf("the scores are %v", rising)
	}
}

func TestMeasureDiscsAndBoxes(t *testing.T) {
	image := film(0.2, false, mammogram.Lesion{X: 50, Y: 120, Radius: 8}, mammogram.Lesion{X: 30, Y: 90, Radius: 5})
	outlined := mammogram.LesionOf(mammogram.Disc(249.5, 599.5, 40))
	boxed := mammogram.LesionIn(mammogram.Box{Left: 119.5, Top: 419.5, Right: 179.5, Bottom: 479.5})
	outlined.Severity, boxed.Severity = "MALIGNANT", "BENIGN_WITHOUT_CALLBACK"
	image.Lesions = []mammogram.Lesion{outlined, boxed, {X: 100, Y: 600, Radius: 20}}
	for _, options := range []Measurement{{}, {PixelMM: 0.4}} {
		d := must(Measure(t.Context(), must(mammogram.FilmsOf(image)), options))
		classes := []string{"benign", "malignant"}
		if !slices.Equal(d.Truth(), []int{1, 0}) || !slices.Equal(d.Classes(), classes) || len(d.Notes()) != 1 {
			t.Fatalf("the classes are %v of %v, with the notes %q", d.Truth(), d.Classes(), d.Notes())
		}
		given, traced := must(d.Column("shape_pixel_area")), must(d.Column("area"))
		near(t, "the disc's area", given[0], math.Pi*64, 3)
		near(t, "the box's area", given[1], 12*12, 1e-6)
		near(t, "the paper's area of the disc", traced[0], math.Pi*64, 5)
		near(t, "the area traced in the box", traced[1], math.Pi*25, 12)
		near(t, "the disc's median", must(d.Column("intensity_median"))[0], 130, 1)
	}
	image.Lesions = image.Lesions[2:]
	if d := must(Measure(t.Context(), must(mammogram.FilmsOf(image)), Measurement{})); !data.IsUnlabelled(d.Classes()) {
		t.Errorf("without severities the classes are %v", d.Classes())
	}
}

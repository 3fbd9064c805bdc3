package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func displayWorkloads() []Workload {
	return []Workload{{
		Name: "detect/display-mias", About: "the mini-MIAS images in $MIAS, as other displays show them", Long: true,
		Go: func(b *B) {
			films, _ := loadMIAS(b)
			displayStudy(b, films, 0)
		},
	}, {
		Name: "detect/display-cbis", About: "a third of the images in $CBIS, as other displays show them", Long: true,
		Go: func(b *B) {
			third, _, err := loadCBIS(b).Split(1.0/3, 1)
			check(err)
			displayStudy(b, third, 0)
		},
	}, {
		Name: "detect/display-digital", About: "masses drawn into the digital mammograms in $DIGITAL", Long: true,
		Go: func(b *B) {
			folder := dataFolder("DIGITAL", "digital mammograms whose pixels are 0.2 mm")
			displayStudy(b, must(mammogram.Load(b.Ctx, folder, mammogram.Options{PixelMM: 0.2})), 30)
		},
	}}
}

// A window shows the levels between two quantiles of the breast in 8 bits. The zero value changes nothing.
type window struct{ low, high, gamma float64 }

// displayStudy prints the bundled detector's sensitivity under each window. If copies is not 0, it uses that
// many copies of each image, each with one simulated mass.
func displayStudy(b *B, films *mammogram.Films, copies int) {
	var described []mammogram.Film
	var images []redisplayed
	for i, film := range films.List() {
		breast := must(detect.SegmentBreast(b.Ctx, must(films.At(b.Ctx, i))))
		places := placesIn(breast)
		image := redisplayed{films: films, index: i, levels: percentiles(breast.Image, places)}
		if copies == 0 {
			described, images = append(described, film), append(images, image)
		}
		for k := range copies {
			image.mass, image.contrast = placeMass(breast, places, k)
			film.Name, film.Lesions = fmt.Sprint(i, "-", k), []mammogram.Lesion{image.mass}
			film.Patient = film.Name // so that no copy is taken for the other view
			described, images = append(described, film), append(images, image)
		}
	}
	sensitivityHeader(b, mammogram.Describe(described))
	for _, display := range []struct {
		name string
		window
	}{
		{"as stored", window{}},
		{"2nd percentile to the highest", window{0.02, 1, 1}},
		{"2nd to 98th percentile", window{0.02, 0.98, 1}},
		{"lowest to highest, gamma 2", window{0, 1, 2}},
	} {
		var sources []mammogram.Source
		for _, image := range images {
			image.window = display.window
			sources = append(sources, image)
		}
		shown := mammogram.Generate(described, sources)
		sensitivityRow(b, display.name, must(detect.Detect(b.Ctx, shown, detect.Options{})))
	}
}

// placesIn lists every third pixel of every third row of a breast, if it is brighter than the air.
func placesIn(breast *detect.Breast) (places []int) {
	image := breast.Image
	for y := 0; y < image.Height; y += 3 {
		for x := 0; x < image.Width; x += 3 {
			if k := y*image.Width + x; image.Pixels[k] > breast.Air && breast.Contains(float64(x), float64(y)) {
				places = append(places, k)
			}
		}
	}
	return places
}

func percentiles(image *mammogram.Image, places []int) (levels [101]float64) {
	var sample []float64
	for _, k := range places {
		sample = append(sample, image.Pixels[k])
	}
	slices.Sort(sample)
	for p := range levels {
		levels[p] = sample[p*(len(sample)-1)/100]
	}
	return levels
}

// placeMass chooses a mass 8 to 20 mm across that lies wholly in the breast, and its contrast.
func placeMass(breast *detect.Breast, places []int, number int) (mass mammogram.Lesion, contrast float64) {
	image := breast.Image
	random := seed.New(number, "mass in "+image.Name)
	outside := func(p mammogram.Point) bool { return !breast.Contains(p.X, p.Y) || breast.InMuscle(p.X, p.Y) }
	for {
		k := places[random.IntN(len(places))]
		mass = mammogram.Lesion{X: float64(k % image.Width), Y: float64(k / image.Width)}
		mass.Radius = (4 + 6*random.Float64()) / image.PixelMM
		if !slices.ContainsFunc(mass.Outline(), outside) {
			return mass, 0.2 + 0.5*random.Float64()
		}
	}
}

// A redisplayed image is one of some films, with a mass added and a window applied.
type redisplayed struct {
	films    *mammogram.Films
	index    int
	levels   [101]float64 // the breast's percentiles
	mass     mammogram.Lesion
	contrast float64 // at the mass's centre, against the range from the 10th to the 90th percentile
	window   window
}

func (r redisplayed) Rows(ctx context.Context, visit func([]float32)) error {
	low, high := r.levels[int(100*r.window.low)], r.levels[int(100*r.window.high)]
	var shown []float32
	y := 0.0
	return r.films.Rows(ctx, r.index, func(row []float32) {
		shown = shown[:0]
		for x, stored := range row {
			level := float64(stored)
			dx, dy := float64(x)-r.mass.X, y-r.mass.Y
			if depth := 1 - (dx*dx+dy*dy)/(r.mass.Radius*r.mass.Radius); depth > 0 {
				level += r.contrast * (r.levels[90] - r.levels[10]) * depth
			}
			if r.window != (window{}) {
				share := min(max((level-low)/(high-low), 0), 1)
				level = math.Round(255 * math.Pow(share, r.window.gamma))
			}
			shown = append(shown, float32(level))
		}
		visit(shown)
		y++
	})

}

func init() { register(displayWorkloads) }

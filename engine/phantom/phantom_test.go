package phantom

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func imageOf(t *testing.T, count, seed, i int, options Options) *mammogram.Image {
	t.Helper()
	films, err := New(t.Context(), count, seed, options)
	if err != nil {
		t.Fatal(err)
	}
	image, err := films.At(t.Context(), i)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func TestAnImageDependsOnlyOnItsSeedAndNumber(t *testing.T) {
	first := imageOf(t, 2, 5, 1, Options{})
	if !slices.Equal(first.Pixels, imageOf(t, 9, 5, 1, Options{}).Pixels) {
		t.Error("the count changed an image")
	}
	if slices.Equal(first.Pixels, imageOf(t, 2, 6, 1, Options{}).Pixels) {
		t.Error("the seed changed nothing")
	}
}

// Doubling the contrast must brighten the mask, on both sides' mirror images, and
// leave the tissue far from it alone.
func TestMasksLieOnTheMasses(t *testing.T) {
	for _, i := range []int{0, 3, 4} {
		plain, strong := imageOf(t, 6, 2, i, Options{}), imageOf(t, 6, 2, i, Options{Contrast: 2})
		if len(plain.Lesions) == 0 {
			t.Fatalf("%s has no mass", plain.Name)
		}
		for k, level := range plain.Pixels {
			x, y := float64(k%plain.Width), float64(k/plain.Width)
			inside := slices.ContainsFunc(plain.Lesions, func(l mammogram.Lesion) bool { return l.Contains(x, y) })
			isNear := func(l mammogram.Lesion) bool { return math.Hypot(x-l.X, y-l.Y) < 4*l.Radius }
			near := slices.ContainsFunc(plain.Lesions, isNear)
			if rise := strong.Pixels[k] - level; inside && rise <= 0 || !near && rise != 0 {
				t.Fatalf("%s at %v, %v rose by %v; inside is %v", plain.Name, x, y, rise, inside)
			}
		}
	}
}

// A row through noise whose power falls as f⁻³ has power that falls as f⁻².
func TestTextureFollowsAPowerLaw(t *testing.T) {
	const side, mm = 512, 0.4
	p, transform := powerLaw(seed.New(1, "test"), side, side, mm, 20, 3), fourier.NewFFT(side)
	power, row := make([]float64, side/2+1), make([]float64, side)
	for y := range side {
		for x, v := range p.Row(y) {
			row[x] = float64(v) * math.Pow(math.Sin(math.Pi*float64(x)/side), 2)
		}
		for k, c := range transform.Coefficients(nil, row) {
			power[k] += math.Pow(cmplx.Abs(c), 2)
		}
	}
	var logF, logPower []float64
	for k := 6; k <= 64; k++ { // periods of 34 to 3 mm
		logF, logPower = append(logF, math.Log(float64(k))), append(logPower, math.Log(power[k]))
	}
	if _, slope := stat.LinearRegression(logF, logPower, nil, false); math.Abs(slope+2) > 0.4 {
		t.Errorf("the slope is %v, want -2", slope)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for count, options := range map[int]Options{
		0: {}, 1: {PixelMM: 200}, 2: {Contrast: -1}, 3: {PixelMM: math.NaN()}, 1 << 40: {},
	} {
		if _, err := New(t.Context(), count, 1, options); err == nil {
			t.Errorf("%d images with %+v were accepted", count, options)
		}
	}
}

func TestAnInterruptStopsThePlanning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, mostImages, 1, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

package detect

import (
	"math"
	"slices"
	"sync"
)

const (
	angleBins = 72
	harmonics = angleBins / 2
)

// An angleHistogram adds up gradients by direction, each weighted by its size.
type angleHistogram struct {
	bins         [angleBins]float64
	sum, squares float64 // of the weights
}

// add shares a weight between the two bins nearest to an angle in radians.
func (h *angleHistogram) add(angle, weight float64) {
	position := angle*(angleBins/(2*math.Pi)) + 2*angleBins
	bin := int(position)
	share := position - float64(bin)
	h.bins[bin%angleBins] += weight * (1 - share)
	h.bins[(bin+1)%angleBins] += weight * share
	h.sum, h.squares = h.sum+weight, h.squares+weight*weight
}

// A kernel is a wrapped Gaussian, by its Fourier coefficients.
type kernel [harmonics]float64

type angleTables struct {
	sin, cos [angleBins]float64
	kernels  []kernel // from 5 to 160 degrees wide
}

var tables = sync.OnceValue(func() *angleTables {
	t := new(angleTables)
	for b := range angleBins {
		t.sin[b], t.cos[b] = math.Sincos(2 * math.Pi * float64(b) / angleBins)
	}
	for step := range 21 {
		var g kernel
		for k := range g {
			g[k] = math.Exp(-math.Pow(float64(k)*5*math.Exp2(float64(step)/4)*math.Pi/180, 2) / 2)
		}
		t.kernels = append(t.kernels, g)
	}
	return t
})

// smoothed returns the density, scaled so that an even one is 1. Its kernel is
// the one with the least integrated squared error by leave-one-out
// cross-validation, which has a closed form in the Fourier coefficients.
func (h *angleHistogram) smoothed() (density [angleBins]float64) {
	t := tables()
	var re, im [harmonics]float64
	for k := 1; k < harmonics && h.sum > 0; k++ {
		for b, weight := range h.bins {
			re[k] += weight * t.cos[k*b%angleBins]
			im[k] += weight * t.sin[k*b%angleBins]
		}
		re[k], im[k] = re[k]/h.sum, im[k]/h.sum
	}
	own := min(h.squares/max(h.sum*h.sum, math.SmallestNonzeroFloat64), 0.999) // each gradient paired with itself
	best, least := &t.kernels[0], math.Inf(1)
	for i, g := range t.kernels {
		risk := 0.0
		for k := 1; k < harmonics; k++ {
			power := re[k]*re[k] + im[k]*im[k]
			risk += g[k]*g[k]*power - 2*g[k]*(power-own)/(1-own)
		}
		if risk < least {
			best, least = &t.kernels[i], risk
		}
	}
	for b := range density {
		sum := 1.0
		for k := 1; k < harmonics; k++ {
			sum += 2 * best[k] * (re[k]*t.cos[k*b%angleBins] + im[k]*t.sin[k*b%angleBins])
		}
		density[b] = max(sum, 0)
	}
	return density
}

// describe returns the smoothed histogram's height, its minimum, and the full
// width in degrees of its highest peak at half that height.
func (h *angleHistogram) describe() (height, minimum, width float64) {
	density := h.smoothed()
	height, minimum = slices.Max(density[:]), slices.Min(density[:])
	if minimum >= height/2 {
		return height, minimum, 360
	}
	for _, step := range []int{1, angleBins - 1} {
		b := slices.Index(density[:], height)
		for ; density[(b+step)%angleBins] >= height/2; b = (b + step) % angleBins {
			width++
		}
		width += (density[b] - height/2) / (density[b] - density[(b+step)%angleBins])
	}
	return height, minimum, width * 360 / angleBins
}

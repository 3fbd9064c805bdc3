package mrmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// An estimate is a variance and its degrees of freedom.
type estimate struct{ variance, freedom float64 }

// halfWidth is the distance from a value to either limit of its interval.
func (e estimate) halfWidth(level float64) float64 {
	return math.Sqrt(e.variance) * tQuantile(level, e.freedom)
}

// nearlyAsWideAs lowers the degrees of freedom, if that is needed to give a 95%
// interval at most 5% narrower than the other estimate's.
func (e estimate) nearlyAsWideAs(other estimate) estimate {
	const level = 0.95
	quantile := 0.95 * other.halfWidth(level) / math.Sqrt(e.variance)
	covered := func(inverse float64) float64 { return 2*dist.T(quantile, 1/inverse) - 1 }
	if covered(1/e.freedom) > level {
		e.freedom = 1 / dist.Solve(func(inverse float64) float64 { return -covered(inverse) }, -level, 1/e.freedom, 2)
	}
	return e
}

// covariances split the covariance of two treatments' means as Obuchowski and
// Rockette do. Readers may have unequal weights and different cases; in a crossed
// study this is the analysis of Hillis (Statistics in Medicine 26:596, 2007).
type covariances struct {
	means   []float64   // of each treatment
	weights [][]float64 // by treatment and reader; a treatment's add up to 1
	readers []float64   // each treatment's effective number

	// between is what the spread of the readers' values implies: MS(R)/r for one
	// treatment, and 2 MS(T×R)/r for a difference.
	between matrix
	errorSums
}

// errorSums are the parts of a covariance that come from sampling the cases.
type errorSums struct {
	total  matrix // all of it
	own    matrix // what each reader shares with that same reader
	spread matrix // what shows as spread between readers, and so is in between already
}

func newCovariances(g grid, cases int) *covariances {
	c := new(covariances)
	for _, treatment := range g {
		weights := make([]float64, len(treatment))
		total := 0.0
		first := math.NaN()
		sum := 0.0
		for r, x := range treatment {
			if x == nil {
				continue
			}
			if math.IsNaN(first) {
				first = x.value // working from it keeps equal values exactly equal
			}
			weights[r] = x.weight
			total += x.weight
			sum += x.weight * (x.value - first)
		}
		c.readers = append(c.readers, square(total)/floats.Dot(weights, weights))
		floats.Scale(1/total, weights)
		c.weights = append(c.weights, weights)
		c.means = append(c.means, first+sum/total)
	}
	c.between = matrixOf(len(g), func(t, u int) (sum float64) {
		for r, x := range g[t] {
			if y := g[u][r]; x != nil && y != nil {
				sum += c.weights[t][r] * (x.value - c.means[t]) * c.weights[u][r] * (y.value - c.means[u])
			}
		}
		return sum * c.bessel(t, u)
	})
	c.errorSums = c.sum(g, cases, func(r *reading) []float64 { return r.errors })
	return c
}

// bessel is r/(r − 1), which corrects a spread about an estimated mean.
func (c *covariances) bessel(t, u int) float64 {
	return math.Sqrt(c.readers[t] / (c.readers[t] - 1) * c.readers[u] / (c.readers[u] - 1))
}

func (c *covariances) sum(g grid, cases int, errorsOf func(*reading) []float64) errorSums {
	meanErrors := make([][]float64, len(g))
	for t, treatment := range g {
		meanErrors[t] = make([]float64, cases)
		for r, x := range treatment {
			if x == nil {
				continue
			}
			for k, e := range errorsOf(x) {
				meanErrors[t][x.cases[k]] += c.weights[t][r] * e
			}
		}
	}
	withMean := func(x *reading, t int) (sum float64) {
		for k, e := range errorsOf(x) {
			sum += e * meanErrors[t][x.cases[k]]
		}
		return sum
	}
	var s errorSums
	s.total = matrixOf(len(g), func(t, u int) float64 { return floats.Dot(meanErrors[t], meanErrors[u]) })
	s.own = matrixOf(len(g), func(t, u int) (sum float64) {
		for r, x := range g[t] {
			if y := g[u][r]; x != nil && y != nil {
				sum += c.weights[t][r] * c.weights[u][r] * dotByCase(x.cases, errorsOf(x), y.cases, errorsOf(y))
			}
		}
		return sum
	})
	s.spread = matrixOf(len(g), func(t, u int) float64 {
		sum := s.own[t][u]
		for r, x := range g[t] {
			if y := g[u][r]; x != nil && y != nil {
				sum += c.weights[t][r] * c.weights[u][r] * (s.total[t][u] - withMean(x, u) - withMean(y, t))
			}
		}
		return sum * c.bessel(t, u)
	})
	return s
}

// estimate returns the variance of a contrast. Given all the differences, it
// pools their error terms, which multiplies the degrees of freedom by t − 1.
func (c *covariances) estimate(fixed string, contrasts ...contrast) estimate {
	total := c.total.meanOf(contrasts)
	if fixed == FixedReaders {
		return estimate{max(total, c.own.meanOf(contrasts)), math.Inf(1)}
	}
	between := c.between.meanOf(contrasts)
	freedom := c.readerFreedom(contrasts[0])
	if len(contrasts) > 1 {
		freedom *= float64(len(c.means) - 1)
	}
	if fixed == FixedCases {
		return estimate{between, freedom}
	}
	variance := between + max(total-c.spread.meanOf(contrasts), 0)
	return estimate{variance, freedom * square(variance/between)}
}

// readerFreedom is one less than the number of readers, or Welch's figure where
// two treatments have no reader in common.
func (c *covariances) readerFreedom(x contrast) float64 {
	a := c.readers[x.first] - 1
	b := c.readers[x.second] - 1
	first := c.between[x.first][x.first]
	second := c.between[x.second][x.second]
	if floats.Dot(c.weights[x.first], c.weights[x.second]) > 0 || first+second == 0 {
		return min(a, b)
	}
	return square(first+second) / (square(first)/a + square(second)/b)
}

// setComponents fills in what a crossed study of the same readers and cases would
// show, over the first few treatments. A kind of pair that the design lacks gives NaN.
func (s *Study) setComponents(g grid, c *covariances, cases, treatments int) {
	// An error of 1/n on each of a reading's n cases makes the sums count shared cases.
	overlap := c.sum(g, cases, evenErrors())
	read := newCaseSet(cases)
	for _, x := range slices.Concat(g...) {
		if x != nil {
			read.addAll(x.cases)
		}
	}
	n := float64(read.size())
	perCase := func(sum, shared float64) float64 {
		if shared*n < 1e-9 {
			return math.NaN()
		}
		return sum / (shared * n)
	}
	var sameReader, otherReaders [2][]float64 // within a treatment, and across two
	var ofReaders [2][]float64
	for t := range treatments {
		for u := range t + 1 {
			across := min(t-u, 1)
			own := perCase(c.own[t][u], overlap.own[t][u])
			others := perCase(c.total[t][u]-c.own[t][u], overlap.total[t][u]-overlap.own[t][u])
			sameReader[across] = append(sameReader[across], own)
			otherReaders[across] = append(otherReaders[across], others)
			readers := (c.between[t][u] - c.spread[t][u]) / floats.Dot(c.weights[t], c.weights[u])
			ofReaders[across] = append(ofReaders[across], readers)
		}
	}
	s.Var = mean(sameReader[0])
	s.Cov2 = mean(otherReaders[0])
	s.VarR = mean(ofReaders[0])
	if treatments > 1 {
		s.Cov1 = mean(sameReader[1])
		s.Cov3 = mean(otherReaders[1])
		s.VarTR = s.VarR - mean(ofReaders[1])
		if !math.IsNaN(s.VarTR) {
			s.VarR -= s.VarTR
		}
	}
}

func evenErrors() func(*reading) []float64 {
	bySize := map[int][]float64{}
	return func(r *reading) []float64 {
		n := len(r.cases)
		if bySize[n] == nil {
			bySize[n] = slices.Repeat([]float64{1 / float64(n)}, n)
		}
		return bySize[n]
	}
}

// setMeanSquares makes the analysis of variance of a crossed study.
func (s *Study) setMeanSquares() {
	t, r := float64(len(s.Treatments)), float64(len(s.Readers))
	grand := 0.0
	byReader := make([]float64, len(s.Readers))
	for _, treatment := range s.Treatments {
		grand += treatment.Mean / t
		floats.AddScaled(byReader, 1/t, treatment.ByReader)
	}
	var treatments, readers, interaction float64
	for _, treatment := range s.Treatments {
		treatments += r * square(treatment.Mean-grand)
		for j, x := range treatment.ByReader {
			readers += square(byReader[j] - grand)
			interaction += square(x - treatment.Mean - byReader[j] + grand)
		}
	}
	s.MST = treatments / (t - 1)
	s.MSR = readers / (r - 1)
	s.MSTR = interaction / ((t - 1) * (r - 1))
}

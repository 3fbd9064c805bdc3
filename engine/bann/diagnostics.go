package bann

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

const (
	wantedRHat = 1.05 // the run grows until R-hat is this low
	usableRHat = 1.1  // a run that ends above it has not converged (Gelman and others, section 11.5)

	// negligibleError is a Monte Carlo error in a probability that no result would show.
	// A run that reaches it has converged, whatever its R-hat.
	negligibleError = 0.003
)

// diagnostics say how well chains have mixed. The formulas are those of Gelman and
// others, Bayesian Data Analysis, 3rd edition, sections 11.4 and 11.5, with each
// variance averaged over all the quantities that are monitored.
type diagnostics struct {
	rHat       float64 // split R-hat
	ess        float64 // effective sample size, at most the number of draws
	monteCarlo float64 // root mean square standard error of a quantity's mean
}

func (d diagnostics) sufficient() bool {
	return d.rHat <= wantedRHat || d.monteCarlo <= negligibleError
}

func (d diagnostics) converged() bool { return d.rHat <= usableRHat || d.monteCarlo <= negligibleError }

// A trace is the monitored quantities at each draw of a chain.
type trace [][]float64

// monitor returns each chain's trace of the class probabilities of up to simd.Cases rows.
func (n *Network) monitor(ctx context.Context, rows *data.Dataset, chains [][][]float32) ([]trace, error) {
	traces := make([]trace, len(chains))
	fill := n.filler(rows.Parts().Features)
	return traces, mlp.Predict(ctx, n.shape, fill, rows.Len(), func(v *mlp.View) error {
		for c, draws := range chains {
			for _, w := range draws {
				if err := ctx.Err(); err != nil {
					return err
				}
				v.Logits(v.Scratch, w)
				simd.Best().Softmax(v.Scratch, v.Cases)
				probabilities := make([]float64, 0, n.shape.Classes()*v.Rows)
				for k := range n.shape.Classes() {
					for _, p := range v.Scratch.Line(k)[:v.Rows] {
						probabilities = append(probabilities, float64(p))
					}
				}
				traces[c] = append(traces[c], probabilities)
			}
		}
		return nil
	})
}

// diagnose compares the halves of chains of equal length.
func diagnose(chains []trace) diagnostics {
	length := len(chains[0]) / 2
	var halves []trace
	for _, chain := range chains {
		halves = append(halves, chain[:length], chain[length:2*length])
	}
	within, between := withinAndBetween(halves)
	within = max(within, 1e-12) // every probability may be 0 or 1
	posteriorVariance := (1-1/float64(length))*within + between

	// The autocorrelation at a lag is 1 - variogram/(2 posteriorVariance), and the autocorrelation
	// time is twice their sum from lag 0, less 1. Geyer's initial positive sequence ends the sum
	// at the first pair of lags that adds nothing.
	autocorrelationTime := -1.0
	for lag := 0; lag+1 < length; lag += 2 {
		pair := 2 - (variogram(halves, lag)+variogram(halves, lag+1))/(2*posteriorVariance)
		if pair <= 0 {
			break
		}
		autocorrelationTime += 2 * pair
	}
	return diagnostics{
		rHat:       math.Sqrt(posteriorVariance / within),
		ess:        float64(len(halves)*length) / max(autocorrelationTime, 1),
		monteCarlo: math.Sqrt(between / float64(len(halves))),
	}
}

// withinAndBetween returns the mean variance of a quantity within a trace, and that of its
// mean between traces.
func withinAndBetween(traces []trace) (within, between float64) {
	quantities := len(traces[0][0])
	length := float64(len(traces[0]))
	means := make([]mlp.Moments, quantities)
	for _, t := range traces {
		mean := make([]float64, quantities)
		for _, draw := range t {
			simd.Best().AddScaled(mean, 1/length, draw)
		}
		for _, draw := range t {
			within += squaredDistance(draw, mean) / (length - 1)
		}
		for q, x := range mean {
			means[q].Add(x)
		}
	}
	for _, m := range means {
		between += m.Scatter / (m.Count - 1)
	}
	return within / float64(len(traces)*quantities), between / float64(quantities)
}

// variogram returns the mean squared change in a quantity over a number of draws.
func variogram(traces []trace, lag int) float64 {
	var sum, count float64
	for _, t := range traces {
		for i := lag; i < len(t); i++ {
			sum += squaredDistance(t[i], t[i-lag])
			count += float64(len(t[i]))
		}
	}
	return sum / count
}

func squaredDistance(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum
}

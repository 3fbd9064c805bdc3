package classify

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// manyBlocks is the size from which short cuts pay.
const manyBlocks = 50

// A regression is the training rows, ready for Newton's method.
type regression struct {
	blocks        []block
	truth         []int
	prior         []float64
	size, outputs int // weights for each class but 0, and those classes
}

func newRegression(in data.Inputs, prior []float64, features [][]float64, truth []int) regression {
	r := regression{truth: truth, prior: prior, size: 1 + len(features), outputs: len(prior) - 1}
	buffer := make([]float64, r.size*len(truth))
	for first := 0; first < len(truth); first += blockRows {
		r.blocks = append(r.blocks, newBlock(buffer[r.size*first:], in, features, first))
	}
	return r
}

// fit returns the weights, by Newton's method with step halving.
func (r regression) fit(ctx context.Context, decay float64) ([]float64, error) {
	const (
		iterations = 100
		flat       = 1e-7 // a Newton decrement at which the likelihood has stopped rising
	)
	now, err := r.start(ctx, decay)
	if err != nil {
		return nil, err
	}
	var factor blas64.Triangular
	for before, left := math.Inf(1), iterations; left > 0; left-- {
		// Below this loss, every row's own class is the likeliest.
		if decay == 0 && now.loss < math.Ln2 {
			return nil, errSeparated
		}
		if now.hessian != nil {
			if factor, err = now.factorise(); err != nil {
				return nil, err
			}
		}
		step := slices.Clone(now.gradient)
		lapack64.Potrs(factor, blas64.General{Rows: len(step), Cols: 1, Stride: 1, Data: step})
		toward := func(fraction float64) []float64 {
			return floats.AddScaledTo(make([]float64, len(step)), now.weights, -fraction, step)
		}
		// Near a minimum the Newton decrement, gain, is squared at each step. Under separation
		// it falls by a constant factor, while some logits go on growing.
		gain := floats.Dot(step, now.gradient)
		rows := float64(len(r.truth))
		quick := gain < before/100
		if gain < 1e-10 || quick && gain < 1e-9*rows && left < iterations {
			return toward(1), nil
		}
		if decay == 0 && gain < flat && r.largestChange(step) > 0.5 {
			return nil, errSeparated
		}
		// A short step hardly changes the Hessian of many rows.
		newHessian := !quick || gain > rows/200 || len(r.blocks) < manyBlocks
		next := state{loss: math.Inf(1)}
		for fraction := 1.0; !(next.loss <= now.loss*(1+1e-12)) && fraction > 1e-9; fraction /= 2 {
			if next, err = r.evaluate(ctx, toward(fraction), decay, newHessian); err != nil {
				return nil, err
			}
		}
		now, before = next, gain
	}
	return nil, errSeparated
}

// start begins at the fit to a tenth of many rows, and otherwise at the prior.
func (r regression) start(ctx context.Context, decay float64) (state, error) {
	const every = 10
	weights := make([]float64, r.size*r.outputs)
	priorLoss := 0.0
	for k, fraction := range r.prior {
		priorLoss -= float64(len(r.truth)) * fraction * math.Log(fraction)
		if k > 0 {
			weights[(k-1)*r.size] = math.Log(fraction / r.prior[0])
		}
	}
	if len(r.blocks) >= manyBlocks {
		sample := r
		sample.blocks = nil
		for part := range slices.Chunk(r.blocks, every) {
			sample.blocks = append(sample.blocks, part[len(part)/2])
		}
		// A little decay keeps the fit finite if the sample alone is separated.
		if rough, err := sample.fit(ctx, decay/every+0.1); err == nil {
			if s, err := r.evaluate(ctx, rough, decay, true); err != nil || s.loss < priorLoss {
				return s, err
			}
		}
	}
	return r.evaluate(ctx, weights, decay, true)
}

// largestChange returns the most that a step changes any row's logit.
func (r regression) largestChange(step []float64) (most float64) {
	buffer := make([]float64, blockRows)
	for _, b := range r.blocks {
		for part := range slices.Chunk(step, r.size) {
			most = max(most, floats.Norm(b.combine(buffer, part), math.Inf(1)))
		}
	}
	return most
}

// A state is the loss and its derivatives at some weights.
type state struct {
	weights, gradient []float64
	hessian           []float64 // its upper triangle, or nil
	loss              float64
}

func (r regression) evaluate(ctx context.Context, weights []float64, decay float64, withHessian bool) (state, error) {
	n := len(weights)
	s := state{weights: weights, gradient: make([]float64, n)}
	if withHessian {
		s.hessian = make([]float64, n*n)
	}
	probabilities := make([]float64, r.outputs*blockRows)
	factors := make([]float64, blockRows)
	scaled := make([]float64, cachedLines*blockRows)
	for _, b := range r.blocks {
		truth, factors := r.truth[b.first:][:b.rows], factors[:b.rows]
		for k := range r.outputs {
			b.combine(probabilities[k*blockRows:], weights[k*r.size:][:r.size])
		}
		s.loss += crossEntropy(probabilities, truth)
		for k := range r.outputs {
			own := probabilities[k*blockRows:][:b.rows]
			residuals(factors, own, truth, k+1)
			b.addProducts(s.gradient[k*r.size:][:r.size], factors, 0)
			for m := k; m < r.outputs && withHessian; m++ {
				if err := ctx.Err(); err != nil {
					return s, err
				}
				curvatures(factors, own, probabilities[m*blockRows:], indicator(k == m))
				b.addCrossProducts(s.hessian[k*r.size*n+m*r.size:], n, factors, scaled, k == m)
			}
		}
	}
	for j, w := range weights {
		if j%r.size != 0 {
			s.loss += decay * w * w / 2
			s.gradient[j] += decay * w
			if withHessian {
				s.hessian[j*n+j] += decay
			}
		}
	}
	return s, ctx.Err()
}

// cachedLines is how many of a block's lines meet each of the others at once, in ThreeDots.
const cachedLines = 3

// addCrossProducts adds the weighted dot product of each pair of lines to a matrix
// whose rows lie stride apart, or only to its upper triangle.
func (b block) addCrossProducts(matrix []float64, stride int, weights, buffer []float64, upper bool) {
	path := simd.Best()
	lines := len(b.values) / b.rows
	for from := 0; from < lines; from += cachedLines {
		to := min(from+cachedLines, lines)
		scaled := block{rows: b.rows, values: buffer}
		for j := from; j < to; j++ {
			floats.MulTo(scaled.line(j-from), weights, b.line(j))
		}
		for m := from * int(indicator(upper)); m < lines; m++ {
			var dots [cachedLines]float64
			dots[0], dots[1], dots[2] = path.ThreeDots(scaled.line(0), scaled.line(1), scaled.line(2), b.line(m))
			for j := from; j < to && (j <= m || !upper); j++ {
				matrix[j*stride+m] += dots[j-from]
			}
		}
	}
}

// factorise replaces the Hessian by its Cholesky factor.
func (s state) factorise() (blas64.Triangular, error) {
	n := len(s.weights)
	for j := range n {
		s.hessian[j*n+j] = s.hessian[j*n+j]*(1+ridge) + 1e-30 // a constant feature has no curvature
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Data: s.hessian, Uplo: blas.Upper})
	if !ok {
		return factor, errSeparated
	}
	return factor, nil
}

func indicator(b bool) float64 {
	n := 0 // an integer is chosen without a branch
	if b {
		n = 1
	}
	return float64(n)
}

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
	const iterations, flat = 100, 1e-7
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
		toward := func(share float64) []float64 {
			return floats.AddScaledTo(make([]float64, len(step)), now.weights, -share, step)
		}
		// Near a minimum the expected gain is squared at each step. Under separation
		// it falls by a constant factor, while some logits go on growing.
		gain := floats.Dot(step, now.gradient)
		rows, quick := float64(len(r.truth)), gain < before/100
		if gain < 1e-10 || quick && gain < 1e-9*rows && left < iterations {
			return toward(1), nil
		}
		if decay == 0 && gain < flat && r.reach(step) > 0.5 {
			return nil, errSeparated
		}
		// A short step hardly changes the Hessian of many rows.
		curved := !quick || gain > rows/200 || len(r.blocks) < manyBlocks
		next := state{loss: math.Inf(1)}
		for share := 1.0; !(next.loss <= now.loss*(1+1e-12)) && share > 1e-9; share /= 2 {
			if next, err = r.evaluate(ctx, toward(share), decay, curved); err != nil {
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
	weights, priorLoss := make([]float64, r.size*r.outputs), 0.0
	for k, share := range r.prior {
		if priorLoss -= float64(len(r.truth)) * share * math.Log(share); k > 0 {
			weights[(k-1)*r.size] = math.Log(share / r.prior[0])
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

// reach returns the most that a step changes any row's logit.
func (r regression) reach(step []float64) (most float64) {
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
	shares, factors := make([]float64, r.outputs*blockRows), make([]float64, blockRows)
	scaled := make([]float64, cachedLines*blockRows)
	for _, b := range r.blocks {
		truth, factors := r.truth[b.first:][:b.rows], factors[:b.rows]
		for k := range r.outputs {
			b.combine(shares[k*blockRows:], weights[k*r.size:][:r.size])
		}
		s.loss += crossEntropy(shares, truth)
		for k := range r.outputs {
			own := shares[k*blockRows:][:b.rows]
			residuals(factors, own, truth, k+1)
			b.addProducts(s.gradient[k*r.size:][:r.size], factors, 0)
			for m := k; m < r.outputs && withHessian; m++ {
				if err := ctx.Err(); err != nil {
					return s, err
				}
				curvatures(factors, own, shares[m*blockRows:], indicator(k == m))
				b.addCrossProducts(s.hessian[k*r.size*n+m*r.size:], n, factors, scaled, k == m)
			}
		}
	}
	for j, w := range weights {
		if j%r.size != 0 {
			s.loss, s.gradient[j] = s.loss+decay*w*w/2, s.gradient[j]+decay*w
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
	path, lines := simd.Best(), len(b.values)/b.rows
	for from := 0; from < lines; from += cachedLines {
		to, scaled := min(from+cachedLines, lines), block{rows: b.rows, values: buffer}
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

// residuals sets dst to the derivative of each row's loss in one class's logit.
func residuals(dst, shares []float64, truth []int, class int) {
	for i, share := range shares {
		dst[i] = share - indicator(truth[i] == class)
	}
}

// curvatures sets dst to the second derivative in two classes' logits; same is 1 if they are one class.
func curvatures(dst, shares, others []float64, same float64) {
	for i, share := range shares {
		dst[i] = share * (same - others[i])
	}
}

// crossEntropy returns a block's loss, and replaces its logits against class 0,
// which lie blockRows apart, by probabilities.
func crossEntropy(logits []float64, truth []int) (loss float64) {
	if len(logits) == blockRows {
		return binaryEntropy(logits[:len(truth)], truth)
	}
	product := 1.0 // one logarithm serves many rows
	for i, class := range truth {
		top, sum := 0.0, 1.0
		for at := i; at < len(logits); at += blockRows {
			top = max(top, logits[at])
		}
		if loss += top; class > 0 {
			loss -= logits[(class-1)*blockRows+i]
		}
		if top > 0 {
			sum = math.Exp(-top)
		}
		for at := i; at < len(logits); at += blockRows {
			below := logits[at] - top
			if logits[at] = 1; below != 0 {
				logits[at] = math.Exp(below)
			}
			sum += logits[at]
		}
		for at := i; at < len(logits); at += blockRows {
			logits[at] /= sum
		}
		if product *= sum; product > 1e300 {
			loss, product = loss+math.Log(product), 1
		}
	}
	return loss + math.Log(product)
}

// binaryEntropy is crossEntropy for two classes, with no branch on a row's values.
func binaryEntropy(logits []float64, truth []int) (loss float64) {
	var odds [blockRows]float64
	simd.Best().LesserOdds(odds[:], logits)
	product := 1.0 // under 2 to the power of blockRows
	for i, logit := range logits {
		positive, sum := indicator(logit > 0), 1+odds[i]
		loss += logit * (positive - float64(truth[i]))
		logits[i], product = (positive+(1-positive)*odds[i])/sum, product*sum
	}
	return loss + math.Log(product)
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

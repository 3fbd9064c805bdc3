package bann

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/cholesky"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const (
	cycles = 8 // of minimising and re-estimating the decays

	// maxEvidenceWeights bounds the Hessian, whose factorisation takes time cubic in the weights.
	maxEvidenceWeights = 2000

	// The paper gives no starting decays. See firstDecay for the choice between these.
	weakDecay   = 0.1
	strongDecay = 20

	// The decay of a group of weights that the data ignore would grow without limit.
	leastDecay = 1e-4
	mostDecay  = 1e4
)

// The groups of weights, each of which has its own decay.
const (
	hiddenWeights = iota
	hiddenBiases
	outputLayer
	decayGroups
)

// An evidenceFit alternates between the most probable weights and the decays of
// their three groups: hidden weights, hidden biases and the output layer.
type evidenceFit struct {
	*mlp.Descent
	curvature *mlp.Curvature
	hessian   []float64       // of the loss alone
	factor    cholesky.Factor // of hessian plus the decays
	group     []int

	decay     [decayGroups]float64
	effective float64
	converged bool
}

// maximiseEvidence follows MacKay (1992).
func (n *Network) maximiseEvidence(ctx context.Context, d *data.Dataset, weights []float64, options Options) error {
	s := mlp.Shape{Inputs: len(n.inputs.Names), Direct: 1, Tanh: cmp.Or(options.Hidden, 10)}
	s = s.WithClasses(len(n.labels.Classes), options.Outputs == Softmax)
	if s.Weights() > maxEvidenceWeights {
		return fmt.Errorf(`this network has %d weights, and Method "evidence" takes at most %d; `+
			`use fewer hidden units or features, or the default method`,
			s.Weights(), maxEvidenceWeights)
	}
	if err := mlp.Reserve(s, d.Len(), 1, 0); err != nil {
		return err
	}
	n.shape = s
	batches, err := n.batches(ctx, d, weights)
	if err != nil {
		return err
	}
	task := parallel.Begin(ctx, "trainBANN", cycles)
	defer task.End()
	loss := mlp.NewLoss(s, batches, simd.Best())
	fit := func(decay float64) (*evidenceFit, error) {
		f := newEvidenceFit(loss, s.RandomWeights(seed.New(options.Seed, "trainBANN evidence")))
		return f, f.cycle(ctx, [decayGroups]float64{decay, decay, weakDecay}, task)
	}
	f, err := fit(firstDecay(d, meanWeight(weights)))
	if err == nil && f.effective < 2 { // a strong first decay can flatten a faint signal for good
		f, err = fit(weakDecay)
	}
	if err != nil {
		return err
	}
	n.Decay = f.decay[:]
	n.EffectiveParameters = f.effective
	n.LogEvidence = f.logEvidence()
	n.Converged = f.converged
	n.draws = [][]float32{mlp.Narrow(make([]float32, len(f.W)), f.W)}
	return nil
}

// firstDecay is where the hidden layer's decays start. A strong start leads to simpler
// networks of higher evidence, but with few rows it shrinks the signal away too. So it grows
// with the square of the rows, and reaches strongDecay at 1,000.
func firstDecay(d *data.Dataset, rowWeight float64) float64 {
	// The rarer classes set the information, so count the rows of a balanced set with as many of them.
	rows := 2 * rowWeight * float64(d.Len()-slices.Max(d.Counts()))
	thousands := rows / 1000
	return min(max(strongDecay*thousands*thousands, 0.5), strongDecay)
}

func newEvidenceFit(loss *mlp.Loss, w []float64) *evidenceFit {
	f := &evidenceFit{
		Descent: mlp.NewDescent(loss, w, make([]float64, len(w))), curvature: mlp.NewCurvature(loss),
		hessian: make([]float64, len(w)*len(w)), factor: cholesky.New(len(w)), group: make([]int, len(w)),
	}
	for i := range f.group {
		if i < loss.Hidden() {
			f.group[i] = hiddenBiases
		} else if i >= loss.Output(0) {
			f.group[i] = outputLayer
		}
	}
	return f
}

// cycle alternates from the given decays. It ends at the minimum for f.decay.
func (f *evidenceFit) cycle(ctx context.Context, decay [decayGroups]float64, task *parallel.Task) error {
	for left := cycles; left > 0; left-- {
		f.decay = decay
		for i, g := range f.group {
			f.Decay[i] = decay[g]
		}
		tolerance := 1e-5 // until the last cycle, the minimum only sets the next decays
		if left == 1 {
			tolerance = 1e-7
		}
		if err := f.minimise(ctx, tolerance); err != nil {
			return err
		}
		gamma, squares, err := f.wellDetermined(ctx)
		if err != nil {
			return err
		}
		f.effective = gamma[hiddenWeights] + gamma[hiddenBiases] + gamma[outputLayer]
		for g := range decay {
			alpha := gamma[g] / (squares[g] + 1e-12) // MacKay's re-estimate, α = γ / Σw²
			decay[g] = min(max(alpha, leastDecay), mostDecay)
		}
		task.Advance(1)
	}
	return nil
}

// minimise finds the most probable weights, and leaves the Hessian there. It restarts
// L-BFGS every so many steps, with the latest Hessian as the preconditioner.
func (f *evidenceFit) minimise(ctx context.Context, tolerance float64) (err error) {
	const damping = 0.3 // added to the preconditioner's diagonal, against long steps in flat directions
	steps := 1000
	restartAfter := max(30, len(f.W)/4) // a Hessian costs in proportion to the weights, in gradients
	f.converged = false
	for ; !f.converged && steps > 0; steps -= restartAfter {
		if f.Steps > 0 {
			if err := f.factorise(ctx, damping); err != nil {
				return err
			}
			f.Precondition = f.factor.Solve
		}
		if f.converged, err = f.Run(ctx, restartAfter, tolerance); err != nil {
			return err
		}
		if err := f.curvature.Matrix(ctx, f.hessian, f.W); err != nil {
			return err
		}
	}
	return f.factorise(ctx, 0)
}

// factorise factorises the Hessian of the penalised loss. If float32's rounding has
// made that indefinite, it raises the diagonal a little.
func (f *evidenceFit) factorise(ctx context.Context, damping float64) error {
	weights := len(f.W)
	for jitter := 0.0; jitter < 1; jitter = max(100*jitter, 1e-7) {
		f.factor.Truncate(0)
		definite := true
		for i := 0; i < weights && definite && ctx.Err() == nil; i++ {
			row := f.hessian[i*weights:]
			definite = f.factor.Extend(row, row[i]*(1+jitter)+f.Decay[i]+damping, 0) > 0
		}
		if definite || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errors.New("the network's curvature is not finite; check the features for enormous values")
}

// wellDetermined returns, for each group, the number of well-determined parameters,
// γ = Σ(1 - α (H⁻¹)ᵢᵢ), and the sum of the squared weights.
func (f *evidenceFit) wellDetermined(ctx context.Context) (counts, squares [decayGroups]float64, err error) {
	variances, err := f.factor.InverseDiagonal(ctx)
	for i, variance := range variances {
		counts[f.group[i]] += max(1-f.Decay[i]*variance, 0)
		squares[f.group[i]] += f.W[i] * f.W[i]
	}
	return counts, squares, err
}

// logEvidence is Laplace's approximation at the minimum: minus the penalised loss, less half the
// log determinant of its Hessian, plus half the sum of the log decays. It has no term for the
// other minima that the symmetries of the hidden units give.
func (f *evidenceFit) logEvidence() float64 {
	evidence := -f.Value - f.factor.LogDeterminant()/2
	for _, decay := range f.Decay {
		evidence += math.Log(decay) / 2
	}
	return evidence
}

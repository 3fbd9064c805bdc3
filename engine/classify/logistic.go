package classify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/data"
)

// Logistic holds the options of trainLogistic.
//
//cadxlab:options Logistic
type Logistic struct {
	Decay float64 // adds Decay/2 times each squared weight, in standard units, to the loss
}

var errSeparated = errors.New("the fit did not converge; set a larger Decay")

// TrainLogistic fits logistic regression by maximum likelihood, multinomial if
// there are more than two classes. Where a plane separates the classes, even in
// part, no maximum exists: it then uses a Decay of 1, and Note says so.
//
//	trainLogistic(simulate(Binormal{D: 3, A: 1}, 200, 1))
//
//cadxlab:verb trainLogistic
func TrainLogistic(ctx context.Context, d *data.Dataset, options Logistic) (*Linear, error) {
	if err := errors.Join(data.CheckTrainable(d), checkDecay(options.Decay)); err != nil {
		return nil, err
	}
	l := &Linear{Method: "logistic", Decay: options.Decay, inputs: data.LearnInputs(d), labels: data.LearnLabels(d)}
	if unknowns := (len(l.labels.Classes) - 1) * len(l.inputs.Names); unknowns > maxUnknowns {
		return nil, fmt.Errorf("the fit has %d weights, and the limit is %d; select some features first", unknowns, maxUnknowns)
	}
	err := l.newton(ctx, d)
	if errors.Is(err, errSeparated) && l.Decay == 0 {
		l.Decay, l.Note = 1, "a plane separates the classes, so the likelihood has no maximum; Decay 1 is used"
		err = l.newton(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

func checkDecay(decay float64) error {
	if !(decay >= 0) || math.IsInf(decay, 0) {
		return fmt.Errorf("Decay is %v, but must be zero or a positive number", decay)
	}
	return nil
}

// A fit is the state of logistic regression at one set of weights.
type fit struct {
	weights, logits, posterior []float64
	loss                       float64
}

// newton sets the weights by Newton's method with step halving.
func (l *Linear) newton(ctx context.Context, d *data.Dataset) error {
	const iterations, settled, flat = 100, 1e-6, 1e-7
	size := 1 + len(l.inputs.Names)
	start := make([]float64, size*(len(l.labels.Classes)-1))
	for k, share := range l.labels.Prior[1:] {
		start[k*size] = math.Log(share / l.labels.Prior[0])
	}
	now, err := l.evaluate(ctx, d, start)
	if err != nil {
		return err
	}
	for range iterations {
		step, err := l.newtonStep(ctx, d, now)
		if err != nil {
			return err
		}
		next := fit{loss: math.Inf(1)}
		for scale := 1.0; !(next.loss <= now.loss*(1+1e-13)) && scale > 1e-9; scale /= 2 {
			if next, err = l.evaluate(ctx, d, floats.AddScaledTo(make([]float64, len(step)), now.weights, -scale, step)); err != nil {
				return err
			}
		}
		moved := floats.Distance(next.logits, now.logits, math.Inf(1))
		if moved < settled {
			return nil
		}
		// Under separation the loss levels off while some logits go on growing.
		if l.Decay == 0 && moved > 0.5 && now.loss-next.loss < flat*float64(d.Len()) {
			return errSeparated
		}
		now = next
	}
	return errSeparated
}

// evaluate adopts the weights and scores the training rows with them.
func (l *Linear) evaluate(ctx context.Context, d *data.Dataset, weights []float64) (fit, error) {
	l.weights = slices.Collect(slices.Chunk(weights, 1+len(l.inputs.Names)))
	logits, err := l.logits(ctx, data.PartsOf(d).Features)
	if err != nil {
		return fit{}, err
	}
	f, classes := fit{weights: weights, logits: logits, posterior: slices.Clone(logits)}, len(l.labels.Classes)
	for i, class := range data.PartsOf(d).Truth {
		top, sum := data.Softmax(f.posterior[i*classes:][:classes])
		f.loss += top + math.Log(sum) - logits[i*classes+class]
	}
	for _, w := range l.weights {
		f.loss += l.Decay / 2 * floats.Dot(w[1:], w[1:])
	}
	return f, nil
}

// newtonStep returns the inverse Hessian times the gradient.
func (l *Linear) newtonStep(ctx context.Context, d *data.Dataset, at fit) ([]float64, error) {
	p, classes, size, n := data.PartsOf(d), len(l.labels.Classes), 1+len(l.inputs.Names), len(at.weights)
	gradient, hessian := make([]float64, n), mat.NewDense(n, n, nil)
	residual, buffer := make([]float64, blockRows), make([]float64, size*blockRows)
	err := eachBlock(ctx, l.inputs, p.Features, func(first int, block *mat.Dense) {
		_, rows := block.Dims()
		posterior, scaled := at.posterior[first*classes:], mat.NewDense(size, rows, buffer[:size*rows])
		for k := 1; k < classes; k++ {
			for i := range rows {
				residual[i] = posterior[i*classes+k] - indicator(p.Truth[first+i] == k)
			}
			for j := range size {
				gradient[(k-1)*size+j] += floats.Dot(residual[:rows], block.RawRowView(j))
			}
			for m := k; m < classes; m++ {
				curvature := residual[:rows]
				for i := range curvature {
					curvature[i] = posterior[i*classes+k] * (indicator(k == m) - posterior[i*classes+m])
				}
				for j := range size {
					floats.MulTo(scaled.RawRowView(j), curvature, block.RawRowView(j))
				}
				part := blas64.General{Rows: size, Cols: size, Stride: n, Data: hessian.RawRowView((k - 1) * size)[(m-1)*size : (size-1)*n+m*size]}
				blas64.Gemm(blas.NoTrans, blas.Trans, 1, scaled.RawMatrix(), block.RawMatrix(), 1, part)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for j, w := range at.weights {
		decay := l.Decay * indicator(j%size != 0)
		gradient[j] += decay * w
		hessian.Set(j, j, hessian.At(j, j)*(1+ridge)+decay+ridge)
	}
	var factor mat.Cholesky
	if !factor.Factorize(mat.NewSymDense(n, hessian.RawMatrix().Data)) {
		return nil, errSeparated
	}
	step := mat.NewVecDense(n, gradient)
	_ = factor.SolveVecTo(step, step) // it only warns of a condition number, which the ridge bounds
	return gradient, nil
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

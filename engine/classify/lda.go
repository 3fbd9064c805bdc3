package classify

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/data"
)

const (
	// ridge, in standard units, makes collinear and constant features harmless.
	ridge = 1e-10
	// maxUnknowns bounds the square matrix that a linear fit factorises.
	maxUnknowns = 5000
)

// TrainLDA fits Fisher's linear discriminant: Gaussian classes that share one
// covariance matrix, with the training shares as priors. With too few rows to
// estimate that matrix, it is shrunk toward the identity and Note says so.
//
//	trainLDA(simulate(Binormal{D: 3, A: 1}, 200, 1))
//
//cadxlab:verb trainLDA
func TrainLDA(ctx context.Context, d *data.Dataset) (*Linear, error) {
	if err := data.CheckTrainable(d); err != nil {
		return nil, err
	}
	inputs, far := learnInputs(d)
	l := &Linear{Method: "lda", inputs: inputs, labels: data.LearnLabels(d)}
	width := len(l.inputs.Names)
	if width > maxUnknowns {
		return nil, fmt.Errorf("there are %d features, and the limit is %d; select some first", width, maxUnknowns)
	}
	means, covariance, err := classMoments(ctx, l.inputs, d)
	if err != nil {
		return nil, err
	}
	if freedom := d.Len() - len(means); freedom < width {
		share := shrink(covariance, freedom)
		l.Note = fmt.Sprintf("%d rows cannot fix the covariance of %d features, so it is shrunk %.0f%% toward the identity", d.Len(), width, 100*share)
	}
	for j := range width {
		covariance.SetSym(j, j, covariance.At(j, j)+ridge)
	}
	var factor mat.Cholesky
	if !factor.Factorize(covariance) {
		return nil, errors.New("the features' covariance cannot be inverted; check them for enormous values")
	}
	for k := 1; k < len(means); k++ {
		w := make([]float64, 1+width)
		slope, gap := mat.NewVecDense(width, w[1:]), mat.NewVecDense(width, nil)
		gap.SubVec(means[k], means[0])
		_ = factor.SolveVecTo(slope, gap) // it only warns of a condition number, which the ridge bounds
		w[0] = math.Log(l.labels.Prior[k]/l.labels.Prior[0]) - (mat.Dot(slope, means[k])+mat.Dot(slope, means[0]))/2
		l.weights = append(l.weights, w)
	}
	l.Note = far.added(l.Note)
	return l, nil
}

// classMoments returns the classes' means and pooled covariance, in standard units.
func classMoments(ctx context.Context, in data.Inputs, d *data.Dataset) ([]*mat.VecDense, *mat.SymDense, error) {
	p, counts, width := data.PartsOf(d), d.Counts(), len(in.Names)
	means, scatter := make([]*mat.VecDense, len(counts)), make([]float64, width*width)
	for k := range means {
		means[k] = mat.NewVecDense(width, nil)
	}
	buffer, member := make([]float64, (1+width)*min(d.Len(), blockRows)), make([]float64, blockRows)
	for first := 0; first < d.Len(); first += blockRows {
		b := newBlock(buffer, in, p.Features, first)
		for k, mean := range means {
			for i, class := range p.Truth[first:][:b.rows] {
				member[i] = indicator(class == k) / float64(counts[k])
			}
			b.addProducts(mean.RawVector().Data, member[:b.rows], 1)
		}
		for j := range width {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			b.addProducts(scatter[j*width+j:(j+1)*width], b.line(j+1), j+1)
		}
	}
	// In standard units, what this subtraction loses is far below the ridge.
	covariance := mat.NewSymDense(width, scatter)
	for k, mean := range means {
		covariance.SymRankOne(covariance, -float64(counts[k]), mean)
	}
	covariance.ScaleSym(1/float64(max(d.Len()-len(counts), 1)), covariance)
	return means, covariance, nil
}

// shrink mixes a covariance matrix with a multiple of the identity, by the oracle
// approximating rule of Chen, Wiesel, Eldar and Hero (2010), and returns the share.
func shrink(covariance *mat.SymDense, freedom int) float64 {
	width := covariance.SymmetricDim()
	p, n := float64(width), float64(freedom)
	trace, squares := covariance.Trace(), math.Pow(covariance.Norm(2), 2)
	share, level := 1.0, trace/p
	if spread := (n + 1 - 2/p) * (squares - trace*trace/p); spread > 0 {
		share = min(((1-2/p)*squares+trace*trace)/spread, 1)
	}
	if level == 0 {
		level = 1
	}
	covariance.ScaleSym(1-share, covariance)
	for j := range width {
		covariance.SetSym(j, j, covariance.At(j, j)+share*level)
	}
	return share
}

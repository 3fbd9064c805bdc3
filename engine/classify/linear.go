// Package classify holds the conventional classifiers: the linear discriminant,
// logistic regression and a network trained by backpropagation.
package classify

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/data"
)

// blockRows is how many rows are in standard units at a time.
const blockRows = 256

// A Linear classifier has log-odds that are linear in the features.
//
//cadxlab:type LinearClassifier
type Linear struct {
	Method string  // "lda" or "logistic"
	Decay  float64 // the weight decay that logistic regression used
	Note   string  // says so if the data did not allow the textbook fit

	inputs  data.Inputs
	labels  data.Labels
	weights [][]float64 // for each class but 0: the intercept, then one weight a standardised feature
}

// Score returns each row's probability of class 1.
func (l *Linear) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	return l.model().Score(ctx, d)
}

// Posterior returns each row's probability of each class.
func (l *Linear) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return l.model().Posterior(ctx, d)
}

// LogLR returns each row's log likelihood ratio of each class against class 0.
func (l *Linear) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return l.model().LogLR(ctx, d)
}

// Names returns the features' names.
func (l *Linear) Names() []string { return slices.Clone(l.inputs.Names) }

// Classes returns the classes' names, the reference first.
func (l *Linear) Classes() []string { return slices.Clone(l.labels.Classes) }

// Coefficients returns the log-odds of a class against class 0, in the features'
// own units: the intercept, then one coefficient for each of Names.
//
//	trainLogistic(simulate(Binormal{D: 2, A: 1}, 200, 1)).Coefficients(1)
func (l *Linear) Coefficients(class int) ([]float64, error) {
	if l == nil || l.weights == nil {
		return nil, data.ErrUntrained
	}
	if class < 1 || class > len(l.weights) {
		return nil, errors.New("give the number of a class other than the reference, such as 1")
	}
	c := slices.Clone(l.weights[class-1])
	for j, sd := range l.inputs.SD {
		if sd > 0 {
			c[j+1] /= sd
			c[0] -= c[j+1] * l.inputs.Mean[j]
		}
	}
	return c, nil
}

func (l *Linear) model() data.LogitModel {
	if l == nil || l.weights == nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: l.inputs, Labels: l.labels, Logits: l.logits}
}

func (l *Linear) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	classes := len(l.labels.Classes)
	logits := make([]float64, len(features[0])*classes)
	err := eachBlock(ctx, l.inputs, features, func(first int, block *mat.Dense) {
		for k, w := range l.weights {
			for j, weight := range w {
				for i, x := range block.RawRowView(j) {
					logits[(first+i)*classes+k+1] += weight * x
				}
			}
		}
	})
	return logits, err
}

// eachBlock visits the rows in order, a block at a time. A block has one column
// a row of the data, holding 1 and then the features in standard units.
func eachBlock(ctx context.Context, in data.Inputs, features [][]float64, visit func(first int, block *mat.Dense)) error {
	rows := len(features[0])
	buffer := make([]float64, (1+len(features))*min(rows, blockRows))
	for first := 0; first < rows; first += blockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(blockRows, rows-first)
		for i := range n {
			buffer[i] = 1
		}
		for j, feature := range features {
			standard := buffer[(j+1)*n:][:n]
			for i, x := range feature[first : first+n] {
				standard[i] = in.Standard(j, x)
			}
		}
		visit(first, mat.NewDense(1+len(features), n, buffer[:(1+len(features))*n]))
	}
	return nil
}

// Package classify holds the conventional classifiers: the linear discriminant,
// logistic regression and a network trained by backpropagation.
package classify

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// blockRows is how many rows are in standard units at a time. A power of two
// would crowd the cache.
const blockRows = 504

// A Linear classifier has log-odds that are linear in the features.
//
//cadxlab:type LinearClassifier
type Linear struct {
	Method string  // "lda" or "logistic"
	Decay  float64 // the weight decay that logistic regression used
	Note   string  // says so if the data did not allow the textbook fit, or outliers rule it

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
func (l *Linear) Names() []string {
	if l == nil {
		return nil
	}
	return slices.Clone(l.inputs.Names)
}

// Classes returns the classes' names, the reference first.
func (l *Linear) Classes() []string {
	if l == nil {
		return nil
	}
	return slices.Clone(l.labels.Classes)
}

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
	rows, classes := len(features[0]), len(l.labels.Classes)
	logits, buffer, sums := make([]float64, rows*classes), make([]float64, len(l.weights[0])*min(rows, blockRows)), make([]float64, blockRows)
	for first := 0; first < rows && ctx.Err() == nil; first += blockRows {
		b := newBlock(buffer, l.inputs, features, first)
		for k, w := range l.weights {
			for i, sum := range b.combine(sums, w) {
				logits[(first+i)*classes+k+1] = sum
			}
		}
	}
	return logits, ctx.Err()
}

// A block holds some rows, a line at a time: ones, then each feature in standard units.
type block struct {
	first, rows int
	values      []float64
}

// newBlock lays the rows from first on out in buffer.
func newBlock(buffer []float64, in data.Inputs, features [][]float64, first int) block {
	b := block{first: first, rows: min(blockRows, len(features[0])-first)}
	b.values = buffer[:(1+len(features))*b.rows]
	for i := range b.rows {
		b.values[i] = 1
	}
	path, ones := simd.Best(), b.line(0)
	for j, feature := range features {
		line := b.line(j + 1)
		copy(line, feature[first:])
		path.AddScaled(line, -in.Mean[j], ones)
		floats.Scale(1/in.SD[j], line)
		if sum := path.Dot(line, ones); sum-sum != 0 { // a value is missing, or the feature is constant
			for i := range line {
				line[i] = in.Standard(j, feature[first+i])
			}
		}
	}
	return b
}

func (b block) line(j int) []float64 { return b.values[j*b.rows:][:b.rows] }

// combine returns, in buffer, the sum of the lines times their weights.
func (b block) combine(buffer, weights []float64) []float64 {
	sums, path := buffer[:b.rows], simd.Best()
	clear(sums)
	for j, weight := range weights {
		path.AddScaled(sums, weight, b.line(j))
	}
	return sums
}

// addProducts adds to each of sums the dot product of x and a line, from first on.
func (b block) addProducts(sums, x []float64, first int) {
	path := simd.Best()
	for j := range sums {
		sums[j] += path.Dot(x, b.line(first+j))
	}
}

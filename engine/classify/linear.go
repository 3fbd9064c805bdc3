package classify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
)

const (
	methodLDA      = "lda"
	methodLogistic = "logistic"
)

// A Linear classifier has log-odds that are linear in the features. Its fields describe
// the fit; changing them changes no score.
//
//cadxlab:type LinearClassifier
type Linear struct {
	Method string `json:"method"` // "lda" or "logistic"

	Penalty   string  `json:"penalty,omitempty"`   // "ridge", "lasso" or "elastic", if logistic regression used one
	Lambda    float64 `json:"lambda,omitempty"`    // its strength
	Alpha     float64 `json:"alpha,omitempty"`     // the fraction of the penalty that is LASSO
	Decay     float64 `json:"decay,omitempty"`     // the weight decay that was asked for, or that separation needed
	Shrinkage float64 `json:"shrinkage,omitempty"` // the weight of the identity in a discriminant's covariance

	// Note says so if the data did not allow the textbook fit, or had wild values.
	Note string `json:"note,omitempty"`

	inputs  data.Inputs
	labels  data.Labels
	weights [][]float64 // for each class but 0: the intercept, then one weight per standardised feature
	path    *storedPath // nil unless a Penalty was asked for
}

// addNote keeps a sentence for the classifier's display, and for its scores.
func (l *Linear) addNote(note string) {
	if note != "" {
		l.labels.Notes = append(l.labels.Notes, note+".")
		l.Note = strings.Join(l.labels.Notes, " ")
	}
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
	return inOwnUnits(l.inputs, l.weights[class-1]), nil
}

func inOwnUnits(in data.Inputs, weights []float64) []float64 {
	c := slices.Clone(weights)
	for j, sd := range in.SD {
		if sd > 0 {
			c[j+1] /= sd
			c[0] -= c[j+1] * in.Mean[j]
		}
	}
	return c
}

// Standardised returns the change in a class's log-odds against class 0 for one standard
// deviation of each of Names.
func (l *Linear) Standardised(class int) ([]float64, error) {
	if _, err := l.Coefficients(class); err != nil {
		return nil, err
	}
	return slices.Clone(l.weights[class-1][1:]), nil
}

// Features returns the names of the features whose coefficient is not 0, such as those that the LASSO chose.
func (l *Linear) Features() []string {
	if l == nil {
		return nil
	}
	return usedFeatures(l.inputs.Names, l.weights)
}

func usedFeatures(names []string, weights [][]float64) (used []string) {
	for j, name := range names {
		if slices.ContainsFunc(weights, func(w []float64) bool { return w[j+1] != 0 }) {
			used = append(used, name)
		}
	}
	return used
}

func (l *Linear) model() data.LogitModel {
	if l == nil || l.weights == nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: l.inputs, Labels: l.labels, Logits: l.logits}
}

func (l *Linear) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	return linearLogits(ctx, l.inputs, l.weights, features)
}

// linearLogits returns, for each row in turn, 0 and then the sum under each class's weights.
func linearLogits(ctx context.Context, in data.Inputs, weights, features [][]float64) ([]float64, error) {
	rows := len(features[0])
	classes := 1 + len(weights)
	logits := make([]float64, rows*classes)
	buffer := make([]float64, len(weights[0])*min(rows, blockRows))
	sums := make([]float64, min(rows, blockRows))
	for first := 0; first < rows && ctx.Err() == nil; first += blockRows {
		b := newBlock(buffer, in, features, first)
		for k, w := range weights {
			for i, sum := range b.combine(sums, w) {
				logits[(first+i)*classes+k+1] = sum
			}
		}
	}
	return logits, ctx.Err()
}

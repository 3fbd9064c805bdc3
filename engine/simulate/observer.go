package simulate

import (
	"context"
	"errors"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
)

// An Observer is a model's ideal observer. It knows the true densities, so its
// scores are the true class probabilities.
//
//cadxlab:type Observer
type Observer struct {
	name    string
	classes []class
	labels  data.Labels
}

var errNoObserver = errors.New("the observer is empty; make one with ideal")

// Ideal returns a model's ideal observer, which is a Classifier.
//
//	model := Binormal{D: 2, A: 1, B: 0.5}
//	ideal(model).Score(simulate(model, 100, 1))
//
//cadxlab:verb ideal
func Ideal(model Model) (*Observer, error) {
	classes, prior, err := resolve(model)
	if err != nil {
		return nil, err
	}
	return &Observer{describe(model), classes, data.Labels{Classes: classNames(len(classes)), Prior: prior}}, nil
}

// String names the observer and its model.
func (o *Observer) String() string {
	if o.check() != nil {
		return "empty observer"
	}
	return "ideal observer of " + o.name
}

// Score returns each row's true probability of class 1.
func (o *Observer) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	return o.model().Score(ctx, d)
}

// Posterior returns each row's true probability of each class.
func (o *Observer) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return o.model().Posterior(ctx, d)
}

// LogLR returns each row's true log likelihood ratio of each class against class 0.
func (o *Observer) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return o.model().LogLR(ctx, d)
}

// Likelihood returns the density of each row's features in each class.
func (o *Observer) Likelihood(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	rows, err := o.model().Rows(ctx, d)
	for _, row := range rows {
		for k, logit := range row {
			row[k] = math.Exp(logit) / o.labels.Prior[k]
		}
	}
	return rows, err
}

// Range returns the values of a feature that lie within three standard deviations
// of some class's mean.
func (o *Observer) Range(feature string) (low, high float64, err error) {
	j, err := data.FindName("feature", feature, o.Names())
	if err != nil {
		return 0, 0, err
	}
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, c := range o.classes {
		low = min(low, c.mean[j]-3*c.sd)
		high = max(high, c.mean[j]+3*c.sd)
		if c.mirrored {
			low, high = min(low, -high), max(high, -low)
		}
	}
	return low, high, nil
}

// Classes returns the classes' names, the reference first.
func (o *Observer) Classes() []string {
	if o.check() != nil {
		return nil
	}
	return classNames(len(o.classes))
}

// Names returns the features' names.
func (o *Observer) Names() []string {
	if o.check() != nil {
		return nil
	}
	return data.DefaultNames(len(o.classes[0].mean))
}

func (o *Observer) check() error {
	if o == nil || o.classes == nil {
		return errNoObserver
	}
	return nil
}

func (o *Observer) model() data.LogitModel {
	if o.check() != nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: data.Inputs{Names: o.Names()}, Labels: o.labels, Logits: o.logits}
}

func (o *Observer) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	const block = 1024
	rows, classes := len(features[0]), len(o.classes)
	logits := make([]float64, rows*classes)
	densities := make([]float64, block)
	for start := 0; start < rows && ctx.Err() == nil; start += block {
		densities = densities[:min(block, rows-start)]
		for k, c := range o.classes {
			c.logDensities(densities, features, start)
			prior := math.Log(o.labels.Prior[k])
			for i, density := range densities {
				logits[(start+i)*classes+k] = prior + density
			}
		}
	}
	return logits, ctx.Err()
}

// logDensities fills dst with the logarithm of the class's density at the rows from start on.
func (c *class) logDensities(dst []float64, features [][]float64, start int) {
	clear(dst)
	unit := 1 / c.sd
	for j, mean := range c.mean {
		for i, x := range features[j][start:][:len(dst)] {
			z := (x - mean) * unit
			dst[i] += z * z
		}
	}
	scale := -float64(len(c.mean)) * math.Log(c.sd*math.Sqrt(2*math.Pi))
	for i, squares := range dst {
		dst[i] = scale - squares/2
		if c.mirrored {
			along := 0.0
			for j, mean := range c.mean {
				along += features[j][start+i] * unit * mean * unit
			}
			dst[i] += logCosh(along) - along
		}
	}
}

func logCosh(x float64) float64 {
	x = math.Abs(x)
	return x + math.Log1p(math.Exp(-2*x)) - math.Ln2
}

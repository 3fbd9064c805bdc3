package simulate

import (
	"context"
	"errors"
	"fmt"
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
	posterior, err := o.Posterior(ctx, d)
	if err != nil {
		return data.Scores{}, err
	}
	return o.labels.Scores(d, posterior)
}

// Posterior returns each row's true probability of each class.
func (o *Observer) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	logits, err := o.logits(ctx, d)
	if err != nil {
		return nil, err
	}
	return o.labels.Posterior(logits), nil
}

// LogLR returns each row's true log likelihood ratio of each class against class 0.
func (o *Observer) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	logits, err := o.logits(ctx, d)
	if err != nil {
		return nil, err
	}
	return o.labels.LogLR(logits), nil
}

func (o *Observer) check() error {
	if o == nil || o.classes == nil {
		return errNoObserver
	}
	return nil
}

func (o *Observer) logits(ctx context.Context, d *data.Dataset) ([]float64, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	features, err := data.Inputs{Names: data.DefaultNames(len(o.classes[0].mean))}.Match(d)
	if err != nil {
		return nil, err
	}
	logits, x := make([]float64, 0, d.Len()*len(o.classes)), make([]float64, len(features))
	offsets := make([]float64, len(o.classes))
	for k, c := range o.classes {
		offsets[k] = math.Log(o.labels.Prior[k]) + c.logScale()
	}
	for i := range d.Len() {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for j, feature := range features {
			x[j] = feature[i]
		}
		for k := range o.classes {
			logit := offsets[k] + o.classes[k].logShape(x)
			if !finite(logit) {
				return nil, fmt.Errorf("row %d has a missing or enormous value, which the ideal observer cannot score", i+1)
			}
			logits = append(logits, logit)
		}
	}
	return logits, nil
}

// logScale and logShape add up to the logarithm of the class's density at x.
func (c *class) logScale() float64 {
	return -float64(len(c.mean)) * math.Log(c.sd*math.Sqrt(2*math.Pi))
}

func (c *class) logShape(x []float64) float64 {
	var squares, along float64
	for j, mean := range c.mean {
		z := (x[j] - mean) / c.sd
		squares, along = squares+z*z, along+x[j]*mean
	}
	if !c.mirrored {
		return -squares / 2
	}
	along /= c.sd * c.sd
	return -squares/2 - along + logCosh(along)
}

func logCosh(x float64) float64 {
	x = math.Abs(x)
	return x + math.Log1p(math.Exp(-2*x)) - math.Ln2
}

package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/tuning"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Logistic holds the options of trainLogistic.
//
//cadxlab:options Logistic
type Logistic struct {
	Penalty string // "none" (the default), "ridge", "lasso" or "elastic"
	// Lambda is the Penalty's strength, as in glmnet. By default inner folds choose it.
	Lambda float64
	Alpha  float64 // for the elastic net: the fraction of the penalty that is LASSO; 0.5 by default
	Folds  int     // the number of inner folds; 5 by default
	Seed   int     // chooses the inner folds

	// Decay, in place of a Penalty, adds Decay/2 times each squared weight, in standard units, to the loss.
	Decay    float64 `zero:"ok"`
	KeepWild bool    // fit every value as it is, even one that is far from all the others
}

const (
	penaltyNone    = "none"
	penaltyRidge   = "ridge"
	penaltyLASSO   = "lasso"
	penaltyElastic = "elastic"
)

var errSeparated = errors.New("the fit did not converge; set a larger Decay")

// TrainLogistic fits logistic regression by maximum likelihood, multinomial if
// there are more than two classes. Where a plane separates the classes, even in
// part, no maximum exists, and it uses a ridge penalty. A row with a wild value is
// left out. Note reports either.
//
// A Penalty shrinks the weights of the standardised features, and "lasso" and "elastic"
// set many to 0. Its strength is chosen by the log loss in inner folds, which
// keep the rows of a case together.
//
//	trainLogistic(simulate(Binormal{D: 3, A: 1}, 200, 1))
//	trainLogistic(example("wdbc"), Logistic{Penalty: "lasso"})
//
//cadxlab:verb trainLogistic
func TrainLogistic(ctx context.Context, d *data.Dataset, options Logistic) (*Linear, error) {
	if err := errors.Join(d.CheckTrainable(), options.check()); err != nil {
		return nil, err
	}
	return fitWithoutWild(ctx, d, options.wildRule(d), func(ctx context.Context, t *training) (*Linear, error) {
		return fitLogistic(ctx, t, options)
	})
}

func fitLogistic(ctx context.Context, t *training, options Logistic) (*Linear, error) {
	l := t.linear(methodLogistic)
	if options.Penalty != penaltyNone {
		if err := l.fitPenalised(ctx, t, options, false); err != nil {
			return nil, err
		}
		return l, nil
	}
	weights, err := t.maximumLikelihood(ctx, t.rows, options.Decay)
	if single := t.oneRowPerCase(); single != nil && err == nil && options.Decay == 0 {
		// Rows that repeat their case may overlap by their noise alone.
		_, err = t.maximumLikelihood(ctx, single, 0)
	}
	if errors.Is(err, errSeparated) && options.Decay == 0 {
		return l.fallbackRidge(ctx, t, options)
	} else if err != nil {
		return nil, err
	}
	l.Decay, l.weights = options.Decay, weights
	return l, nil
}

func (t *training) maximumLikelihood(ctx context.Context, d *data.Dataset, decay float64) ([][]float64, error) {
	p := d.Parts()
	if decay == 0 && d.Len() <= t.varying() {
		return nil, errSeparated
	}
	if unknowns := (len(p.Classes) - 1) * len(p.Names); unknowns > maxUnknowns {
		return nil, fmt.Errorf("the fit has %d weights, and the limit is %d; select some features, or set a Penalty",
			unknowns, maxUnknowns)
	}
	if err := memory.Reserve(8 * float64(d.Len()) * float64(1+len(p.Names))); err != nil {
		return nil, err
	}
	r := newRegression(t.inputs, t.labels.Prior, p.Features, p.Truth)
	weights, err := r.fit(ctx, decay)
	return slices.Collect(slices.Chunk(weights, r.size)), err
}

// check also fills in the defaults.
func (o *Logistic) check() (err error) {
	o.Penalty, err = suggest.Choose("Penalty", o.Penalty, penaltyNone, penaltyRidge, penaltyLASSO, penaltyElastic)
	switch {
	case err != nil:
		return err
	case !(o.Lambda >= 0) || math.IsInf(o.Lambda, 0):
		return fmt.Errorf("Lambda is %v, but must be a positive number", o.Lambda)
	case o.Lambda > 0 && o.Penalty == penaltyNone:
		return errors.New(`Lambda is the strength of a Penalty; set one, such as Penalty: "lasso"`)
	case o.Decay != 0 && o.Penalty != penaltyNone:
		return errors.New("Decay and Penalty are both set; give a Penalty's strength as Lambda")
	case o.Alpha != 0 && o.Penalty != penaltyElastic:
		return errors.New(`Alpha mixes two penalties, and needs Penalty: "elastic"`)
	case o.Alpha != 0 && !(o.Alpha >= 0.001 && o.Alpha <= 1):
		return fmt.Errorf(`Alpha is %v, but must be between 0.001 and 1; for less, use Penalty: "ridge"`, o.Alpha)
	case o.Folds < 0 || o.Folds == 1:
		return fmt.Errorf("Folds is %d, but must be at least 2", o.Folds)
	case o.Penalty == penaltyLASSO:
		o.Alpha = 1
	case o.Penalty == penaltyElastic:
		o.Alpha = cmp.Or(o.Alpha, 0.5)
	}
	o.Folds = cmp.Or(o.Folds, tuning.DefaultFolds)
	return checkDecay(o.Decay)
}

func (o *Logistic) wildRule(d *data.Dataset) wildRule {
	switch {
	case o.KeepWild:
		return noWild
	case o.Penalty != penaltyNone && 4*len(d.Parts().Names) > d.Len():
		return hidingWild
	}
	return everyWild
}

func checkDecay(decay float64) error {
	if !(decay >= 0) || math.IsInf(decay, 0) {
		return fmt.Errorf("Decay is %v, but must be zero or a positive number", decay)
	}
	return nil
}

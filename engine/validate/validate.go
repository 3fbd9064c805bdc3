package validate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// CV says how cases are divided into folds.
//
//cadxlab:options CV
type CV struct {
	Folds    int    // the number of folds; 10 by default. The number of cases gives leave-one-out
	Repeats  int    // how many times to cross-validate, each time with new folds; 1 by default
	By       string // a column, such as a site, each of whose values is one fold
	Seed     int
	TrainAll bool // train on every row outside a fold, although the pooled AUC may then be biased
	Apparent bool // allow leakage, to study its bias; a result that has any is labelled apparent
}

const mostRepeats = 1000

// CrossValidate scores each row with a classifier that was trained without its case. The
// folds are stratified by class, keep each case together, and run in parallel. It refuses a
// classifier that has seen a held-out case, and features that were selected with one.
//
// The scores remember their folds. The first time that you ask for a confidence interval, each
// fold is trained once more, to measure how much the training adds to the variance.
// With Repeats, roc and compare average the AUC over the repeats. With By, each site is
// scored by a model that was trained on the other sites, and roc gives the AUC within sites.
//
//	s := crossValidate(example("wdbc"), func(d *Dataset) Classifier { return trainLDA(d) }, CV{Folds: 5})
//	roc(s)
//
//cadxlab:verb crossValidate
func CrossValidate(ctx context.Context, d *data.Dataset, trainer data.Trainer, options CV) (data.Scores, error) {
	if err := checkPipeline(d, trainer, options); err != nil {
		return data.Scores{}, err
	}
	plans, err := newPlans(d, options)
	if err != nil {
		return data.Scores{}, err
	}
	folds := len(plans[0].names)
	task := parallel.Begin(ctx, "crossValidate", len(plans)*folds)
	defer task.End()
	parts, err := parallel.Map(ctx, len(plans)*folds, func(ctx context.Context, job int) (data.Scores, error) {
		defer task.Advance(1)
		p := plans[job/folds]
		fold := job % folds
		s, err := p.scoreFold(ctx, trainer, fold)
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("fold %s: %w", p.names[fold], err)
		}
		return s, err
	})
	if err != nil {
		return data.Scores{}, err
	}
	repeats := make([]data.Scores, len(plans))
	for r, p := range plans {
		if repeats[r], err = p.pool(parts[r*folds:][:folds]); err != nil {
			return data.Scores{}, err
		}
	}
	return record(plans, trainer, parts, repeats)
}

func checkPipeline(d *data.Dataset, trainer data.Trainer, options CV) error {
	if trainer == nil {
		return errors.New("the trainer is nil; pass a function such as func(d *Dataset) Classifier { return " +
			"trainLDA(d) }")
	}
	if err := d.CheckTrainable(); err != nil {
		return err
	}
	if rows := d.ChosenWith(); rows > 0 && !options.Apparent {
		return fmt.Errorf("selectFeatures chose these features with %d of these %d rows, so %w. "+
			"Pass the data with all its features, and select inside the trainer: "+
			"func(d *Dataset) Classifier { return selectFeatures(d, Selection{SkipEstimate: true}) }. "+
			"If you fixed the features in advance, Select them before you call selectFeatures",
			rows, d.Len(), data.ErrLeak)
	}
	return nil
}

// newPlans makes the folds of each repeat.
func newPlans(d *data.Dataset, options CV) ([]*plan, error) {
	const bytesPerScore = 64
	count := cmp.Or(options.Repeats, 1)
	switch {
	case count < 1 || count > mostRepeats:
		return nil, fmt.Errorf("Repeats is %d, but must be from 1 to %d", count, mostRepeats)
	case count > 1 && options.By != "":
		return nil, errors.New("set Repeats or By, not both: the folds of By are the same every time")
	}
	if err := memory.Reserve(bytesPerScore * float64(count) * float64(d.Len())); err != nil {
		return nil, err
	}
	plans := make([]*plan, count)
	first := options.Seed
	for r := range plans {
		if r > 0 {
			options.Seed = int(seed.Mix(first, "repeat", r))
		}
		var err error
		if plans[r], err = newPlan(d, options); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// record returns the typical repeat's scores, with all that their intervals need.
func record(plans []*plan, trainer data.Trainer, parts, repeats []data.Scores) (data.Scores, error) {
	typical, err := typicalRepeat(repeats)
	if err != nil {
		return data.Scores{}, err
	}
	p := plans[typical]
	s := repeats[typical].Clone()
	s.Notes = foldNotes(parts)
	if slices.ContainsFunc(parts, func(part data.Scores) bool { return slices.Contains(part.Seen, true) }) {
		s.Seen = slices.Repeat([]bool{true}, s.Len())
	}
	// Refits are of the first repeat, so that two cross-validations with one seed have the same folds.
	first := repeats[0]
	variants := data.Variants{
		Refits: func(ctx context.Context) (*data.Refits, error) { return plans[0].refit(ctx, trainer, first) },
	}
	if len(repeats) > 1 {
		variants.Repeats = repeats
	}
	v := data.Validation{Fold: slices.Clone(p.fold), Names: slices.Clone(p.names), Data: p.data, Trainer: trainer}
	if p.sites {
		v.By = p.options.By
	}
	if p.sites && s.Prior != nil {
		for _, part := range parts {
			variants.Priors = append(variants.Priors, part.Prior)
		}
	}
	return s.Validated(v, variants), nil
}

// typicalRepeat returns the repeat whose area is nearest to the mean of them all.
func typicalRepeat(repeats []data.Scores) (typical int, err error) {
	if len(repeats) == 1 {
		return 0, nil
	}
	areas := make([]float64, len(repeats))
	mean := 0.0
	for r, s := range repeats {
		if areas[r], err = meanArea(s); err != nil {
			return 0, err
		}
		mean += areas[r] / float64(len(repeats))
	}
	for r, area := range areas {
		if math.Abs(area-mean) < math.Abs(areas[typical]-mean) {
			typical = r
		}
	}
	return typical, nil
}

// meanArea returns the area that roc would give, or its mean over the pairs of classes.
func meanArea(s data.Scores) (float64, error) {
	classes := len(s.Classes)
	if classes == 2 {
		return roc.Area(s)
	}
	sum := 0.0
	for high := range classes {
		for low := range high {
			two, err := s.Versus(s.Classes[high], s.Classes[low])
			if err != nil {
				return 0, err
			}
			area, err := roc.Area(two)
			if err != nil {
				return 0, err
			}
			sum += area
		}
	}
	return sum / float64(classes*(classes-1)/2), nil
}

// Package pipeline prepares features with steps that are learnt along with a classifier.
//
// [New] wraps a trainer. Whenever that trainer is called, as it is once in each fold of a
// cross-validation, the steps are learnt from its training rows alone. They are stored
// in the [Model], which then prepares each new row by itself: no step learns from the
// rows that it scores.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/correlate"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Prepare lists the steps of a pipeline. They run in this order.
//
//cadxlab:type Prepare
type Prepare struct {
	// Harmonise names the column of scanners or sites, whose differences in each feature's
	// mean and variance ComBat removes. A row from a scanner that training did not have is
	// left as it is. The column itself is no longer a feature.
	Harmonise string
	Leave     []string // features that Harmonise does not change, such as age; it never changes one of two values

	// MaxCorrelation, such as 0.9, drops each feature that is constant, or whose correlation
	// with an earlier one that is kept is larger in size.
	MaxCorrelation float64
	Correlation    string // "pearson" (the default) or "spearman"
}

// A Model is a classifier with the steps that prepare its features.
//
//cadxlab:type Pipeline
type Model struct {
	steps steps
	inner data.Classifier
}

// steps are all that was learnt before the classifier.
type steps struct {
	Names   []string       `json:"names"`   // of the features that are read
	Offered int            `json:"offered"` // how many the training data had
	Kept    int            `json:"kept"`    // and how many of them reached the classifier
	ComBat  *Harmonisation `json:"combat,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	Seen    *data.Seen     `json:"seen,omitempty"`
}

// New returns a trainer that learns the steps from its training rows, and then trains a
// classifier on the prepared rows. Give it to crossValidate, so that no step sees a
// held-out row, or call it to get a model that can be saved.
//
//	trainer := pipeline(Prepare{MaxCorrelation: 0.9}, func(d *Dataset) Classifier { return trainLDA(d) })
//	roc(crossValidate(example("wdbc"), trainer))
//
//cadxlab:verb pipeline
func New(options Prepare, trainer data.Trainer) (data.Trainer, error) {
	if err := options.check(trainer); err != nil {
		return nil, err
	}
	options.Leave = slices.Clone(options.Leave)
	return func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		m, err := Train(ctx, d, options, trainer)
		if err != nil {
			return nil, err
		}
		return m, nil
	}, nil
}

func (o *Prepare) check(trainer data.Trainer) (err error) {
	switch {
	case trainer == nil:
		return errors.New("the trainer is nil")
	case !(o.MaxCorrelation >= 0 && o.MaxCorrelation <= 1):
		return fmt.Errorf("MaxCorrelation is %v, but must be above 0 and at most 1", o.MaxCorrelation)
	case o.Harmonise == "" && o.MaxCorrelation == 0:
		return errors.New("there is no step; set Harmonise, MaxCorrelation or both")
	case o.Harmonise == "" && len(o.Leave) > 0:
		return errors.New("Leave names features that Harmonise does not change; set Harmonise too")
	}
	o.Correlation, err = suggest.Choose("Correlation", o.Correlation, "pearson", "spearman")
	return err
}

// Train learns the steps and the classifier from the same rows.
func Train(ctx context.Context, d *data.Dataset, options Prepare, trainer data.Trainer) (*Model, error) {
	if err := errors.Join(options.check(trainer), d.CheckTrainable()); err != nil {
		return nil, err
	}
	s := steps{Names: d.Names(), Offered: len(d.Names()), Seen: data.SeenIn(d)}
	if options.Harmonise != "" {
		if err := s.learnComBat(ctx, d, options); err != nil {
			return nil, err
		}
	}
	prepared, _, err := s.apply(d)
	if err != nil {
		return nil, err
	}
	if options.MaxCorrelation > 0 {
		if prepared, err = uncorrelated(ctx, prepared, options); err != nil {
			return nil, err
		}
	}
	inner, err := trainer(ctx, prepared)
	if err != nil {
		return nil, err
	} else if inner == nil {
		return nil, errors.New("the trainer returned nil; it must return a Classifier")
	}
	// A classifier that selects features spares new tables the others.
	needed := prepared.Names()
	s.Kept = len(needed)
	if m, ok := inner.(model.Model); ok {
		chosen := m.Names()
		needed = slices.DeleteFunc(needed, func(name string) bool { return !slices.Contains(chosen, name) })
	}
	s.keep(needed)
	return &Model{s, inner}, nil
}

// uncorrelated returns the features that pass the correlation filter.
func uncorrelated(ctx context.Context, d *data.Dataset, options Prepare) (*data.Dataset, error) {
	units, err := correlate.Units(ctx, d.Parts().Features, options.Correlation == "spearman")
	if err != nil {
		return nil, err
	}
	limit := min(options.MaxCorrelation, 1-1e-12)
	path := simd.Best() // at 1, duplicates still go
	var kept []int
	for j, unit := range units {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		alike := func(earlier int) bool { return math.Abs(path.Dot(unit, units[earlier])) > limit }
		if unit != nil && !slices.ContainsFunc(kept, alike) {
			kept = append(kept, j)
		}
	}
	if kept == nil {
		return nil, errors.New("every feature is constant in the training rows")
	}
	return d.WithFeatures(kept), nil
}

// keep forgets all features but some, which are in the same order.
func (s *steps) keep(names []string) {
	var positions []int
	for j, name := range s.Names {
		if len(positions) < len(names) && names[len(positions)] == name {
			positions = append(positions, j)
		}
	}
	s.Names = names
	if s.ComBat != nil {
		s.ComBat.keep(positions)
	}
}

// apply returns prepared rows, and any note on them.
func (s *steps) apply(d *data.Dataset) (*data.Dataset, []string, error) {
	narrow, err := d.Narrow(s.Names)
	if err != nil || s.ComBat == nil {
		return narrow, nil, err
	}
	scanners, err := d.Text(s.ComBat.Column)
	if err != nil {
		return nil, nil, fmt.Errorf(
			"harmonising needs each row's scanner; load the table with Keep: []string{%q}: %w", s.ComBat.Column, err)
	}
	p := narrow.Parts()
	var notes []string
	p.Features, notes = s.ComBat.apply(p.Features, scanners)
	prepared, err := data.New(p)
	return prepared, notes, err
}

// Score prepares rows, and scores them with the classifier.
func (m *Model) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	if m.Inner() == nil {
		return data.Scores{}, data.ErrUntrained
	}
	prepared, notes, err := m.steps.apply(d)
	if err != nil {
		return data.Scores{}, err
	}
	s, err := m.inner.Score(ctx, prepared)
	switch {
	case err != nil:
		return data.Scores{}, err
	case s.Len() != d.Len():
		return data.Scores{}, fmt.Errorf("the classifier gave %d scores for %d rows", s.Len(), d.Len())
	case s.Truth == nil: // a classifier of the user's own may give bare values
		bare := s
		s = data.ScoresOf(d, bare.Value)
		s.Posterior, s.Prior = bare.Posterior, bare.Prior
	}
	s = s.WithRows(d)
	s.Notes = slices.Concat(m.steps.Notes, notes, s.Notes)
	err = m.steps.Seen.Mark(&s, d)
	return s, err
}

// Posterior returns each row's probability of each class.
func (m *Model) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return model.PosteriorOf(ctx, m, d)
}

// Prepared returns rows as the classifier gets them.
func (m *Model) Prepared(_ context.Context, d *data.Dataset) (*data.Dataset, error) {
	if m.Inner() == nil {
		return nil, data.ErrUntrained
	}
	prepared, _, err := m.steps.apply(d)
	return prepared, err
}

// Inner returns the classifier that was trained on the prepared rows.
func (m *Model) Inner() data.Classifier {
	if m == nil {
		return nil
	}
	return m.inner
}

// Names returns the features that a new table needs.
func (m *Model) Names() []string {
	if m == nil {
		return nil
	}
	return slices.Clone(m.steps.Names)
}

// Classes returns the classes' names, the reference first.
func (m *Model) Classes() []string { return model.ClassesOf(m.Inner()) }

// Describe names the kind of classifier, as a legend does.
func (m *Model) Describe() string { return "Pipeline" }

// Summary says what a pipeline learnt.
type Summary struct {
	Offered, Kept int            // features in the training data, and those that reached the classifier
	ComBat        *Harmonisation // nil without Harmonise; it is read-only
	Notes         []string
}

// Summary returns that of a trained pipeline.
//
//cadxlab:hide
func (m *Model) Summary() Summary {
	return Summary{m.steps.Offered, m.steps.Kept, m.steps.ComBat, slices.Clone(m.steps.Notes)}
}

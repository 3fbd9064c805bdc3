package validate

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// refit trains once without each fold and the next, and scores both. It returns nil if
// too little is left to train on, or if the trainer no longer gives the usual scores, as when
// it is random or a variable that it reads has changed. Intervals then use a fixed, wider rule.
func (p *plan) refit(ctx context.Context, trainer data.Trainer, usual data.Scores) (*data.Refits, error) {
	folds := len(p.names)
	if folds < 3 {
		return nil, nil
	}
	task := parallel.Begin(ctx, "refitting the folds for the interval", folds+1)
	defer task.End()
	withoutNext := make([]data.Scores, folds)
	withoutPrevious := make([]data.Scores, folds)
	repeatable := false
	err := parallel.For(ctx, folds+1, func(ctx context.Context, fold int) (err error) {
		defer task.Advance(1)
		if fold == folds {
			repeatable, err = p.isRepeatable(ctx, trainer, usual)
			return err
		}
		next := (fold + 1) % folds
		withoutNext[fold], withoutPrevious[next], err = p.scorePair(ctx, trainer, fold, next)
		return err
	})
	if err != nil || !repeatable {
		return nil, ctx.Err()
	}
	refits := &data.Refits{Fold: p.fold, Usual: usual}
	if refits.WithoutNext, err = p.pool(withoutNext); err != nil {
		return nil, nil
	}
	if refits.WithoutPrevious, err = p.pool(withoutPrevious); err != nil {
		return nil, nil
	}
	return refits, nil
}

// isRepeatable reports whether the trainer still gives the first fold its usual scores.
func (p *plan) isRepeatable(ctx context.Context, trainer data.Trainer, usual data.Scores) (bool, error) {
	const rounding = 1e-9
	again, err := p.scoreFold(ctx, trainer, 0)
	_, rows := data.Partition(p.fold, 0)
	now, before := again.Value, usual.Value
	if usual.LogOdds != nil {
		now, before = again.LogOdds, usual.LogOdds
	}
	return slices.EqualFunc(now, rows, func(x float64, row int) bool {
		return x == before[row] || math.Abs(x-before[row]) <= rounding
	}), err
}

// scorePair returns the scores of two folds, by a classifier that was trained on neither.
func (p *plan) scorePair(ctx context.Context, trainer data.Trainer, a, b int) (first, second data.Scores, err error) {
	training := make([]int, 0, len(p.fold))
	var test []int
	var positions [2][]int // of each fold's rows in test
	for row, fold := range p.fold {
		switch fold {
		case a:
			positions[0] = append(positions[0], len(test))
			test = append(test, row)
		case b:
			positions[1] = append(positions[1], len(test))
			test = append(test, row)
		default:
			training = append(training, row)
		}
	}
	s, err := p.trainAndScore(ctx, trainer, training, test)
	if err != nil {
		return first, second, err
	}
	return s.Subset(positions[0]), s.Subset(positions[1]), nil
}

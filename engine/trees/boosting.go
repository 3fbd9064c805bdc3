package trees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/tuning"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Boosting holds the options of trainBoosting.
//
//cadxlab:options Boosting
type Boosting struct {
	Rounds   int     // by default held-out cases choose, up to 2,000
	Rate     float64 // the share of each tree's step that is taken; by default 0.05, rising to 0.13 with the rows
	Depth    int     // of each tree; by default 3, rising to 7 with the rows
	MinLeaf  int     // about the fewest rows in a leaf; by default 5, rising to 100 with the rows
	Features int     // drawn for each tree; by default 3.5 times the root of their number, rising to 14 times
	Sample   float64 // the share of the rows that is drawn for each tree; 0.5 by default
	Seed     int
}

const mostRounds = 2000

// TrainBoosting fits gradient-boosted trees to the log loss (Friedman, 2002), by Newton
// steps, for any number of classes.
//
// Held-out cases choose the number of rounds. Five models each leave out a fifth of the
// cases, and the result is the mean of their logits. With 2,000 cases, and as many rows
// of each class, there is one model, which leaves out a tenth. Given Rounds, none are held out.
//
//	fit, held := example("wdbc").Split(0.7, 1)
//	roc(trainBoosting(fit).Score(held))
//
//cadxlab:verb trainBoosting
func TrainBoosting(ctx context.Context, d *data.Dataset, options Boosting) (*Ensemble, error) {
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	p := d.Parts()
	if err := options.check(len(p.Names)); err != nil {
		return nil, err
	}
	if err := memory.Reserve(tuning.DefaultFolds * float64(d.Len()) * float64(40+16*len(p.Classes))); err != nil {
		return nil, err
	}
	most := maxBins
	if d.Len() <= 400 { // few rows cannot place a threshold more finely, and fewer bins are faster
		most = 32
	}
	b, err := newBins(ctx, p.Features, most)
	if err != nil {
		return nil, err
	}
	options.fill(b)
	e := newEnsemble(methodBoosting, d, b)
	boosters := options.newBoosters(b, p, e)
	if e.Rounds, e.InnerLoss, err = options.run(ctx, boosters, e); err != nil {
		return nil, err
	}
	e.Rate = options.Rate
	share := 1 / float64(len(boosters))
	for _, m := range boosters {
		for k, logit := range m.start {
			e.base[k] += share * logit
		}
		for _, t := range m.trees[:e.Rounds*len(m.logits)] {
			e.add(t, share)
		}
	}
	return e.finish(), nil
}

func (o *Boosting) check(features int) error {
	const deepest = 30
	switch {
	case !(o.Rate >= 0 && o.Rate <= 1):
		return fmt.Errorf("Rate is %v, but must be above 0 and at most 1", o.Rate)
	case !(o.Sample >= 0 && o.Sample <= 1):
		return fmt.Errorf("Sample is %v, but must be above 0 and at most 1", o.Sample)
	}
	return errors.Join(checkCount("Rounds", o.Rounds, maxTrees), checkCount("Features", o.Features, features),
		checkCount("MinLeaf", o.MinLeaf, math.MaxInt32), checkCount("Depth", o.Depth, deepest))
}

// fill sets the defaults, which move evenly in the logarithm from 300 rows to 30,000.
// Small tables get slow learning and small trees. docs/classifiers.md has the values and their accuracy.
func (o *Boosting) fill(b *bins) {
	size := min(max(math.Log10(float64(b.rows)/300)/2, 0), 1)
	o.Rate = cmp.Or(o.Rate, 0.05*math.Pow(2.6, size))
	o.Depth = cmp.Or(o.Depth, 3+int(math.Round(4*size)))
	o.MinLeaf = cmp.Or(o.MinLeaf, min(int(5*math.Pow(20, size)), 1+b.rows/15))
	few := 3.5 * math.Sqrt(float64(len(b.varying)))
	o.Features = min(cmp.Or(o.Features, int(math.Ceil(few*math.Pow(4, size)))), len(b.varying))
	o.Sample = cmp.Or(o.Sample, 0.5)
}

// newBoosters returns the models that are averaged. If the cases are too few to hold any
// out, it sets Rounds.
func (o *Boosting) newBoosters(b *bins, p data.Parts, e *Ensemble) (boosters []*booster) {
	const plenty, fixedRounds = 2000, 30
	fold, models := make([]int, b.rows), 0
	if o.Rounds == 0 {
		rarest := float64(len(data.GroupCases(p.Case, p.Truth).Class))
		for _, prior := range e.labels.Prior {
			rarest = min(rarest, prior*float64(b.rows))
		}
		if rarest < plenty {
			fold, models = tuning.Folds(p.Case, p.Truth, tuning.DefaultFolds, o.Seed)
		} else {
			fold, models = tuning.Folds(p.Case, p.Truth, 10, o.Seed)
			models = min(models, 1)
		}
	}
	if models == 0 {
		if o.Rounds == 0 {
			o.Rounds = fixedRounds
			e.labels.Notes = append(e.labels.Notes,
				fmt.Sprintf("A class has too few cases to choose the number of rounds, so it is %d.", fixedRounds))
		}
		return []*booster{newBooster(b, p, *o, func(int) bool { return false }, seed.New(o.Seed, "trainBoosting"))}
	}
	for m := range models {
		heldOut := func(row int) bool { return fold[row] == m }
		boosters = append(boosters, newBooster(b, p, *o, heldOut, seed.New(o.Seed, "trainBoosting", m)))
	}
	return boosters
}

// run boosts until Rounds, or until the held-out loss has stopped falling. It returns the
// rounds to keep, and that loss.
func (o *Boosting) run(ctx context.Context, boosters []*booster, e *Ensemble) (rounds int, loss float64, err error) {
	const slack = 1e-3 // the share of the loss that it must fall by, within the patience
	patience := int(math.Ceil(min(1.5/o.Rate, mostRounds)))
	limit := cmp.Or(o.Rounds, mostRounds)
	task := parallel.Begin(ctx, "trainBoosting", limit)
	defer task.End()
	held := 0
	for _, m := range boosters {
		held += len(m.held)
	}
	var losses []float64
	for improved := 0; len(losses) < limit && (o.Rounds > 0 || len(losses) <= improved+patience); {
		err := parallel.For(ctx, len(boosters), func(ctx context.Context, m int) error {
			return boosters[m].round(ctx)
		})
		if err != nil {
			return 0, 0, err
		}
		loss = 0
		for _, m := range boosters {
			loss += m.heldLoss() / float64(max(held, 1))
		}
		losses = append(losses, loss)
		if loss < losses[improved]*(1-slack)-1e-5 {
			improved = len(losses) - 1
		}
		task.Advance(1)
	}
	if o.Rounds > 0 {
		return o.Rounds, 0, nil
	}
	if len(losses) == limit {
		e.labels.Notes = append(e.labels.Notes,
			fmt.Sprintf("Boosting was still improving after %d rounds. A larger Rate or Depth may do better.", limit))
	}
	chosen := tuning.Choose(losses, held)
	return chosen + 1, losses[chosen], nil
}

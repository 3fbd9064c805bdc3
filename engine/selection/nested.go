package selection

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// setEstimate records the outer folds. The names of their features were chosen with d's rows too.
func (r *Result) setEstimate(nested estimate, d *data.Dataset, options Options) {
	r.Scores = nested.scores.WithRows(d)
	r.AUC = new(roc.Ranker).AUC(r.Scores.Value, r.Scores.Truth)
	r.Notes = slices.Concat(r.Notes, r.Scores.Notes)
	for _, features := range nested.features {
		r.FoldFeatures = append(r.FoldFeatures, data.ChosenBy(r.seen, features))
	}
	r.Frequency = frequencies(r.Features, r.FoldFeatures)
	options.SkipEstimate = true
	v := r.Scores.Validation
	v.Data, v.Recipe = d, options
	v.Trainer = func(ctx context.Context, d *data.Dataset) (data.Classifier, error) { return Select(ctx, d, options) }
}

// An estimate is the outcome of the outer folds.
type estimate struct {
	scores   data.Scores
	features [][]string
}

// A scorer is a function as a Classifier.
type scorer func(ctx context.Context, d *data.Dataset) (data.Scores, error)

func (f scorer) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) { return f(ctx, d) }

func (p *plan) estimate(ctx context.Context, table, index *data.Dataset, task *parallel.Task) (estimate, error) {
	var mu sync.Mutex
	chosenWithout := map[int][]string{} // by one of the held-out rows
	trainer := func(ctx context.Context, part *data.Dataset) (data.Classifier, error) {
		training := sampleOf(table, part)
		r, err := p.choose(ctx, training, task)
		if err != nil {
			return nil, err
		}
		narrow, err := table.Narrow(r.Features)
		return scorer(func(ctx context.Context, part *data.Dataset) (data.Scores, error) {
			rows := sampleOf(table, part).rows
			if slices.Contains(training.rows, rows[0]) {
				return r.Classifier.Score(ctx, narrow.Subset(rows))
			}
			mu.Lock()
			chosenWithout[rows[0]] = r.Features
			mu.Unlock()
			return r.Classifier.Score(ctx, narrow.HeldOutPart(rows))
		}), err
	}
	scores, err := validate.CrossValidate(ctx, index, trainer, validate.CV{Folds: p.OuterFolds, Seed: p.Seed})
	if err != nil {
		return estimate{}, err
	}
	e := estimate{scores, make([][]string, p.OuterFolds)}
	for row, features := range chosenWithout {
		e.features[scores.Validation.Fold[row]] = features
	}
	return e, nil
}

func frequencies(chosen []string, folds [][]string) []Frequency {
	counts := map[string]int{}
	for _, feature := range chosen {
		counts[feature] = 0
	}
	for _, feature := range slices.Concat(folds...) {
		counts[feature]++
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(f string) bool {
		return slices.Contains(chosen, f)
	})
	all := make([]Frequency, 0, len(counts))
	for i, feature := range slices.Concat(chosen, others) {
		all = append(all, Frequency{feature, counts[feature], i < len(chosen)})
	}
	slices.SortStableFunc(all, func(a, b Frequency) int { return cmp.Compare(b.Folds, a.Folds) })
	return all
}

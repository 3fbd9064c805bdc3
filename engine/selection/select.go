package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Result is the chosen features and the classifier trained on them, and is a
// Classifier itself. Report AUC: Apparent and Value are biased upward.
//
//cadxlab:type SelectedFeatures
type Result struct {
	Features []string // in order of entry or rank; after a genetic or exhaustive search, in the table's order

	AUC    float64     // of Scores; NaN with SkipEstimate
	Scores data.Scores // each row's, from a selection and classifier that never saw its case

	Apparent float64 // the final classifier's area on the rows that chose its features
	Value    float64 // of the Criterion, for the chosen features
	Wilks    float64 // their Wilks' lambda

	Frequency    []Frequency // of each feature that any search chose, the most frequent first
	FoldFeatures [][]string  // what was chosen in each outer fold
	History      []Step      // of the search on all rows
	Subsets      int         // that it scored

	Method, Criterion, Validation string
	ClassifierName                string          // such as "lda", or "custom"
	Classifier                    data.Classifier // trained on Features alone
	Notes                         []string        // from its fit, and from those of the outer folds

	seen *data.Seen
}

// A Frequency is how often the outer folds chose a feature.
//
//cadxlab:type FeatureFrequency
type Frequency struct {
	Feature string
	Folds   int
	Chosen  bool // by the search on all rows
}

// Select chooses features for two classes, and trains a classifier on them. By
// default it adds features one at a time to a linear discriminant, by its area in
// five inner folds, until no other helps or Count is reached.
//
// An area measured on the rows that chose the features is too high, even when it is
// cross-validated. So AUC and Scores come from repeating the whole selection inside
// each of five outer folds. The rows of a case stay together in all folds.
//
//	pick := selectFeatures(example("wdbc"), Selection{Count: 5})
//	fmt.Println(pick.Features, pick.AUC, pick.Apparent)
//
//cadxlab:verb selectFeatures
func Select(ctx context.Context, d *data.Dataset, options Options) (*Result, error) {
	p, err := newPlan(options, d)
	if err != nil {
		return nil, err
	}
	if rows := data.ChosenWith(d); rows > 0 && !p.SkipEstimate {
		return nil, fmt.Errorf("an earlier selection chose these features with %d of these %d rows, so %w. "+
			"Make both selections, with SkipEstimate: true, inside the trainer of crossValidate", rows, d.Len(), data.ErrLeak)
	}
	index, err := indexOf(d)
	if err != nil {
		return nil, err
	}
	jobs, searches := 2, 1+p.OuterFolds
	if p.SkipEstimate {
		jobs, searches = 1, 1
	}
	task := parallel.Begin(ctx, "selectFeatures", searches*ticksPerSearch)
	defer task.End()
	var r *Result
	var nested estimate
	err = parallel.For(ctx, jobs, func(ctx context.Context, job int) (err error) {
		if job == 0 {
			r, err = p.choose(ctx, sampleOf(d, index), task)
		} else {
			nested, err = p.estimate(ctx, d, index, task)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	fitted, err := r.Score(ctx, d)
	if err != nil {
		return nil, err
	}
	r.AUC, r.Apparent = math.NaN(), new(roc.Ranker).AUC(fitted.Value, d.Truth())
	r.seen, r.Notes = data.SeenIn(d), fitted.Notes
	r.Features = data.Chosen(d, r.Features)
	if !p.SkipEstimate {
		r.setEstimate(nested, d, options)
	}
	return r, nil
}

// setEstimate records the outer folds. The names of their features were chosen with d's rows too.
func (r *Result) setEstimate(nested estimate, d *data.Dataset, options Options) {
	r.Scores = data.WithRows(nested.scores, d)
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

// choose searches a sample, and trains the classifier on it.
func (p *plan) choose(ctx context.Context, rows sample, task *parallel.Task) (*Result, error) {
	s, err := runSearch(ctx, p, rows, task)
	if err != nil {
		return nil, err
	}
	d, err := rows.dataset(s.subset)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Features: d.Names(), Value: s.merit.value, Wilks: s.merit.wilks, History: s.history, Subsets: s.scored,
		Method: p.Method, Criterion: p.Criterion, Validation: p.Validation, ClassifierName: p.Classifier,
	}
	r.Classifier, err = train(ctx, p.Trainer, d)
	return r, err
}

var errEmpty = errors.New("this selection is empty; make one with selectFeatures")

// Score scores rows with the classifier that was trained on the chosen features.
// The data needs only those.
func (r *Result) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	if r == nil || r.Classifier == nil {
		return data.Scores{}, errEmpty
	}
	chosen, err := data.Narrow(d, r.Features)
	if err != nil {
		return data.Scores{}, err
	}
	s, err := scoreWith(ctx, r.Classifier, chosen)
	if err != nil {
		return s, err
	}
	s = data.WithRows(s, d)
	err = r.seen.Mark(&s, d)
	return s, err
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
		narrow, err := data.Narrow(table, r.Features)
		return scorer(func(ctx context.Context, part *data.Dataset) (data.Scores, error) {
			rows := sampleOf(table, part).rows
			if slices.Contains(training.rows, rows[0]) {
				return r.Classifier.Score(ctx, data.Subset(narrow, rows))
			}
			mu.Lock()
			chosenWithout[rows[0]] = r.Features
			mu.Unlock()
			return r.Classifier.Score(ctx, data.HeldOutPart(narrow, rows))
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
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(f string) bool { return slices.Contains(chosen, f) })
	all := make([]Frequency, 0, len(counts))
	for i, feature := range slices.Concat(chosen, others) {
		all = append(all, Frequency{feature, counts[feature], i < len(chosen)})
	}
	slices.SortStableFunc(all, func(a, b Frequency) int { return cmp.Compare(b.Folds, a.Folds) })
	return all
}

package selection

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Result holds the chosen features and the classifier that was trained on them. It is a
// Classifier itself. Report its AUC, because Apparent and Value are biased upward.
//
//cadxlab:type SelectedFeatures
type Result struct {
	Features []string // in order of entry or rank; after a genetic or exhaustive search, in the table's order

	AUC    float64     // the nested cross-validated AUC, from Scores; NaN with SkipEstimate
	Scores data.Scores // each row's score, from a selection and a classifier that never saw its case

	Apparent float64 // the final classifier's AUC on the rows that chose its features
	Value    float64 // of the Criterion, for the chosen features
	Wilks    float64 // their Wilks' lambda

	Frequency    []Frequency // of each feature that any search chose, the most frequent first
	FoldFeatures [][]string  // what was chosen in each outer fold
	History      []Step      // of the search on all rows
	Subsets      int         // the number of subsets that this search evaluated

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

// Select chooses features for two classes, and trains a classifier on them. By default
// it adds features one at a time to a linear discriminant, judged by its AUC in five inner
// folds. It stops when no other feature helps, or when Count is reached.
//
// An AUC that is measured on the rows that chose the features is too high, even when it is
// cross-validated. So AUC and Scores come from nested cross-validation: the whole selection is
// repeated inside each of five outer folds. The rows of a case stay together in all folds.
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
	if rows := d.ChosenWith(); rows > 0 && !p.SkipEstimate {
		return nil, fmt.Errorf("an earlier selection chose these features with %d of these %d rows, so %w. "+
			"Make both selections, with SkipEstimate: true, inside the trainer of crossValidate",
			rows, d.Len(), data.ErrLeak)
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
	r.AUC = math.NaN()
	r.Apparent = new(roc.Ranker).AUC(fitted.Value, d.Truth())
	r.seen = data.SeenIn(d)
	r.Notes = fitted.Notes
	r.Features = d.Chosen(r.Features)
	if !p.SkipEstimate {
		r.setEstimate(nested, d, options)
	}
	return r, nil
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
	chosen, err := d.Narrow(r.Features)
	if err != nil {
		return data.Scores{}, err
	}
	s, err := scoreWith(ctx, r.Classifier, chosen)
	if err != nil {
		return s, err
	}
	s = s.WithRows(d)
	err = r.seen.Mark(&s, d)
	return s, err
}

// Package explain says which features a classifier's scores come from.
//
// A row is compared with each of some reference rows. The difference between their two
// scores is shared out among the features, and the shares are averaged over the reference
// rows. So a row's parts add up to its score less the reference rows' mean score.
//
// How a difference is shared depends on the classifier:
//
//   - Linear classifiers and trees get exact Shapley values, of the log-odds or, in a forest,
//     of the probability (Lundberg and others, 2020).
//   - Networks get the rescale rule of DeepLIFT, which approximates those (Shrikumar,
//     Greenside and Kundaje, 2017).
//   - Any other classifier gets Shapley values by sampling orders of the features.
//
// Shares pass between log-odds and probability in proportion, for each pair of rows.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options say what is explained.
//
//cadxlab:options Explain
type Options struct {
	Scale string // "score" (the default), which is usually a probability, or "log-odds"
	Class string // whose probability is explained; by default class 1

	// Reference has the rows that each row is compared with, such as the training data.
	// By default they are the rows that are explained.
	Reference *data.Dataset
	// References is how many of them are drawn. By default it is about 100, or 2,000 for a linear
	// classifier, and fewer if many rows are explained or the classifier is your own.
	References int
	// Correlation is the size of Spearman's correlation from which features form a group;
	// 0.7 by default. At 1, only features that rank all rows alike do.
	Correlation float64
	Seed        int
}

const (
	scaleScore   = "score"
	scaleLogOdds = "log-odds"
)

// An Explanation has each feature's part in each row's score, and its importance overall.
// For each row, Baseline plus the sum of its Parts is its score.
//
//cadxlab:type Explanation
type Explanation struct {
	Features []string
	Parts    [][]float64 // for each row, one for each of Features
	Baseline float64     // the mean score of the reference rows
	Scores   []float64   // of the rows

	Importance []float64 // for each of Features, the mean size of its parts
	Groups     []Group   // of correlated features, the most important first

	Scale      string // such as "probability of malignant"
	Method     string
	References int
	Notes      []string

	rows *data.Dataset // with just Features
}

// Explain returns each feature's part in each row's score, for any classifier. The parts add
// up to the score, less the mean score. Correlated features share their credit by chance,
// so overall importance is given for groups of them.
//
// It describes the classifier, and not what causes a disease.
//
//	data := example("wdbc")
//	e := explain(trainLogistic(data, Logistic{Penalty: "lasso"}), data)
//	show(e, e.Row(0))
//
//cadxlab:verb explain
func Explain(ctx context.Context, c data.Classifier, d *data.Dataset, options Options) (*Explanation, error) {
	if err := options.check(c, d); err != nil {
		return nil, err
	}
	rows, err := newSample(ctx, c, d, options)
	if err != nil {
		return nil, err
	}
	if err := memory.Reserve(8 * float64(d.Len()) * float64(len(rows.names))); err != nil {
		return nil, err
	}
	m := methodFor(rows)
	e := &Explanation{
		Features: rows.names, Scores: rows.onScale(options.Scale), Scale: rows.describe(options.Scale),
		Method: m.name, Notes: rows.notes,
	}
	if e.rows, err = d.Narrow(rows.names); err != nil {
		return nil, err
	}
	e.Parts = slices.Collect(slices.Chunk(make([]float64, d.Len()*len(rows.names)), len(rows.names)))
	if err := e.compare(ctx, c, rows, m, options); err != nil {
		return nil, err
	}
	e.settle()
	// The reference rows may be many where the explained ones are few.
	grouped := rows.prepared
	if options.Reference.Len() > d.Len() {
		if _, grouped, err = unwrap(ctx, c, options.Reference); err != nil {
			return nil, err
		}
	}
	if err := e.summarise(ctx, grouped, options.Correlation); err != nil {
		return nil, err
	}
	return e, nil
}

// check also fills in the defaults.
func (o *Options) check(c data.Classifier, d *data.Dataset) (err error) {
	o.Reference = cmp.Or(o.Reference, d)
	o.Correlation = cmp.Or(o.Correlation, 0.7)
	switch {
	case c == nil:
		return data.ErrUntrained
	case d == nil || d.Len() == 0:
		return errors.New("there are no rows to explain")
	case o.Reference.Len() < 2 && o.Reference == d:
		return errors.New("one row needs others to be compared with; give them, as in Explain{Reference: data}")
	case o.References < 0:
		return fmt.Errorf("References is %d, but must be at least 1", o.References)
	case !(o.Correlation > 0 && o.Correlation <= 1):
		return fmt.Errorf("Correlation is %v, but must be above 0 and at most 1", o.Correlation)
	}
	o.Scale, err = suggest.Choose("Scale", o.Scale, scaleScore, scaleLogOdds)
	return err
}

// compare sets the parts and the baseline.
func (e *Explanation) compare(ctx context.Context, c data.Classifier, rows *sample, m method, options Options) error {
	const fewest, rowsPerTask = 10, simd.Step
	wanted := cmp.Or(options.References, min(max(m.pairs/len(e.Parts), fewest), m.references))
	drawn := seed.New(options.Seed, "explain").Perm(options.Reference.Len())
	drawn = drawn[:min(wanted, len(drawn))]
	slices.Sort(drawn)
	e.References = len(drawn)
	task := parallel.Begin(ctx, "explain", len(e.Parts)*len(drawn))
	defer task.End()
	if m.serial {
		ctx = parallel.WithWorkers(ctx, 1)
	}
	for batch := range slices.Chunk(drawn, simd.Cases) {
		references, err := newSample(ctx, c, options.Reference.Subset(batch), options)
		if err != nil {
			return err
		}
		for _, score := range references.onScale(options.Scale) {
			e.Baseline += score / float64(len(drawn))
		}
		pairs := comparison{rows, references, m.logOdds, options.Scale == scaleLogOdds, len(drawn), options.Seed}
		share, err := m.prepare(ctx, &pairs)
		if err != nil {
			return err
		}
		err = parallel.For(ctx, (len(e.Parts)+rowsPerTask-1)/rowsPerTask, func(ctx context.Context, t int) error {
			parts := e.Parts[t*rowsPerTask : min((t+1)*rowsPerTask, len(e.Parts))]
			defer task.Advance(len(parts) * len(batch))
			return share(ctx, t*rowsPerTask, parts)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// settle makes each row's parts add up exactly. What they miss is rounding, unless the
// score depends on more than the row's features.
func (e *Explanation) settle() {
	const rounding = 1e-3
	rough := false
	for i, parts := range e.Parts {
		missed, size := e.Scores[i]-e.Baseline, 0.0
		for _, part := range parts {
			missed -= part
			size += math.Abs(part)
		}
		rough = rough || math.Abs(missed) > rounding*max(size, 1)
		for j := 0; j < len(parts) && size > 0; j++ {
			parts[j] += missed * math.Abs(parts[j]) / size
		}
	}
	if rough {
		e.Notes = append(e.Notes, "The score depends on more than a row's own features, so the parts are only rough.")
	}
}

// unwrap returns the classifier inside any selections and pipelines, and the rows as it gets them.
func unwrap(ctx context.Context, c data.Classifier, d *data.Dataset) (_ data.Classifier, _ *data.Dataset, err error) {
	for w, ok := c.(model.Wrapper); ok; w, ok = c.(model.Wrapper) {
		if d, err = w.Prepared(ctx, d); err != nil {
			return nil, nil, err
		}
		c = w.Inner()
	}
	return c, d, nil
}

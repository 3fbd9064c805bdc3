package explain

import (
	"context"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/trees"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A method shares out the differences between scores, for one kind of classifier.
type method struct {
	name       string
	logOdds    bool // it shares those, and not the score
	references int  // by default, at most this many,
	pairs      int  // and about this many pairs of rows
	serial     bool // it calls the user's code, which may not be safe in parallel
	prepare    func(ctx context.Context, c *comparison) (sharer, error)
}

// A sharer adds to the parts of up to simd.Step rows, from the first on.
type sharer func(ctx context.Context, first int, parts [][]float64) error

// methodFor gives fewer pairs of rows to the methods for which a pair costs more.
func methodFor(s *sample) method {
	switch c := s.classifier.(type) {
	case *classify.Linear:
		return method{
			name:       "exact Shapley values",
			logOdds:    true,
			references: 2000,
			pairs:      4e6,
			prepare:    linearSharer(c),
		}
	case *trees.Ensemble:
		e := c.Parts()
		return method{
			name:       "exact Shapley values",
			logOdds:    !e.Shares,
			references: 100,
			pairs:      3e4,
			prepare:    treeSharer(e),
		}
	case *classify.Perceptron:
		return method{
			name:       "the rescale rule",
			logOdds:    true,
			references: 100,
			pairs:      1e6,
			prepare:    networkSharer(c.Parts()),
		}
	case *bann.Network:
		if t := c.Parts(); !t.Independent() {
			return method{
				name:       "the rescale rule",
				references: 3 * simd.Step,
				pairs:      1e5,
				prepare:    networkSharer(t),
			}
		}
	}
	// Log-odds are usually nearer a sum than probabilities are, and so need fewer orders.
	return method{
		name:       "sampled Shapley values",
		logOdds:    s.logOdds != nil,
		references: 100,
		pairs:      2e6 / len(s.names),
		serial:     true,
		prepare:    samplingSharer,
	}
}

// byRow returns a sample's features a row at a time, each passed through a function.
func byRow(in data.Inputs, s *sample, read func(j int, x float64) float64) ([][]float64, error) {
	features, err := in.Match(s.prepared)
	if err != nil {
		return nil, err
	}
	rows := slices.Collect(slices.Chunk(make([]float64, s.prepared.Len()*len(features)), len(features)))
	for j, feature := range features {
		for i, x := range feature {
			rows[i][j] = read(j, x)
		}
	}
	return rows, nil
}

func (c *comparison) byRow(in data.Inputs, read func(j int, x float64) float64) (
	rows, references [][]float64, err error,
) {
	if rows, err = byRow(in, c.rows, read); err == nil {
		references, err = byRow(in, c.references, read)
	}
	return rows, references, err
}

// linearSharer gives each feature its weight times its change.
func linearSharer(l *classify.Linear) func(context.Context, *comparison) (sharer, error) {
	in, weights := l.Parts()
	return func(_ context.Context, c *comparison) (sharer, error) {
		rows, references, err := c.byRow(in, in.Standard)
		return func(_ context.Context, first int, parts [][]float64) error {
			width, path := len(in.Names), simd.Best()
			slopes := make([]float64, 1+len(weights))
			totals := make([]float64, len(weights))
			sums := make([]float64, len(weights)*width) // for each class but 0, the weighted sum of the references
			for i, own := range parts {
				clear(totals)
				clear(sums)
				for r, reference := range references {
					c.logitWeights(slopes, first+i, r)
					for k, slope := range slopes[1:] {
						totals[k] += slope
						path.AddScaled(sums[k*width:][:width], slope, reference)
					}
				}
				for k, w := range weights {
					for j, z := range rows[first+i] {
						own[j] += w[1+j] * (totals[k]*z - sums[k*width+j])
					}
				}
			}
			return nil
		}, err
	}
}

// samplingSharer changes a reference row into the explained one a feature at a time, in a
// random order and in its reverse, and gives each feature the mean of its two steps.
func samplingSharer(_ context.Context, c *comparison) (sharer, error) {
	rows, err := c.rows.prepared.Narrow(c.rows.names)
	if err != nil {
		return nil, err
	}
	references, err := c.references.prepared.Narrow(c.rows.names)
	if err != nil {
		return nil, err
	}
	const valuesPerCall = 1 << 20
	width := len(c.rows.names)
	perCall := max(valuesPerCall/(2*(width+1)*width), 1) // reference rows
	if err := memory.Reserve(48 * float64(width) * float64(width)); err != nil {
		return nil, err
	}
	return func(ctx context.Context, first int, parts [][]float64) error {
		for i, own := range parts {
			w := walk{c, rows, references, first + i}
			for start := 0; start < references.Len(); start += perCall {
				if err := w.share(ctx, own, start, min(start+perCall, references.Len())); err != nil {
					return err
				}
			}
		}
		return nil
	}, nil
}

// A walk leads from reference rows to one explained row.
type walk struct {
	*comparison
	explained, starts *data.Dataset
	row               int
}

func (w walk) share(ctx context.Context, parts []float64, first, end int) error {
	steps := len(parts) + 1
	random := seed.New(w.seed, "orders", w.row, first)
	var orders [][]int
	for range end - first {
		order := random.Perm(len(parts))
		orders = append(orders, order, slices.Clone(order))
		slices.Reverse(order)
	}
	p := w.explained.Subset(slices.Repeat([]int{w.row}, len(orders)*steps)).Parts()
	from := w.starts.Parts()
	for o, order := range orders {
		for step, j := range order {
			for at := range step + 1 {
				p.Features[j][o*steps+at] = from.Features[j][first+o/2]
			}
		}
	}
	p.Impute = p.Impute || from.Impute
	mixed, err := data.New(p)
	if err != nil {
		return err
	}
	scored, err := w.rows.classifier.Score(ctx, mixed)
	if err != nil {
		return err
	}
	values, logOdds, err := w.rows.read(scored, mixed.Len())
	if err != nil {
		return err
	}
	for o, order := range orders {
		// A walk that meets a certain score has no log-odds, and shares the score itself.
		pair, along := *w.comparison, logOdds
		pair.from = pair.from && logOdds != nil && w.references.logOdds != nil
		if !pair.from {
			along = values
		}
		weight := pair.weight(w.row, first+o/2) / 2
		for step, j := range order {
			parts[j] += weight * (along[o*steps+step+1] - along[o*steps+step])
		}
	}
	return ctx.Err()
}

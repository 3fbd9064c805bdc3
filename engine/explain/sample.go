package explain

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// A sample is some rows, as the innermost classifier sees and scores them.
type sample struct {
	classifier data.Classifier
	prepared   *data.Dataset
	names      []string // of the features that it reads
	notes      []string

	classes []string
	class   int
	scores  []float64
	logOdds []float64   // nil if the scores are not probabilities
	chances []chance    // of those
	others  [][]float64 // with more than two classes: the log of each other class's share of the rest
}

// A ratioModel gives log likelihood ratios, which stay exact where probabilities round off.
type ratioModel interface {
	LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error)
}

func newSample(ctx context.Context, c data.Classifier, d *data.Dataset, options Options) (_ *sample, err error) {
	s := &sample{class: 1}
	if s.classifier, s.prepared, err = unwrap(ctx, c, d); err != nil {
		return nil, err
	}
	scores, err := c.Score(ctx, d)
	if err != nil {
		return nil, err
	}
	s.names, s.notes = s.prepared.Names(), scores.Notes
	if named, ok := s.classifier.(interface{ Names() []string }); ok {
		s.names = named.Names()
	}
	if len(s.names) == 0 {
		return nil, errors.New("the data has no features")
	}
	s.classes = d.Classes()
	if named, ok := c.(interface{ Classes() []string }); ok && named.Classes() != nil {
		s.classes = named.Classes()
	}
	if options.Class != "" {
		if s.class, err = data.Find("class", options.Class, s.classes); err != nil {
			return nil, err
		}
	}
	if s.scores, s.logOdds, err = s.read(scores, d.Len()); err != nil {
		return nil, err
	}
	if m, ok := s.classifier.(ratioModel); ok && len(scores.Prior) > 2 && scores.Posterior != nil {
		if err := s.readRatios(ctx, m, scores.Prior); err != nil {
			return nil, err
		}
	}
	if s.logOdds == nil && options.Scale == scaleLogOdds {
		return nil, errors.New("the scores have no log-odds, since they are not all probabilities between 0 and 1; " +
			"leave Scale out")
	}
	for _, logOdds := range s.logOdds {
		s.chances = append(s.chances, newChance(logOdds))
	}
	return s, nil
}

func allFinite(values []float64) bool { return scan.FirstNonFinite(values) < 0 }

// read returns the class's scores, and their log-odds if they have any.
func (s *sample) read(scores data.Scores, rows int) (values, logOdds []float64, err error) {
	if scores.Len() != rows || !allFinite(scores.Value) {
		return nil, nil, fmt.Errorf("the classifier must give a finite score for each of %d rows", rows)
	}
	values = slices.Clone(scores.Value)
	switch {
	case len(scores.Posterior) == rows && s.class < len(scores.Posterior[0]):
		for i, row := range scores.Posterior {
			values[i] = row[s.class]
			logOdds = append(logOdds, dist.Logit(values[i]))
		}
	case s.class > 1 || s.class == 0 && scores.Prior == nil:
		return nil, nil, errors.New("the classifier has a score only for class 1; leave Class out")
	case s.class == 0:
		logOdds = slices.Clone(scores.Logits())
		for i := range values {
			values[i] = 1 - values[i]
			logOdds[i] = -logOdds[i]
		}
	case scores.Prior != nil:
		logOdds = scores.Logits()
	}
	if scores.Prior == nil || !allFinite(logOdds) {
		logOdds = nil
	}
	return values, logOdds, nil
}

// readRatios sets logOdds and others, for more than two classes.
func (s *sample) readRatios(ctx context.Context, m ratioModel, prior []float64) error {
	rows, err := m.LogLR(ctx, s.prepared)
	if err != nil || slices.ContainsFunc(rows, func(row []float64) bool { return !allFinite(row) }) {
		return err
	}
	s.logOdds = make([]float64, len(rows))
	s.others = rows
	for i, logits := range rows {
		for k := range logits {
			logits[k] += math.Log(prior[k])
		}
		s.logOdds[i] = againstOthers(logits, s.class)
	}
	return nil
}

// againstOthers returns a class's log-odds. It replaces the logits by the log of each other
// class's share of the rest.
func againstOthers(logits []float64, class int) float64 {
	own := logits[class]
	logits[class] = math.Inf(-1)
	rest := floats.LogSumExp(logits)
	floats.AddConst(-rest, logits)
	return own - rest
}

func (s *sample) onScale(scale string) []float64 {
	if scale == scaleLogOdds {
		return s.logOdds
	}
	return s.scores
}

func (s *sample) describe(scale string) string {
	switch {
	case s.logOdds == nil || s.class >= len(s.classes):
		return "score"
	case scale == scaleLogOdds:
		return "log-odds of " + s.classes[s.class]
	}
	return "probability of " + s.classes[s.class]
}

// A comparison is the rows that are explained, and up to simd.Cases reference rows.
type comparison struct {
	rows, references *sample
	from, to         bool // whether the method's shares, and the parts, are of the log-odds
	count            int  // of all the reference rows
	seed             int
}

// weight turns a method's shares, for one pair of rows, into their contribution to the parts.
func (c *comparison) weight(row, reference int) float64 {
	weight := 1 / float64(c.count)
	switch {
	case c.from && !c.to:
		weight *= c.rows.chances[row].slopeTo(c.references.chances[reference])
	case c.to && !c.from:
		weight /= c.rows.chances[row].slopeTo(c.references.chances[reference])
	}
	return weight
}

// logitWeights sets the contribution of a change in each class's logit, for one pair of rows.
func (c *comparison) logitWeights(weights []float64, row, reference int) {
	var own, other []float64
	if len(weights) > 2 {
		own, other = c.rows.others[row], c.references.others[reference]
	}
	logitSlopes(weights, c.rows.class, own, other)
	floats.Scale(c.weight(row, reference), weights)
}

// logitSlopes sets slopes so that the change in a class's log-odds between two rows is
// exactly the sum of the slopes times the changes in the logits. With more than two classes,
// it needs what againstOthers leaves of each row's logits.
func logitSlopes(slopes []float64, class int, a, b []float64) {
	if len(slopes) == 2 {
		slopes[class], slopes[1-class] = 1, -1
		return
	}
	// Each other class counts by the logarithmic mean of its two shares.
	total := 0.0
	for k := range slopes {
		slopes[k] = 0
		if k != class {
			slopes[k] = math.Exp(max(a[k], b[k])) * meanDecay(math.Abs(a[k]-b[k]))
			total += slopes[k]
		}
	}
	floats.Scale(-1/total, slopes)
	slopes[class] = 1
}

// meanDecay is the mean of exp(-x) from 0 to the gap.
func meanDecay(gap float64) float64 {
	if gap < 1e-12 {
		return 1
	}
	return -math.Expm1(-gap) / gap
}

// A chance is a probability in three forms, each of which is exact where another rounds off.
type chance struct{ logOdds, of, against float64 }

func newChance(logOdds float64) chance {
	return chance{logOdds, dist.Logistic(logOdds), dist.Logistic(-logOdds)}
}

// slopeTo is the change in probability between two chances, over the change in log-odds.
func (a chance) slopeTo(b chance) float64 {
	gap := a.logOdds - b.logOdds
	if math.Abs(gap) < 1e-5 {
		return max((a.of*a.against+b.of*b.against)/2, 1e-300)
	}
	return max((a.of*b.against-b.of*a.against)/gap, 1e-300)
}

package mrmc

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// AnalyseMarks compares treatments in a free-response study by the area under the
// weighted AFROC curve (Chakraborty and Zhai, Medical Physics 43:2548, 2016): the
// chance that a lesion outscores every mark on a normal case, where the lesions
// of a case share one vote.
func AnalyseMarks(ctx context.Context, marks *froc.Ratings, options Readers) (*Study, error) {
	if err := errors.Join(options.resolve(), options.checkForMarks()); err != nil {
		return nil, err
	}
	readings, err := marks.Readings()
	if err != nil {
		return nil, err
	}
	return analyseTargets(ctx, readings, options)
}

func (o *Readers) checkForMarks() error {
	switch {
	case cmp.Or(o.Score, o.Reader, o.Treatment, o.Case, o.Region) != "":
		return errors.New("the marks have their columns already; name them in loadRatings, with RatingTable{...}")
	case o.AlgorithmScores.Value != nil:
		return errors.New("put the algorithm's marks in the table as one more reader, and set Algorithm")
	case o.Measure != "" || o.asksForCalls() || !o.wholeEmpiricalArea() || o.Covariance == DeLong:
		return errors.New("marks are analysed by their weighted AFROC area; " +
			"leave out Measure, the thresholds, Positive, Curve, Partial, Specificity and DeLong's covariance")
	}
	return nil
}

func analyseTargets(ctx context.Context, readings []froc.Reading, o Readers) (*Study, error) {
	r, err := ratingsOfTargets(readings, o.Algorithm)
	if err != nil {
		return nil, err
	}
	l, err := arrange(r)
	if err != nil {
		return nil, err
	}
	covariance, err := l.chooseCovariance(o, !l.clustered)
	if err != nil {
		return nil, err
	}
	g, err := l.measureEach(ctx, func(_ context.Context, rows []int) (x *reading, err error) {
		x = l.readPairs(rows, l.scoreOf)
		if x != nil {
			x.curve, err = x.pairs.trace(x.value)
		}
		return x, err
	})
	if err != nil {
		return nil, err
	}
	l.noteGaps(g)
	if l.clustered {
		l.note("Some patients have several cases, and the variance is that of whole patients.")
	}
	a, err := l.analyse(ctx, g, measure{name: WeightedAFROC, kind: wholeArea, most: 1, covariance: covariance}, o)
	if err != nil {
		return nil, err
	}
	return a.study()
}

// ratingsOfTargets makes a negative row of each normal image, and a positive row of each lesion.
func ratingsOfTargets(readings []froc.Reading, algorithm string) (*ratings, error) {
	r := new(ratings)
	var found [2]bool
	var readers, treatments []string
	for _, x := range readings {
		for _, target := range x.Targets {
			class := 0
			if target.Lesion {
				class = 1
			}
			found[class] = true
			r.scores.Value = append(r.scores.Value, target.Score)
			r.scores.Truth = append(r.scores.Truth, class)
			r.scores.Case = append(r.scores.Case, target.Patient)
			r.region = append(r.region, target.Image)
			r.weight = append(r.weight, target.Weight)
			readers = append(readers, x.Reader)
			treatments = append(treatments, cmp.Or(x.Treatment, panel))
		}
	}
	if !found[0] || !found[1] {
		return nil, errors.New("a weighted AFROC area needs both normal cases and lesions; " +
			"list each normal case in the truth, with lesion 0")
	}
	r.reader = factorOfText(readers)
	r.treatment = factorOfText(treatments)
	return r, r.findAlgorithm(algorithm)
}

// trace returns the curve of the weights of each class that reach each score.
func (p *pairs) trace(area float64) (*roc.Curve, error) {
	left := p.of
	var reached [2]float64
	var points [2][]float64
	for len(left[0])+len(left[1]) > 0 {
		threshold := max(highest(left[0]), highest(left[1]))
		for class, entries := range left {
			for ; len(entries) > 0 && highest(entries) == threshold; entries = entries[:len(entries)-1] {
				reached[class] += entries[len(entries)-1].weight
			}
			left[class] = entries
			points[class] = append(points[class], reached[class])
		}
	}
	for class, weights := range points {
		for k := range weights {
			weights[k] /= reached[class]
		}
	}
	return roc.Exact(points[0], points[1], area)
}

func highest(entries []entry) float64 {
	if len(entries) == 0 {
		return math.Inf(-1)
	}
	return entries[len(entries)-1].score
}

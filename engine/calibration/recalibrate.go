package calibration

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Recalibration says what Recalibrate changes.
//
//cadxlab:options Recalibration
type Recalibration struct {
	// Method is "logistic", the default, for the report's Intercept and Slope, or
	// "intercept" to add InTheLarge alone, which needs fewer cases.
	Method string
}

// Recalibrate corrects the same classifier's scores of other cases, by the line in the
// log-odds that this report found. Their ranking stays. Results on the report's own
// cases are then labelled apparent, and a mix of those and others is refused.
//
//	net := trainLDA(simulate(Binormal{D: 2, A: 1.5}, 200, 1))
//	local, test := simulate(Binormal{D: 2, A: 0.8, Prior: []float64{0.9, 0.1}}, 4000, 2).Split(0.5, 1)
//	calibration(calibration(net.Score(local)).Recalibrate(net.Score(test)))
func (r *Report) Recalibrate(s data.Scores, options Recalibration) (data.Scores, error) {
	if err := cmp.Or(r.Check(), s.Check()); err != nil {
		return data.Scores{}, err
	}
	classes, err := s.CheckProbabilities()
	if err != nil {
		return data.Scores{}, err
	}
	if max(classes, r.classes) > 2 {
		return data.Scores{}, errors.New("recalibration takes two classes; " +
			"choose two with s.Versus(positive, negative)")
	}
	if number, err := data.Find("class", r.Class, s.Classes); err == nil && number != r.class {
		return data.Scores{}, fmt.Errorf("the scores have the classes %q, in another order than the report's; "+
			"load both tables with the same Positive", s.Classes)
	}
	intercept, slope, err := r.line(options)
	if err != nil {
		return data.Scores{}, err
	}
	share := float64(r.Events) / float64(r.Rows)
	if r.class == 0 {
		intercept, share = -intercept, 1-share
	}
	seen := either(s.Seen, r.seen.AmongScores(s))
	return s.Derive(func(s data.Scores) (data.Scores, []int, error) {
		moved, logOdds := s.Clone(), s.Logits()
		for i, x := range logOdds {
			logOdds[i] = intercept + slope*x
		}
		moved.SetLogOdds(logOdds)
		moved.Prior, moved.Prevalence = []float64{1 - share, share}, 0
		moved.Posterior, moved.Seen = nil, seen
		return moved, nil, nil
	})
}

func (r *Report) line(options Recalibration) (intercept, slope float64, err error) {
	method, err := suggest.Choose("Method", options.Method, "logistic", "intercept")
	switch {
	case err != nil:
		return 0, 0, err
	case math.IsNaN(r.InTheLarge):
		return 0, 0, errors.New("the report's rows have only one class, so nothing can be learnt from them")
	case method == "intercept":
		return r.InTheLarge, 1, nil
	case !(r.Slope > 0):
		return 0, 0, fmt.Errorf(`the report's slope is %.3g, and only a positive one keeps the ranking; `+
			`use more cases, or Recalibration{Method: "intercept"}`, r.Slope)
	}
	return r.Intercept, r.Slope, nil
}

// either returns the rows that either marks, or nil if both are nil.
func either(a, b []bool) []bool {
	if a == nil {
		return b
	}
	marks := make([]bool, len(a))
	for i := range marks {
		marks[i] = a[i] || b != nil && b[i]
	}
	return marks
}

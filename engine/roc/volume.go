package roc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
)

// A Surface is the ROC analysis of three classes.
//
//cadxlab:type Surface
type Surface struct {
	Volume    float64  // the chance of sorting one row of each class correctly; 1/6 by guessing
	SE        float64  // of the volume, by case
	Low, High float64  // its interval
	Level     float64  // of the interval
	Pairs     []*Curve // class 1 against 0, 2 against 0, and 2 against 1
	MeanAUC   float64  // of the pairs
	Method    string
	Apparent  bool // the classifier has seen the cases
	Notes     []string

	Rows, Cases int
}

// Volume returns the volume under the ROC surface of three classes, and the
// curve of each pair. Scores with a Posterior sort a triple by the assignment of
// greatest likelihood; any others by their order, with class 2 highest.
//
//	three := Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
//	volume(ideal(three).Score(simulate(three, 300, 1)))
//
//cadxlab:verb volume
func Volume(ctx context.Context, s data.Scores, options Options) (*Surface, error) {
	if err := data.CheckScores(s); err != nil {
		return nil, err
	}
	if classes := max(len(s.Classes), slices.Max(s.Truth)+1); classes != 3 {
		return nil, fmt.Errorf("the scores have %d classes, but a volume needs three; roc(s.Versus(positive, negative)) takes any two", classes)
	}
	if _, err := data.Apparent(s); err != nil {
		return nil, err
	}
	if s.Validation != nil && s.Validation.By != "" && !options.Pooled {
		return nil, fmt.Errorf("a volume ranks the rows of every %s as one; take one of them with s.Where(%[1]q, value), "+
			"or accept that with ROC{Pooled: true}", s.Validation.By)
	}
	v := &Surface{Rows: s.Len()}
	for _, classes := range [][2]int{{1, 0}, {2, 0}, {2, 1}} {
		positive, negative := className(s, classes[0]), className(s, classes[1])
		two, err := s.Versus(positive, negative)
		if err != nil {
			return nil, err
		}
		c, err := NewContext(ctx, two, options)
		if err != nil {
			return nil, fmt.Errorf("%s against %s: %w", positive, negative, err)
		}
		c.Name = positive + " against " + negative
		v.Pairs, v.MeanAUC, v.Level = append(v.Pairs, c), v.MeanAUC+c.AUC/3, c.Level
	}
	var members [3][]int
	for i, class := range s.Truth {
		members[class] = append(members[class], i)
	}
	success := make([]float64, s.Len()) // each row's mean over the triples that hold it
	if s.Posterior == nil {
		v.Method = "triples in order of score"
		orderedTriples(s, members, success)
	} else if err := v.likeliestTriples(ctx, s, members, success); err != nil {
		return nil, err
	}
	v.estimate(s, members, success)
	return v, nil
}

// orderedTriples credits a tie with the chance of breaking it correctly.
func orderedTriples(s data.Scores, members [3][]int, success []float64) {
	levels := slices.Compact(slices.Sorted(slices.Values(s.Value)))
	level, share := make([]int, s.Len()), make([][3]float64, len(levels))
	for i, x := range s.Value {
		level[i], _ = slices.BinarySearch(levels, x)
		share[level[i]][s.Truth[i]] += 1 / float64(len(members[s.Truth[i]]))
	}
	mean, lower := make([][3]float64, len(levels)), make([]float64, len(levels))
	var below, above, pairsBelow, pairsAbove float64
	for k, here := range share {
		lower[k], mean[k][2] = below, pairsBelow+here[1]*(below/2+here[0]/6)
		below, pairsBelow = below+here[0], pairsBelow+here[1]*(below+here[0]/2)
	}
	for k, here := range slices.Backward(share) {
		mean[k][0] = pairsAbove + here[1]*(above/2+here[2]/6)
		mean[k][1] = lower[k]*(above+here[2]/2) + here[0]*(above/2+here[2]/6)
		above, pairsAbove = above+here[2], pairsAbove+here[1]*(above+here[2]/2)
	}
	for i, class := range s.Truth {
		success[i] = mean[level[i]][class]
	}
}

// estimate extends DeLong's variance to three classes, and sums it by case.
func (v *Surface) estimate(s data.Scores, members [3][]int, success []float64) {
	cases := data.GroupCases(s.Case, s.Truth)
	pull, fewest := make([]float64, len(cases.Class)), len(cases.Class)
	for _, rows := range members {
		mean, seen := 0.0, map[int]bool{}
		for _, i := range rows {
			mean, seen[cases.Of[i]] = mean+success[i], true
		}
		mean /= float64(len(rows))
		for _, i := range rows {
			pull[cases.Of[i]] += (success[i] - mean) / float64(len(rows)) * math.Sqrt(casewise.Bessel(len(seen)))
		}
		v.Volume, fewest = min(mean, 1), min(fewest, len(seen))
	}
	variance := 0.0
	for _, x := range pull {
		variance += x * x
	}
	pair := slices.MaxFunc(v.Pairs, func(a, b *Curve) int { return cmp.Compare(Inflation(a), Inflation(b)) }).sample
	v.Apparent, v.Notes = pair.apparent, pair.addNotes(nil)
	v.Cases, v.SE = len(pull), math.Sqrt(variance*pair.inflation())
	switch {
	case !(variance > noVariance):
		v.Low, v.High = wilson(v.Volume, float64(fewest), v.Level)
	case pair.wald:
		reach := pair.freedom().reach(v.Level) * v.SE
		v.Low, v.High = max(v.Volume-reach, 0), min(v.Volume+reach, 1)
	default:
		v.Low, v.High, _ = pair.freedom().onLogitScale(v.Volume, v.SE, v.Level)
	}
	v.Method += pair.trainingRemark()
}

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
	Volume    float64  // the probability of sorting one row of each class correctly; guessing gives 1/6
	SE        float64  // the standard error of the volume
	Low, High float64  // its confidence interval
	Level     float64  // the confidence level
	Pairs     []*Curve // the curves of class 1 against 0, 2 against 0, and 2 against 1
	MeanAUC   float64  // the mean AUC of the Pairs
	Method    string
	Apparent  bool // the classifier was trained on these cases
	Notes     []string

	Rows, Cases int
}

// Volume returns the volume under the ROC surface of three classes, and the ROC curve of
// each pair of classes. If the scores have a Posterior, three rows are sorted into the classes
// by the most likely assignment. Otherwise they are sorted by score, with class 2 highest.
//
//	three := Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
//	volume(ideal(three).Score(simulate(three, 300, 1)))
//
//cadxlab:verb volume
func Volume(ctx context.Context, s data.Scores, options Options) (*Surface, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if classes := max(len(s.Classes), slices.Max(s.Truth)+1); classes != 3 {
		return nil, fmt.Errorf("the scores have %d classes, but a volume needs three; "+
			"roc(s.Versus(positive, negative)) takes any two", classes)
	}
	if _, err := s.Apparent(); err != nil {
		return nil, err
	}
	if s.Validation != nil && s.Validation.By != "" && !options.Pooled {
		return nil, fmt.Errorf("a volume ranks the rows of every %s as one; "+
			"take one of them with s.Where(%[1]q, value), "+
			"or accept that with ROC{Pooled: true}", s.Validation.By)
	}
	v := &Surface{Rows: s.Len()}
	for _, classes := range [][2]int{{1, 0}, {2, 0}, {2, 1}} {
		positive := className(s, classes[0])
		negative := className(s, classes[1])
		two, err := s.Versus(positive, negative)
		if err != nil {
			return nil, err
		}
		c, err := NewContext(ctx, two, options)
		if err != nil {
			return nil, fmt.Errorf("%s against %s: %w", positive, negative, err)
		}
		c.Name = positive + " against " + negative
		v.Pairs = append(v.Pairs, c)
		v.MeanAUC += c.AUC / 3
		v.Level = c.Level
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

// orderedTriples sets each row's share of triples that are in order. It credits a tie with the
// chance of breaking it correctly: 1/2 if two rows tie, and 1/6 if all three do.
func orderedTriples(s data.Scores, members [3][]int, success []float64) {
	levels := slices.Compact(slices.Sorted(slices.Values(s.Value)))
	level := make([]int, s.Len())
	share := make([][3]float64, len(levels))
	for i, x := range s.Value {
		level[i], _ = slices.BinarySearch(levels, x)
		share[level[i]][s.Truth[i]] += 1 / float64(len(members[s.Truth[i]]))
	}
	mean := make([][3]float64, len(levels))
	lower := make([]float64, len(levels))
	// The shares of class 0 below a level and of class 2 above it, and of the ordered pairs
	// of classes 0 and 1 below it and of classes 1 and 2 above it.
	var below, above, pairsBelow, pairsAbove float64
	for k, here := range share {
		lower[k] = below
		mean[k][2] = pairsBelow + here[1]*(below/2+here[0]/6)
		pairsBelow += here[1] * (below + here[0]/2)
		below += here[0]
	}
	for k, here := range slices.Backward(share) {
		mean[k][0] = pairsAbove + here[1]*(above/2+here[2]/6)
		mean[k][1] = lower[k]*(above+here[2]/2) + here[0]*(above/2+here[2]/6)
		pairsAbove += here[1] * (above + here[2]/2)
		above += here[2]
	}
	for i, class := range s.Truth {
		success[i] = mean[level[i]][class]
	}
}

// estimate extends DeLong's variance to three classes, and sums it by case.
func (v *Surface) estimate(s data.Scores, members [3][]int, success []float64) {
	cases := data.GroupCases(s.Case, s.Truth)
	influence := make([]float64, len(cases.Class))
	fewest := len(cases.Class)
	for _, rows := range members {
		mean, seen := 0.0, map[int]bool{}
		for _, i := range rows {
			mean += success[i]
			seen[cases.Of[i]] = true
		}
		mean /= float64(len(rows))
		for _, i := range rows {
			influence[cases.Of[i]] += (success[i] - mean) / float64(len(rows)) * math.Sqrt(casewise.Bessel(len(seen)))
		}
		v.Volume = min(mean, 1)
		fewest = min(fewest, len(seen))
	}
	variance := 0.0
	for _, x := range influence {
		variance += x * x
	}
	// The volume allows for training as the pair does that needs it most.
	byInflation := func(a, b *Curve) int { return cmp.Compare(a.sample.inflation(), b.sample.inflation()) }
	pair := slices.MaxFunc(v.Pairs, byInflation).sample
	v.Apparent = pair.apparent
	v.Notes = pair.addNotes(nil)
	v.Cases = len(influence)
	v.SE = math.Sqrt(variance * pair.inflation())
	switch {
	case !(variance > noVariance):
		v.Low, v.High = wilson(v.Volume, float64(fewest), v.Level)
	case pair.wald:
		margin := pair.freedom().quantile(v.Level) * v.SE
		v.Low = max(v.Volume-margin, 0)
		v.High = min(v.Volume+margin, 1)
	default:
		v.Low, v.High, _ = pair.freedom().onLogitScale(v.Volume, v.SE, v.Level)
	}
	v.Method += pair.trainingRemark()
}

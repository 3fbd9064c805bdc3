// Package power plans ROC studies: the power of a given size, and the size for a given power.
package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/cadxlab/cadxlab/engine/mrmc"
)

// A Design describes a planned study: of one curve if AUC is set, of two if
// Second is set too, or of readers if Pilot is.
//
//cadxlab:type Design
type Design struct {
	AUC  float64 // the area expected
	Null float64 // for one curve: the area to beat; 0.5 by default

	Second      float64 // for two curves: the other's area
	Correlation float64 `zero:"ok"` // of their two estimates: 0 on separate cases, often near 0.5 on the same

	// Variance is "obuchowski" (the default), which is safe for ratings and for
	// unequal spreads, or "delong", for continuous scores of equal spread.
	Variance string

	Pilot      *mrmc.Study // for a reader study: an earlier one, which gives the variances, the case mix and what is fixed
	Readers    int         // by default as many as in the Pilot
	Difference float64     // between two treatments; by default the Pilot's, or 0 with a Margin

	Cases    int     // for power: cases in all; on separate cases, for each curve
	Ratio    float64 // negative cases for each positive; 1 by default
	Power    float64 // for sampleSize: 0.8 by default
	Alpha    float64 // 0.05 by default
	OneSided bool
	Margin   float64 `zero:"ok"` // for non-inferiority of the first by this margin, which is one-sided
}

// A Plan is a study's size and power.
//
//cadxlab:type Plan
type Plan struct {
	Cases, Negatives, Positives int
	Readers                     int // 0 unless it is a reader study
	Power                       float64
	Alpha                       float64
	OneSided                    bool
	Method                      string
}

// A planner gives the power at numbers of negative and positive cases.
type planner struct {
	Plan
	ratio float64
	power func(negatives, positives float64) float64
}

const largestSize = 100_000_000

// Of returns the power of a study with Cases cases.
//
//	power(Design{AUC: 0.85, Second: 0.8, Correlation: 0.5, Cases: 400}).Power
//
//cadxlab:verb power
func Of(design Design) (*Plan, error) {
	p, err := newPlanner(design)
	if err != nil {
		return nil, err
	}
	positives := p.positivesOf(design.Cases)
	if min(positives, design.Cases-positives) < 2 {
		return nil, fmt.Errorf("Cases is %d; set it to give at least two of each class, or call sampleSize", design.Cases)
	}
	return p.at(design.Cases-positives, positives), nil
}

// SampleSize returns the smallest study that reaches the Power.
//
//	sampleSize(Design{AUC: 0.8, Null: 0.7, Ratio: 2, Power: 0.9})
//
//cadxlab:verb sampleSize
func SampleSize(design Design) (*Plan, error) {
	p, err := newPlanner(design)
	if err != nil {
		return nil, err
	}
	target := cmp.Or(design.Power, 0.8)
	if !(target > p.Alpha && target < 1) {
		return nil, fmt.Errorf("Power is %v, but must lie between Alpha and 1, such as 0.8", target)
	}
	if design.Cases != 0 {
		return nil, errors.New("Cases is what sampleSize finds; leave it out, or call power")
	}
	with := func(positives int) *Plan {
		return p.at(max(int(math.Ceil(p.ratio*float64(positives)-1e-9)), 2), positives)
	}
	if design.Pilot != nil { // its formula reads only the total, so that grows a case at a time
		with = func(cases int) *Plan {
			positives := max(p.positivesOf(cases), 2)
			return p.at(max(cases-positives, 2), positives)
		}
	}
	// Power can fall again in a huge reader study, so grow to the first size that is enough.
	low, high, best := 2, 2, 0.0
	for ; with(high).Power < target; low, high = high+1, high+high/4+1 {
		if best = max(best, with(high).Power); high > largestSize {
			return nil, fmt.Errorf("no number of cases gives a power above %.3f; the study needs a larger effect or, if it has readers, more Readers", best)
		}
	}
	return with(low + sort.Search(high-low, func(i int) bool { return with(low+i).Power >= target })), nil
}

func (p *planner) positivesOf(cases int) int { return int(math.Round(float64(cases) / (1 + p.ratio))) }

func (p *planner) at(negatives, positives int) *Plan {
	plan := p.Plan
	plan.Cases, plan.Negatives, plan.Positives = negatives+positives, negatives, positives
	plan.Power = p.power(float64(negatives), float64(positives))
	return &plan
}

func newPlanner(d Design) (*planner, error) {
	p := &planner{ratio: cmp.Or(d.Ratio, 1), Plan: Plan{Alpha: cmp.Or(d.Alpha, 0.05), OneSided: d.OneSided || d.Margin != 0}}
	switch {
	case !(p.Alpha > 0 && p.Alpha < 0.5):
		return nil, fmt.Errorf("Alpha is %v, but must lie between 0 and 0.5, such as 0.05", p.Alpha)
	case !(p.ratio >= 1e-6 && p.ratio <= 1e6):
		return nil, fmt.Errorf("Ratio is %v, but must be the number of negative cases for each positive", p.ratio)
	case !(d.Margin >= 0 && d.Margin < 0.5):
		return nil, fmt.Errorf("Margin is %v, but must lie between 0 and 0.5", d.Margin)
	case d.Pilot != nil:
		return p, p.forReaders(d)
	case d.Readers != 0 || d.Difference != 0:
		return nil, errors.New("Readers and Difference need a Pilot, the result of mrmc on an earlier or a simulated study")
	}
	return p, p.forCurves(d)
}

// tail returns the level of each rejection region.
func (p *planner) tail() float64 {
	if p.OneSided {
		return p.Alpha
	}
	return p.Alpha / 2
}

// effect returns how far the truth lies from the null hypothesis.
func effect(difference, margin float64) (float64, error) {
	if margin == 0 {
		difference = math.Abs(difference)
	}
	if !(difference+margin > 0) {
		return 0, errors.New("the expected difference is that of the null hypothesis, or worse, so no study can show it")
	}
	return difference + margin, nil
}

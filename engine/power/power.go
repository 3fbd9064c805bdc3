package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mrmc"
)

// A Design describes a planned study: of one curve if AUC is set, of two if
// Second is set too, of goals if a Sensitivity or Specificity is, and of readers
// if there is a Pilot.
//
//cadxlab:type Design
type Design struct {
	AUC  float64 // the expected AUC
	Null float64 // for one curve: the AUC of the null hypothesis; 0.5 by default

	Second      float64 // for two curves: the expected AUC of the second
	Correlation float64 `zero:"ok"` // of the two AUCs: 0 on separate cases, often near 0.5 on the same cases

	// B is the binormal slope: the SD of the negatives' scores divided by that of
	// the positives'. By default the plan is safe for any B from 0.5 to 1.
	B float64
	// Variance replaces the safe default by one formula: "obuchowski", as in pROC,
	// or "delong", for continuous scores with the slope B, or else 1.
	Variance string

	Sensitivity, Specificity         float64 // expected, of a test or of the readers' mean
	SensitivityGoal, SpecificityGoal float64 // what the lower confidence limits must exceed

	Pilot      *mrmc.Study // for a reader study: an earlier one, which gives the variances and what is fixed
	Readers    int         // in all; by default as many as in the Pilot
	Groups     int         // for a split-plot study: groups of readers, each with its own cases; 1 by default
	Difference float64     `zero:"honoured"` // between two treatments; by default the Pilot's, or 0 with a Margin

	Cases int // for power: cases in all; on separate cases, for each curve
	// Ratio is the number of negative cases for each positive. By default it is 1,
	// or the Pilot's, or what suits the goals.
	Ratio    float64
	Power    float64 // for sampleSize: 0.8 by default
	Alpha    float64 // 0.05 by default; with a Margin or goals it is one-sided, and 0.025 by default
	OneSided bool
	Margin   float64 `zero:"ok"` // for non-inferiority of the first by this margin
}

// A Plan is a study's size and power.
//
//cadxlab:type Plan
type Plan struct {
	Cases, Negatives, Positives int
	Readers                     int // 0 unless it is a reader study
	Groups                      int // of a reader study: each reader reads Cases/Groups cases under each treatment
	Power                       float64
	Alpha                       float64
	OneSided                    bool
	Method                      string
}

// Table returns the plan as a table of one row.
func (p *Plan) Table() (*frame.Frame, error) {
	if p == nil || p.Cases == 0 {
		return nil, errors.New("the result is empty; make one with sampleSize or power")
	}
	count := func(name string, n int) frame.Column { return frame.Ints(name, []int{n}) }
	columns := []frame.Column{count("cases", p.Cases), count("positives", p.Positives), count("negatives", p.Negatives)}
	if p.Readers > 0 {
		columns = append(columns, count("readers", p.Readers), count("groups", p.Groups))
	}
	return frame.New(append(columns,
		frame.Numbers("power", []float64{p.Power}),
		frame.Numbers("alpha", []float64{p.Alpha}),
		frame.Bools("one-sided", []bool{p.OneSided}),
		frame.Text("method", []string{p.Method}),
	)...)
}

// A powerFunc gives the power at numbers of negative and positive cases.
type powerFunc func(negatives, positives float64) float64

type planner struct {
	Plan
	ratio float64 // 0 or infinite if only one class is read
	power powerFunc
	// steady is the least power at these and any larger sizes. It is nil unless
	// the power rises and falls from one size to the next.
	steady powerFunc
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
	negatives := design.Cases - positives
	if fewestNegatives, fewestPositives := p.fewest(); negatives < fewestNegatives || positives < fewestPositives {
		return nil, fmt.Errorf("Cases is %d; set it to give a reader at least two of each class, or call sampleSize",
			design.Cases)
	}
	return p.at(negatives, positives), nil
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
	sizes := p.byPositives
	if design.AUC == 0 {
		sizes = p.byCases
	}
	power := p.power
	if p.steady != nil {
		power = p.steady
	}
	reached := func(step int) float64 {
		negatives, positives := sizes(step)
		return power(float64(negatives), float64(positives))
	}
	// Power can fall again in a huge reader study, so grow to the first size that is enough.
	low, high := 2, 2
	for best := 0.0; !(reached(high) >= target); low, high = high+1, high+high/4+1 {
		best = max(best, reached(high))
		if high > largestSize {
			return nil, fmt.Errorf("no number of cases gives a power above %.3f; "+
				"the study needs a larger effect or, if it has readers, more Readers", best)
		}
	}
	step := low + sort.Search(high-low, func(i int) bool { return reached(low+i) >= target })
	return p.at(sizes(step)), nil
}

// byPositives gives the sizes of a study with so many positive cases.
func (p *planner) byPositives(count int) (negatives, positives int) {
	return max(int(math.Ceil(p.ratio*float64(count)-1e-9)), 2), count
}

// byCases gives the sizes of a study with so many cases in each group.
func (p *planner) byCases(count int) (negatives, positives int) {
	groups := max(p.Groups, 1)
	fewestNegatives, fewestPositives := p.fewest()
	positives = max(groups*p.positivesOf(count), fewestPositives)
	return max(groups*count-positives, fewestNegatives), positives
}

// fewest gives each group two cases of each class that is read.
func (p *planner) fewest() (negatives, positives int) {
	if p.ratio > 0 {
		negatives = 2 * max(p.Groups, 1)
	}
	if !math.IsInf(p.ratio, 1) {
		positives = 2 * max(p.Groups, 1)
	}
	return negatives, positives
}

func (p *planner) positivesOf(cases int) int { return int(math.Round(float64(cases) / (1 + p.ratio))) }

func (p *planner) at(negatives, positives int) *Plan {
	plan := p.Plan
	plan.Cases = negatives + positives
	plan.Negatives, plan.Positives = negatives, positives
	plan.Power = p.power(float64(negatives), float64(positives))
	return &plan
}

func newPlanner(d Design) (*planner, error) {
	p := &planner{ratio: cmp.Or(d.Ratio, 1)}
	p.Alpha = cmp.Or(d.Alpha, 0.05)
	p.OneSided = d.OneSided
	hasGoals := cmp.Or(d.Sensitivity, d.Specificity, d.SensitivityGoal, d.SpecificityGoal) != 0
	hasCurves := cmp.Or(d.AUC, d.Second, d.Null, d.Correlation, d.B) != 0 || d.Variance != ""
	if d.Margin != 0 || hasGoals { // the verdict is then one limit of a 95% interval
		p.Alpha = cmp.Or(d.Alpha, 0.025)
		p.OneSided = true
	}
	switch {
	case !(p.Alpha > 0 && p.Alpha < 0.5):
		return nil, fmt.Errorf("Alpha is %v, but must lie between 0 and 0.5, such as 0.05", p.Alpha)
	case !(p.ratio >= 1e-6 && p.ratio <= 1e6):
		return nil, fmt.Errorf("Ratio is %v, but must be the number of negative cases for each positive", p.ratio)
	case !(d.Margin >= 0 && d.Margin < 0.5):
		return nil, fmt.Errorf("Margin is %v, but must lie between 0 and 0.5", d.Margin)
	case hasGoals && (hasCurves || d.Margin != 0 || d.Difference != 0):
		return nil, errors.New("plan goals for sensitivity and specificity apart from areas, a Difference or a Margin")
	case d.Pilot != nil && hasCurves:
		return nil, errors.New("with a Pilot, set Difference; the areas and variances come from the pilot")
	case d.Pilot != nil && hasGoals:
		return p, p.forReadersGoals(d)
	case d.Pilot != nil:
		return p, p.forReaders(d)
	case d.Readers != 0 || d.Groups != 0 || d.Difference != 0:
		return nil, errors.New("Readers, Groups and Difference need a Pilot, " +
			"the result of mrmc on an earlier or a simulated study")
	case hasGoals:
		return p, p.forGoals(d)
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
		return 0, errors.New("the expected difference is the null hypothesis, or worse, so no study can show it")
	}
	return difference + margin, nil
}

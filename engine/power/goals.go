package power

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A goal is a sensitivity or specificity: the value that is expected, and the one to be exceeded.
type goal struct{ expected, least float64 }

func (g goal) isSet() bool { return g != goal{} }

// goalsOf returns the goals by class: for specificity, then for sensitivity.
func goalsOf(d Design) ([2]goal, error) {
	goals := [2]goal{{d.Specificity, d.SpecificityGoal}, {d.Sensitivity, d.SensitivityGoal}}
	for class, g := range goals {
		if g.isSet() && !(0 < g.least && g.least < g.expected && g.expected < 1) {
			return goals, fmt.Errorf("%s is %v and %[1]sGoal is %[3]v; set both between 0 and 1, the goal lower",
				[2]string{"Specificity", "Sensitivity"}[class], g.expected, g.least)
		}
	}
	return goals, nil
}

// allOf returns the chance of meeting every goal, given that of meeting one with so many cases of its class.
func allOf(goals [2]goal, power func(class int, cases float64) float64) powerFunc {
	return func(negatives, positives float64) float64 {
		chance := 1.0
		for class, cases := range [2]float64{negatives, positives} {
			if goals[class].isSet() {
				chance *= power(class, cases)
			}
		}
		return chance
	}
}

// forGoals plans for the lower limit of Wilson's interval to exceed each goal.
func (p *planner) forGoals(d Design) error {
	goals, err := goalsOf(d)
	if err != nil {
		return err
	}
	z := dist.NormalQuantile(1 - p.tail())
	p.Method = "exact binomial power of Wilson's interval"
	p.power = allOf(goals, func(class int, n float64) float64 { return goals[class].power(n, z) })
	p.steady = allOf(goals, func(class int, n float64) float64 { return goals[class].steadyPower(n, z) })
	if d.Ratio == 0 { // give both goals about the same power
		each := dist.NormalQuantile(math.Sqrt(min(max(cmp.Or(d.Power, 0.8), 0.25), 0.9999)))
		p.ratio = goals[0].roughSize(z, each) / goals[1].roughSize(z, each)
	}
	return nil
}

func (g goal) power(cases, z float64) float64 {
	tooFew := math.Floor(cases*g.least + z*math.Sqrt(cases*g.least*(1-g.least)))
	if tooFew >= cases {
		return 0
	}
	return distuv.Binomial{N: cases, P: g.expected}.Survival(tooFew)
}

// steadyPower is the least power over the next sizes. Exact binomial power falls with size until one
// more wrong call can be afforded.
func (g goal) steadyPower(cases, z float64) float64 {
	least := 1.0
	for more := range min(math.MaxInt16, int(3/min(g.least, 1-g.least))) {
		least = min(least, g.power(cases+float64(more), z))
	}
	return least
}

// roughSize is the normal approximation to the cases needed, or 0 without a goal.
func (g goal) roughSize(zAlpha, zPower float64) float64 {
	if !g.isSet() {
		return 0
	}
	needed := zAlpha*math.Sqrt(g.least*(1-g.least)) + zPower*math.Sqrt(g.expected*(1-g.expected))
	return needed * needed / ((g.expected - g.least) * (g.expected - g.least))
}

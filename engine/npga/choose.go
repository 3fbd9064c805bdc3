package npga

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// rounding lets a fraction of counts meet a limit that is written as a decimal.
const rounding = 1e-12

// At returns the most specific member whose training sensitivity is at least the given one.
//
//	npga(example("wdbc"), Rules{}).At(0.9)
func (f *Front) At(sensitivity float64) (*Member, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(f.objectives.counts) > 2 {
		return nil, errors.New("three classes have no single sensitivity; choose a member with Best")
	}
	if !(sensitivity >= 0 && sensitivity <= 1) {
		return nil, fmt.Errorf("the sensitivity is %v, but must be between 0 and 1", sensitivity)
	}
	highest := 0.0
	for _, i := range f.objectives.steps(f.costs) {
		highest = f.objectives.point(f.costs[i]).TPF
		if highest >= sensitivity-rounding {
			return f.Members[i].clone(), nil
		}
	}
	return nil, fmt.Errorf("no member reaches a sensitivity of %v; the highest is %.4g", sensitivity, highest)
}

// Best returns the member with the largest weighted sum of training accuracies.
// Give one weight per class, or none for equal weights.
func (f *Front) Best(weights ...float64) (*Member, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	classes := len(f.objectives.counts)
	if len(weights) == 0 {
		weights = slices.Repeat([]float64{1}, classes)
	}
	largest := slices.Max(weights)
	if len(weights) != classes || !(slices.Min(weights) >= 0 && largest > 0) || math.IsInf(largest, 0) {
		return nil, fmt.Errorf("the weights are %v, but must be %d finite numbers, none negative and not all 0",
			weights, classes)
	}
	best, least := 0, math.Inf(1)
	for i, cost := range f.costs {
		loss := 0.0
		for k, weight := range weights {
			loss += weight * float64(cost[k]) / float64(f.objectives.counts[k])
		}
		if loss < least {
			best, least = i, loss
		}
	}
	return f.Members[best].clone(), nil
}

// Simpler returns the members whose complexity is at most the limit.
//
//	npga(example("wdbc"), Rules{}, NPGA{Complexity: true}).Simpler(2).At(0.9)
func (f *Front) Simpler(limit float64) (*Front, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if f.objectives.unit == 0 {
		return nil, errors.New("complexity was not an objective; train with NPGA{Complexity: true}")
	}
	var members []*Member
	var costs []genetic.Point
	least := math.Inf(1)
	for i, cost := range f.costs {
		complexity := f.objectives.point(cost).Complexity
		least = min(least, complexity)
		if complexity <= limit+rounding {
			members = append(members, f.Members[i].clone())
			costs = append(costs, cost)
		}
	}
	if members == nil {
		return nil, fmt.Errorf("no member has a complexity of %v or less; the lowest is %.4g", limit, least)
	}
	return newFront(fmt.Sprintf("%s, complexity ≤ %.4g", f.Name, limit), f.objectives, members, costs), nil
}

package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/correlate"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Group is a feature and others that are correlated with it. Groups and their names
// depend on the rows alone, so those of two classifiers of the same features can be compared.
//
//cadxlab:type FeatureGroup
type Group struct {
	Name       string   // the feature that the others are correlated with
	Features   []string // that one first, then the others by importance
	Importance float64  // the mean size of the sum of their parts
}

// summarise sets the importance of the features, and of their groups in some rows.
func (e *Explanation) summarise(ctx context.Context, d *data.Dataset, correlation float64) error {
	groups, err := groupsOf(ctx, d, e.Features, correlation)
	if err != nil {
		return err
	}
	rows := float64(len(e.Parts))
	e.Importance = make([]float64, len(e.Features))
	e.Groups = make([]Group, len(groups))
	for _, parts := range e.Parts {
		for g, members := range groups {
			sum := 0.0
			for _, j := range members {
				sum += parts[j]
				e.Importance[j] += math.Abs(parts[j]) / rows
			}
			e.Groups[g].Importance += math.Abs(sum) / rows
		}
	}
	for g, members := range groups {
		slices.SortStableFunc(members[1:], func(a, b int) int { return cmp.Compare(e.Importance[b], e.Importance[a]) })
		e.Groups[g].Name = e.Features[members[0]]
		for _, j := range members {
			e.Groups[g].Features = append(e.Groups[g].Features, e.Features[j])
		}
	}
	slices.SortStableFunc(e.Groups, func(a, b Group) int { return cmp.Compare(b.Importance, a.Importance) })
	return nil
}

// groupsOf takes the feature that is correlated with the most others, and makes those its
// group. It then does the same among the features that are left.
func groupsOf(ctx context.Context, d *data.Dataset, names []string, correlation float64) (groups [][]int, err error) {
	neighbours, err := neighboursOf(ctx, d, names, correlation)
	if err != nil {
		return nil, err
	}
	free := make([]int, len(names)) // each feature's neighbours in no group yet, or -1 once it is in one
	for j := range free {
		free[j] = len(neighbours[j])
	}
	for most := slices.Max(free); most >= 0; most = slices.Max(free) {
		members := []int{slices.Index(free, most)}
		for _, j := range neighbours[members[0]] {
			if free[j] >= 0 {
				members = append(members, int(j))
			}
		}
		for _, j := range members {
			free[j] = -1
			for _, other := range neighbours[j] {
				free[other] = max(free[other]-1, -1)
			}
		}
		groups = append(groups, members)
	}
	return groups, nil
}

// neighboursOf lists, for each feature, the others that are correlated with it.
func neighboursOf(ctx context.Context, d *data.Dataset, names []string, correlation float64) ([][]int32, error) {
	const (
		enoughRows = 2000 // for a correlation to within about 0.02
		fewestRows = 10   // below which most features would be correlated by chance
	)
	d, err := d.Narrow(names)
	if err != nil || d.Len() < fewestRows {
		return make([][]int32, len(names)), err
	}
	rows := make([]int, min(d.Len(), enoughRows))
	for i := range rows {
		rows[i] = i * d.Len() / len(rows)
	}
	units, err := correlate.Units(ctx, d.Subset(rows).Parts().Features, true)
	if err != nil {
		return nil, err
	}
	neighbours, err := parallel.Map(ctx, len(units), func(_ context.Context, j int) (earlier []int32, _ error) {
		for other, unit := range units[:j] {
			if unit != nil && units[j] != nil && math.Abs(simd.Best().Dot(unit, units[j])) >= correlation-1e-12 {
				earlier = append(earlier, int32(other))
			}
		}
		return earlier, nil
	})
	for j, earlier := range neighbours {
		for _, other := range earlier {
			neighbours[other] = append(neighbours[other], int32(j))
		}
	}
	return neighbours, err
}

package npga

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// A Call reports whether a classifier with the given parameters calls a row
// abnormal. The row holds the features in their own units. It may run in parallel.
//
//cadxlab:type Call
type Call func(ctx context.Context, parameters, row []float64) (bool, error)

// Custom is a family of classifiers that you write. Call runs once for each row, member and
// generation, so the search is small by default. A member's complexity is the root mean
// square distance of its parameters from the middle of their ranges, from 0 to 1.
//
//	product := func(w, x []float64) bool { return x[0]*x[1] < w[0] }
//	family := Custom{Low: []float64{-3}, High: []float64{3}, Call: product}
//	npga(simulate(XOR{}, 60, 1), family, NPGA{Generations: 5})
//
//cadxlab:type Custom
type Custom struct {
	Low, High []float64 // each parameter's range
	Call      Call
}

func (Custom) defaultSize() (population, generations int) { return 60, 40 }

// customModel evaluates a Custom family.
type customModel struct {
	*training
	family Custom
}

func (f Custom) bind(_ context.Context, t *training) (model, error) {
	if f.Call == nil {
		return nil, errors.New("Custom needs Call, a func(parameters, row []float64) bool")
	}
	if len(f.Low) == 0 || len(f.Low) != len(f.High) {
		return nil, fmt.Errorf("Low and High need one entry for each parameter, but have %d and %d",
			len(f.Low), len(f.High))
	}
	for i, low := range f.Low {
		if width := f.High[i] - low; !(width >= 0) || math.IsInf(width, 0) {
			return nil, fmt.Errorf("Low[%d] is %v and High[%d] is %v; "+
				"both must be finite, with Low no higher than High", i, low, i, f.High[i])
		}
	}
	return &customModel{t, f}, t.needTwoClasses("Custom")
}

func (m *customModel) genes() int { return len(m.family.Low) }

func (m *customModel) complexities() (int32, float64) { return sizeLevels, 1.0 / sizeLevels }

func (m *customModel) member(c *candidate) *Member {
	parameters := make([]float64, len(c.Genes))
	for i, gene := range c.Genes {
		low, high := m.family.Low[i], m.family.High[i]
		parameters[i] = min(low+(high-low)*(float64(gene)/math.MaxUint16), high)
	}
	return &Member{Parameters: parameters, call: m.family.Call}
}

func (m *customModel) evaluate(ctx context.Context, candidates []*candidate) error {
	for _, c := range candidates {
		c.Cost = genetic.Point{}
		err := m.member(c).eachCall(ctx, m.rows, func(i int, abnormal bool) {
			if class := m.rows.truth[i]; abnormal != (class == 1) {
				c.Cost[class]++
			}
		})
		if err != nil {
			return err
		}
		if m.complexity {
			c.Cost[2] = sizeLevel(c.Genes)
		}
	}
	return nil
}

// eachCall runs a Custom member on the rows. Call gets copies, which it may change.
func (m *Member) eachCall(ctx context.Context, r rows, visit func(i int, abnormal bool)) error {
	parameters := slices.Clone(m.Parameters)
	row := make([]float64, r.width)
	for i := range r.truth {
		if err := ctx.Err(); err != nil {
			return err
		}
		copy(parameters, m.Parameters)
		copy(row, r.at(i))
		abnormal, err := m.call(ctx, parameters, row)
		if err != nil {
			return err
		}
		visit(i, abnormal)
	}
	return nil
}

package npga

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/classify"
)

// starts thresholds a logistic regression at evenly spread sensitivities.
func (n *networkModel) starts(ctx context.Context, count int) ([][]uint16, error) {
	const maxFeatures = 1000 // beyond which the fit costs more than the search
	width := n.layout.inputs
	if n.outputs > 1 || width > maxFeatures || count == 0 {
		return nil, nil
	}
	fit, err := classify.TrainLogistic(ctx, n.table, classify.Logistic{Decay: 1})
	if err != nil {
		return nil, err
	}
	coefficients, err := fit.Coefficients(1)
	if err != nil {
		return nil, err
	}
	unit := make([]float64, width+1)
	for j, scale := range n.scale {
		if scale != 0 {
			unit[j] = coefficients[j+1] / scale
		}
	}
	var sums []float64
	for row := range slices.Chunk(n.scaled[1], width) {
		sum := 0.0
		for j, x := range row {
			sum += unit[j] * float64(x)
		}
		sums = append(sums, sum)
	}
	slices.Sort(sums)
	// Each threshold lies a little below an abnormal row.
	slack := (sums[len(sums)-1] - sums[0]) / 1000
	count = min(count, len(sums))
	starts := make([][]uint16, count)
	for i := range starts {
		unit[width] = slack - sums[i*len(sums)/count]
		starts[i] = n.encode(unit)
	}
	return starts, nil
}

// encode returns the chromosome that calls a row abnormal where a unit's sum is positive.
func (n *networkModel) encode(unit []float64) []uint16 {
	largest := max(slices.Max(unit), -slices.Min(unit), math.SmallestNonzeroFloat64)
	genes := slices.Repeat([]uint16{geneFor(0)}, n.weights())
	for j, weight := range unit {
		x := weight / largest
		if j < n.layout.inputs {
			x = math.Copysign(n.deadZone+math.Abs(x)*(1-n.deadZone), x)
		}
		genes[j] = geneFor(x)
	}
	if n.hidden > 0 {
		// The first hidden unit holds the sum, and the output compares that unit with one half.
		genes[n.hiddenWeights()], genes[len(genes)-1] = geneFor(1), geneFor(-0.5)
	}
	return genes
}

// starts sets rules on the features with the largest areas, each in the direction
// of its area and each failing the same share of abnormal rows.
func (m *rulesModel) starts(_ context.Context, count int) ([][]uint16, error) {
	const mostRules = 8
	// Abnormal rows lie high in an ordering when their mean rank is above the middle.
	rankSum := make([]float64, len(m.features))
	strongest := make([]int, len(m.features))
	for j, o := range m.features {
		for i, below := range o.below {
			rankSum[j] += float64(int(below) + int(o.upTo[i]) - len(o.bits))
		}
		strongest[j] = j
	}
	slices.SortStableFunc(strongest, func(a, b int) int {
		return cmp.Compare(math.Abs(rankSum[b]), math.Abs(rankSum[a]))
	})
	starts := make([][]uint16, count)
	for i := range starts {
		starts[i] = slices.Repeat([]uint16{geneFor(0)}, len(m.features))
		rules := 1 + i%min(mostRules, len(m.features))
		// Independent rules that each fail this share of abnormal rows give evenly spread sensitivities.
		missed := (float64(i) + 0.5) / float64(count)
		failing := 1 - math.Pow(1-missed, 1/float64(rules))
		for _, j := range strongest[:rules] {
			starts[i][j] = geneFor(math.Copysign(m.deadZone+math.Sqrt(failing)*(1-m.deadZone), rankSum[j]))
		}
	}
	return starts, nil
}

func (*customModel) starts(context.Context, int) ([][]uint16, error) { return nil, nil }

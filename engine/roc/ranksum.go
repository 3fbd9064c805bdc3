package roc

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// rankSumP is the exact two-sided p-value of the Wilcoxon-Mann-Whitney test: the share of all
// permutations of the labels whose area is as far from 0.5. Where counting them is slow, it is
// the normal approximation with corrections for ties and continuity.
func (c *Curve) rankSumP() float64 {
	const affordable = 1 << 17
	n := float64(c.Negatives)
	m := float64(c.Positives)
	rows := float64(c.Rows)
	ties := make([]int, len(c.FPF)-1)
	tieCorrection := 0.0
	for k := range ties {
		size := math.Round((c.FPF[k+1]-c.FPF[k])*n + (c.TPF[k+1]-c.TPF[k])*m)
		ties[k] = int(size)
		tieCorrection = tieCorrection + size*size*size - size
	}
	distance := math.Round(2 * n * m * math.Abs(c.AUC-0.5)) // in half pairs
	if distance == 0 {
		return 1
	}
	if float64(len(ties))*min(n, m)*2*n*m > affordable {
		step := 0.0 // by which the area moves when a row leaves a common score for the next
		for k, size := range ties {
			step = max(step, float64(size+slices.Min(ties[max(k-1, 0):min(k+2, len(ties))])))
		}
		variance := n * m / 12 * (rows + 1 - tieCorrection/(rows*(rows-1))) // of U
		return 2 * dist.Normal(-max(distance-step/2, 0)/2/math.Sqrt(variance))
	}
	var far, all float64
	smaller := min(c.Negatives, c.Positives)
	larger := max(c.Negatives, c.Positives)
	for halfPairs, ways := range rankSumDistribution(ties, smaller, larger) {
		all += ways
		if math.Abs(float64(halfPairs)-n*m) >= distance {
			far += ways
		}
	}
	return far / all
}

// rankSumDistribution counts the ways to place two classes among groups of tied scores, by
// how many half pairs are then in order.
func rankSumDistribution(ties []int, small, large int) []float64 {
	ways := make([][]float64, small+1) // by the small class's rows so far
	for placed := range ways {
		ways[placed] = make([]float64, 2*placed*large+1)
	}
	ways[0][0] = 1
	seen := 0
	for _, size := range ties {
		for placed, from := range slices.Backward(ways[:min(seen, small)+1]) {
			others, choices := seen-placed, 1.0
			for here := 1; here <= min(size, small-placed); here++ {
				choices *= float64(size-here+1) / float64(here)
				if others+size-here > large {
					continue
				}
				to := ways[placed+here][here*(2*others+size-here):]
				for halfPairs, count := range from[:2*placed*others+1] {
					to[halfPairs] += count * choices
				}
			}
		}
		seen += size
	}
	return ways[small]
}

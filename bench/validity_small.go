package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() {
	register(func() []Workload {
		return []Workload{{
			Name: "validity/roc-small", About: "intervals and tests of small and unbalanced samples",
			Long: true, Go: smallSampleStudy,
		}}
	})
}

// A smallSample has binormal scores. Its two readings of the same cases are independent.
type smallSample struct {
	negatives, positives int
	slope, area          float64
}

func (m smallSample) draw(random *rand.Rand) *roc.Curve {
	a := distuv.UnitNormal.Quantile(m.area) * math.Hypot(1, m.slope)
	s := data.Scores{Truth: make([]int, m.negatives+m.positives)}
	for i := range s.Truth {
		x := random.NormFloat64()
		if i < m.positives {
			s.Truth[i], x = 1, (x+a)/m.slope
		}
		s.Value = append(s.Value, x)
	}
	return must(roc.New(s, roc.Options{}))
}

// smallSampleStudy gives, for each size, the worst figure over areas from 0.5 to 0.95 and slopes of 0.5 and 1.
func smallSampleStudy(b *B) {
	const runs = 3000
	b.tableHead("negatives", "positives", "least coverage, %", "paired rejects, %", "unpaired rejects, %")
	for _, size := range [][2]int{
		{5, 5}, {100, 5}, {10, 10}, {200, 10}, {15, 15}, {200, 15},
		{12, 100}, {20, 20}, {200, 20}, {200, 30}, {300, 45},
	} {
		coverage := math.Inf(1)
		var levels [2]float64
		for _, slope := range []float64{0.5, 1} {
			for _, area := range []float64{0.5, 0.7, 0.85, 0.9, 0.95} {
				m := smallSample{size[0], size[1], slope, area}
				var covered share
				var rejected [2]share
				for run := range runs {
					random := seed.New(run, fmt.Sprint(m))
					first, second := m.draw(random), m.draw(random)
					covered.add(first.Low <= area && area <= first.High)
					covered.add(second.Low <= area && area <= second.High)
					for k, pairing := range []string{"paired", "unpaired"} {
						difference := must(roc.Compare(b.Ctx, first, second, roc.Comparison{Pairing: pairing}))
						rejected[k].add(difference.P < 0.05)
					}
				}
				coverage = min(coverage, covered.percent())
				levels = [2]float64{max(levels[0], rejected[0].percent()), max(levels[1], rejected[1].percent())}
			}
		}
		b.Printf("| %d | %d | %.1f | %.1f | %.1f |", size[0], size[1], coverage, levels[0], levels[1])
	}
}

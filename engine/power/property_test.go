package power

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/internal/property"
)

func TestASampleSizeIsTheSmallestThatIsEnough(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		area := rapid.IntRange(55, 99)
		first, second := area.Draw(t, "first"), area.Draw(t, "second")
		ratio := rapid.IntRange(1, 5).Draw(t, "ratio")
		d := Design{
			AUC: float64(first) / 100, Ratio: float64(ratio),
			Power: rapid.Float64Range(0.6, 0.99).Draw(t, "power"),
		}
		d.Variance = rapid.SampledFrom([]string{"", "delong"}).Draw(t, "variance")
		if first != second && rapid.Bool().Draw(t, "two") {
			d.Second, d.Correlation = float64(second)/100, rapid.Float64Range(0, 0.9).Draw(t, "correlation")
		}
		plan := must(SampleSize(d))
		d.Cases = plan.Cases
		enough := must(Of(d)).Power >= d.Power
		d.Cases -= 1 + ratio
		if fewer, err := Of(d); !enough || err == nil && fewer.Power >= d.Power {
			t.Fatalf("%+v gave %+v", d, plan)
		}
	})
}

package power

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pROC 1.19.1 gives 12.8 positives and a power of 0.98975, with 1.414 for the root of 2.
func TestOneCurveAgreesWithPROC(t *testing.T) {
	if p := must(SampleSize(Design{AUC: 0.8, Power: 0.9, Ratio: 2})); p.Positives != 13 || p.Negatives != 26 {
		t.Errorf("%+v", p)
	}
	if p := must(Of(Design{AUC: 0.73, Cases: 113, Ratio: 72.0 / 41})); math.Abs(p.Power-0.98975) > 1e-4 {
		t.Errorf("%+v", p)
	}
}

func TestPlannedPowerIsReached(t *testing.T) {
	const runs = 1000
	for _, d := range []Design{{AUC: 0.7, Variance: "delong"}, {AUC: 0.85, Second: 0.75, Variance: "delong", Ratio: 2}} {
		plan, random, rejected := must(SampleSize(d)), seed.New(1, "power"), 0.0
		draw := func(area float64) *roc.Curve {
			var s data.Scores
			for i := range plan.Cases {
				class := min(i/plan.Negatives, 1)
				s.Value, s.Truth = append(s.Value, random.NormFloat64()+float64(class)*math.Sqrt2*dist.NormalQuantile(area)), append(s.Truth, class)
			}
			return must(roc.New(s, roc.Options{}))
		}
		for range runs {
			c := draw(d.AUC)
			p := c.P
			if d.Second != 0 {
				p = must(roc.Compare(t.Context(), c, draw(d.Second), roc.Comparison{Pairing: "unpaired"})).P
			}
			if p < 0.05 {
				rejected++
			}
		}
		if math.Abs(rejected/runs-plan.Power) > 3*math.Sqrt(0.8*0.2/runs) {
			t.Errorf("%+v rejected in %v of runs", plan, rejected/runs)
		}
	}
}

// The pilot is Van Dyke's study. The power is Hillis's formula through R's noncentral pf.
func TestReaderStudyPower(t *testing.T) {
	pilot := &mrmc.Study{
		Var: .0008022883, Cov1: .0003466137, Cov2: .0003440748, Cov3: .0002390284, MSTR: .00055103062, Difference: -.04380032,
		Cases: 114, Negatives: 69, Positives: 45, Readers: make([]string, 5), Treatments: make([]mrmc.Treatment, 2),
	}
	if p := must(Of(Design{Pilot: pilot, Readers: 10, Cases: 163})); math.Abs(p.Power-0.80156260) > 1e-6 {
		t.Errorf("%+v", p)
	}
	if _, err := SampleSize(Design{Pilot: pilot, Readers: 2, Difference: 0.01}); !strings.Contains(fmt.Sprint(err), "more Readers") {
		t.Error(err)
	}
}

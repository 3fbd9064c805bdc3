package mrmc

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// holdsLevel fails if a 5% test rejects, or a 95% interval misses, over three
// standard errors more often than it should. A truth of NaN checks no interval.
// The long form of these tests is in bench.
func holdsLevel(t *testing.T, runs int, truth float64, analyse func(run int) *Study) {
	t.Helper()
	var rejected, missed float64
	for run := range runs {
		s := analyse(run)
		if s.P < 0.05 {
			rejected++
		}
		if x := s.Treatments[0]; truth < x.Low || truth > x.High {
			missed++
		}
	}
	n := float64(runs)
	if most := 0.05*n + 3*math.Sqrt(n*0.05*0.95); rejected > most || missed > most {
		t.Errorf("of %d studies, %v rejected and %v missed", runs, rejected, missed)
	}
}

func simulated(t *testing.T, model RoeMetz, options Readers) func(run int) *Study {
	return func(run int) *Study {
		return must(Analyse(t.Context(), must(Simulate(t.Context(), model, run)), options))
	}
}

func TestSensitivityAtASpecificityHoldsItsLevel(t *testing.T) {
	// The classes' means are 1.482 apart and the readers' variances add 0.022 to 1: Φ((1.482 − 1.282)/1.011).
	holdsLevel(t, 500, 0.5786, simulated(t, RoeMetz{Readers: 10}, Readers{Specificity: 0.9}))
}

func TestAHighAreaIsCovered(t *testing.T) {
	model := RoeMetz{AUC: []float64{0.95}, Readers: 3, Negatives: 100, Positives: 100}
	model.VarR = 0.1
	model.VarC = 0.5
	model.VarRC = 0.5
	holdsLevel(t, 600, 0.95, simulated(t, model, Readers{}))
}

func TestIncompleteDesignsHoldTheirLevel(t *testing.T) {
	model := RoeMetz{Readers: 6, Groups: 2, Missing: 0.1}
	holdsLevel(t, 400, 0.85, simulated(t, model, Readers{}))
	holdsLevel(t, 400, 0.6842, simulated(t, model, Readers{Threshold: 1})) // Φ(0.482/1.005)
	options := Readers{}
	if err := options.resolve(); err != nil {
		t.Fatal(err)
	}
	holdsLevel(t, 300, math.NaN(), func(run int) *Study {
		random := seed.New(run, "marks")
		read := func(reader, image int) bool { return reader%2 == image%2 && random.Float64() < 0.9 }
		return must(analyseTargets(t.Context(), drawMarks(random, 6, 40, 40, read), options))
	})
}

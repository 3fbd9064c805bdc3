package mrmc

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func TestTablesHoldTheStudysFigures(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Readers: 4, Negatives: 30, Positives: 20, Groups: 2}, 1))
	s := must(Analyse(t.Context(), d, Readers{}))
	second, gain := s.Treatments[1], s.Differences[0]
	sharedtest.CheckRow(t, must(s.Table()), 1, map[string]float64{
		"estimate": second.Mean, "SE": second.SE, "low": second.Low, "high": second.High,
		"DF": second.DF, "p": math.NaN(),
	})
	sharedtest.CheckRow(t, must(s.Table()), 2, map[string]float64{
		"estimate": s.Difference, "SE": gain.SE, "low": s.Low, "high": s.High, "DF": gain.DF, "p": gain.P,
	})
	sharedtest.CheckRow(t, must(s.ReaderTable()), 4+2, map[string]float64{"AUC": second.ByReader[2]})
	sharedtest.CheckRow(t, must(s.Design.Table()), 0, map[string]float64{"negatives": 15, "positives": 10})
}

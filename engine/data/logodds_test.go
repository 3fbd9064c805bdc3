package data

import (
	"cmp"
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func TestProbabilitiesRankAsTheirLogOdds(t *testing.T) {
	for _, scale := range []float64{1, 30, 1000, 1e9} {
		random, logOdds := seed.New(1, "log-odds"), make([]float64, 400)
		s := Scores{Prior: []float64{0.5, 0.5}, Truth: make([]int, len(logOdds))}
		for i := range logOdds {
			logOdds[i] = scale * random.NormFloat64()
			if i%10 == 9 { // a tie, and a near one
				logOdds[i-1], logOdds[i] = logOdds[i-2], logOdds[i-2]*(1+1e-7)
			}
			s.Truth[i] = i % 2
		}
		s.SetLogOdds(logOdds)
		rescaled, _ := s.Rescale(0.005)
		reversed, _ := s.Versus("0", "1")
		for i, x := range logOdds {
			if want := 1 / (1 + math.Exp(-x)); math.Abs(s.Value[i]-want) > 1e-10 {
				t.Fatalf("log-odds %v give %v, want %v", x, s.Value[i], want)
			}
			for j, y := range logOdds[:i] {
				order := cmp.Compare(x, y)
				if cmp.Compare(s.Value[i], s.Value[j]) != order ||
					cmp.Compare(rescaled.Value[i], rescaled.Value[j]) != order ||
					cmp.Compare(reversed.Value[j], reversed.Value[i]) != order {
					t.Fatalf("log-odds %v and %v are out of order", x, y)
				}
			}
		}
	}
}

func TestChangedValuesOverruleTheLogOdds(t *testing.T) {
	var s Scores
	s.SetLogOdds([]float64{100, 0})
	s.Value[1] = 0.75
	if got := s.Logits(); got[0] != 100 || math.Abs(got[1]-math.Log(3)) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

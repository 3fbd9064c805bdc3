package calibration

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/radix"
)

// least stands in for a probability of 0, whose logarithm is infinite.
const least = 0x1p-52

// forecasts hold, for each row, its probability of one class and whether it is of that class.
type forecasts struct {
	probability, logOdds []float64
	outcome              []float64 // 0 or 1
}

func forecastsOf(s data.Scores, class int) forecasts {
	f := forecasts{probability: s.Value, outcome: make([]float64, s.Len())}
	for i, truth := range s.Truth {
		f.outcome[i] = indicator(truth == class)
	}
	if s.Posterior == nil && class == 1 {
		f.logOdds = s.Logits()
	} else {
		f.probability, f.logOdds = make([]float64, s.Len()), make([]float64, s.Len())
		for i := range f.probability {
			f.probability[i] = probabilityOf(s, i, class)
			f.logOdds[i] = dist.Logit(f.probability[i])
		}
	}
	for i, x := range f.logOdds {
		if math.IsInf(x, 0) {
			f.logOdds[i] = finiteLogit(f.probability[i])
		}
	}
	return f
}

func (f forecasts) subset(rows []int) forecasts {
	return forecasts{
		probability: gather(f.probability, rows),
		logOdds:     gather(f.logOdds, rows),
		outcome:     gather(f.outcome, rows),
	}
}

func gather(values []float64, rows []int) []float64 {
	gathered := make([]float64, len(rows))
	for k, row := range rows {
		gathered[k] = values[row]
	}
	return gathered
}

func probabilityOf(s data.Scores, row, class int) float64 {
	switch {
	case s.Posterior != nil:
		return s.Posterior[row][class]
	case class == 1:
		return s.Value[row]
	}
	return 1 - s.Value[row]
}

func finiteLogit(p float64) float64 { return dist.Logit(min(max(p, least), 1-least)) }

// sortedProbabilities are the bits of probabilities in rising order, which sort as the numbers do.
type sortedProbabilities []uint64

func (f forecasts) sorted() sortedProbabilities {
	keys := make([]uint64, len(f.probability))
	for i, p := range f.probability {
		keys[i] = math.Float64bits(math.Abs(p))
	}
	radix.Sort(keys, make([]uint64, len(keys)))
	return keys
}

func (s sortedProbabilities) at(rank int) float64 { return math.Float64frombits(s[rank]) }

// logOddsQuantile interpolates between the log-odds, as R's quantile does by default.
func (s sortedProbabilities) logOddsQuantile(share float64) float64 {
	rank, part := math.Modf(share * float64(len(s)-1))
	below, above := finiteLogit(s.at(int(rank))), finiteLogit(s.at(min(int(rank)+1, len(s)-1)))
	return below + part*(above-below)
}

func indicator(b bool) float64 {
	n := 0 // an integer is chosen without a branch
	if b {
		n = 1
	}
	return float64(n)
}

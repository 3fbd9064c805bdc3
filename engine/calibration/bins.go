package calibration

import (
	"math"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// tops returns the highest probability in each of at most so many bins. Ties share a bin.
func (s sortedProbabilities) tops(bins int) []float64 {
	tops := make([]float64, bins)
	for bin := range tops {
		tops[bin] = s.at((bin+1)*len(s)/bins - 1)
	}
	return slices.Compact(tops)
}

// setBins sets the bins and the expected calibration error.
func (a *assessor) setBins(sorted sortedProbabilities, bins int) {
	tops := sorted.tops(bins)
	for _, values := range []*[]float64{&a.Predicted, &a.Observed, &a.Low, &a.High} {
		*values = make([]float64, len(tops))
	}
	a.Count = make([]int, len(tops))
	binOf := make([]int32, a.Rows)
	for i, p := range a.forecasts.probability {
		bin := sort.SearchFloat64s(tops, p)
		binOf[i] = int32(bin)
		a.Count[bin]++
		a.Predicted[bin] += p
		a.Observed[bin] += a.forecasts.outcome[i]
	}
	var noise, variance float64 // the error that chance alone gives on average, and the error's variance
	bySite := a.talliesBySite(binOf)
	for bin, trials := range a.trialsByBin(binOf) {
		count := float64(a.Count[bin])
		predicted, observed := a.Predicted[bin]/count, a.Observed[bin]/count
		overCases := dist.Proportion{Share: observed, Trials: trials}
		overSites := casewise.SpreadOfShare(bySite[bin]).Discount(overCases, a.Level)
		trials = 1 / (1/overSites.Trials + (a.widening-1)/trials) // the variances add
		a.Predicted[bin], a.Observed[bin] = predicted, observed
		a.Low[bin], a.High[bin] = dist.ClopperPearson(observed, trials, a.Level)
		weight := count / float64(a.Rows)
		a.ECE += weight * math.Abs(observed-predicted)
		se := weight * math.Sqrt(max(observed*(1-observed), predicted*(1-predicted))/trials)
		noise += se * math.Sqrt(2/math.Pi) // the mean of a half-normal variable
		variance += se * se
	}
	if a.cases.Clustered() { // a case's rows may lie in several bins
		variance = max(variance, a.widening*a.cases.Variance(a.influenceOnECE(binOf)))
	}
	if a.sites.Count > 0 { // a site that is off moves all its bins at once
		variance = a.overSites(variance, a.spreadOfMeanError())
	}
	// Noise raises the error, by at most its own mean size, so only the lower limit allows for it.
	halfWidth := a.cases.Quantile(a.Level) * math.Sqrt(variance)
	a.ECELow, a.ECEHigh = max(a.ECE-noise-halfWidth, 0), min(a.ECE+halfWidth, 1)
}

// talliesBySite counts the outcomes by bin, and then by any site.
func (a *assessor) talliesBySite(binOf []int32) [][]casewise.Tally {
	tallies := make([][]casewise.Tally, len(a.Count))
	if a.sites.Count == 0 {
		return tallies
	}
	for bin := range tallies {
		tallies[bin] = make([]casewise.Tally, a.sites.Count)
	}
	for i, bin := range binOf {
		here := &tallies[bin][a.sites.Of(i)]
		here.Rows++
		here.Hits += int(a.forecasts.outcome[i])
	}
	return tallies
}

// spreadOfMeanError is that of the observed less the predicted risk, over all the rows.
func (a *assessor) spreadOfMeanError() casewise.Spread {
	meanError := func(f forecasts) float64 { return mean(f.outcome) - mean(f.probability) }
	return a.sites.Spread(meanError(a.forecasts), func(rows []int) float64 {
		return meanError(a.forecasts.subset(rows))
	})
}

// trialsByBin returns each bin's effective number of rows.
func (a *assessor) trialsByBin(binOf []int32) []float64 {
	trials := make([]float64, len(a.Count))
	if !a.cases.Clustered() {
		for bin, count := range a.Count {
			trials[bin] = float64(count)
		}
		return trials
	}
	tallies := make([][]casewise.Tally, len(a.Count))
	position := map[[2]int32]int{} // of a bin and a case, in that bin's tallies
	for i, bin := range binOf {
		key := [2]int32{bin, int32(a.cases.Of(i))}
		k, known := position[key]
		if !known {
			k = len(tallies[bin])
			position[key] = k
			tallies[bin] = append(tallies[bin], casewise.Tally{})
		}
		tallies[bin][k].Rows++
		tallies[bin][k].Hits += int(a.forecasts.outcome[i])
	}
	for bin, byCase := range tallies {
		trials[bin] = casewise.Trials(byCase, a.Level)
	}
	return trials
}

func (a *assessor) influenceOnECE(binOf []int32) []float64 {
	influence := make([]float64, a.Rows)
	for i, bin := range binOf {
		sign := math.Copysign(1, a.Observed[bin]-a.Predicted[bin])
		influence[i] = (sign*(a.forecasts.outcome[i]-a.forecasts.probability[i]) - a.ECE) / float64(a.Rows)
	}
	return influence
}

// A Distribution has Counts[i] rows with a probability between Edges[i] and Edges[i+1].
type Distribution struct{ Edges, Counts []float64 }

func distributionOf(sorted sortedProbabilities) (d Distribution) {
	const bins = 50
	top := max(sorted.at(len(sorted)-1), least)
	d.Edges = []float64{0}
	counted := 0
	for bin := 1; bin <= bins; bin++ {
		edge := top * (float64(bin) / bins)
		below := sort.Search(len(sorted), func(rank int) bool { return sorted.at(rank) > edge })
		d.Edges = append(d.Edges, edge)
		d.Counts = append(d.Counts, float64(below-counted))
		counted = below
	}
	return d
}

package casewise

import (
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// Sites groups the rows of a cross-validation by site, so that an interval can be for new sites.
// Its zero value stands for any other scores, and widens nothing.
type Sites struct {
	Count int // 0, or at least 2
	of    []int
}

// mostSites bounds the jackknife's work. More sites are dealt into so many groups, which are
// independent too, and whose t quantile is only 3% above the normal one.
const mostSites = 40

// SitesOf returns the sites of scores from CV{By}, if they have several.
func SitesOf(s data.Scores) Sites {
	if s.Validation == nil || s.Validation.By == "" {
		return Sites{}
	}
	numbers := map[int]int{}
	of := make([]int, len(s.Validation.Fold))
	for row, fold := range s.Validation.Fold {
		if _, known := numbers[fold]; !known {
			numbers[fold] = len(numbers) % mostSites
		}
		of[row] = numbers[fold]
	}
	if len(numbers) < 2 {
		return Sites{}
	}
	return Sites{Count: min(len(numbers), mostSites), of: of}
}

// Of returns a row's site. There must be sites.
func (s Sites) Of(row int) int { return s.of[row] }

// Sums adds up one value per row by site.
func (s Sites) Sums(values []float64) []float64 {
	sums := make([]float64, s.Count)
	for row, site := range s.of {
		sums[site] += values[row]
	}
	return sums
}

// Spreads returns the spread of each of some figures. The function computes them from
// the given rows, which lack one site, and may return nil if they have no value there.
func (s Sites) Spreads(whole []float64, figures func(rows []int) []float64) []Spread {
	without := make([][]float64, len(whole))
	var rows []int
	for site := range s.Count {
		rows = rows[:0]
		for row, own := range s.of {
			if own != site {
				rows = append(rows, row)
			}
		}
		for k, figure := range figures(rows) {
			without[k] = append(without[k], figure)
		}
	}
	spreads := make([]Spread, len(whole))
	for k, figure := range whole {
		spreads[k] = Jackknife(figure, without[k], s.Count)
	}
	return spreads
}

// Spread is Spreads for one figure.
func (s Sites) Spread(whole float64, figure func(rows []int) float64) Spread {
	return s.Spreads([]float64{whole}, func(rows []int) []float64 { return []float64{figure(rows)} })[0]
}

// A Spread is a figure's variance over new sites. It is zero if that cannot be measured.
type Spread struct{ Variance, Freedom float64 }

// Jackknife returns a figure's spread from its values without each site in turn (Tukey, Annals of
// Mathematical Statistics 29:614, 1958). A value that is missing or not finite is left out.
func Jackknife(whole float64, without []float64, sites int) Spread {
	var squares, count float64
	for _, figure := range without {
		if change := figure - whole; !math.IsNaN(change) && !math.IsInf(change, 0) {
			squares += change * change
			count++
		}
	}
	if count == 0 {
		return Spread{}
	}
	return Spread{Variance: float64(sites-1) * squares / count, Freedom: max(count-1, 1)}
}

// SpreadOfShare returns the spread of the share of hits, over the sites that have rows.
func SpreadOfShare(bySite []Tally) Spread {
	var total Tally
	for _, t := range bySite {
		total.Hits += t.Hits
		total.Rows += t.Rows
	}
	var without []float64
	for _, t := range bySite {
		if t.Rows > 0 {
			without = append(without, float64(total.Hits-t.Hits)/float64(total.Rows-t.Rows))
		}
	}
	return Jackknife(float64(total.Hits)/float64(total.Rows), without, len(without))
}

// HalfWidth returns half the width of the spread's own interval, by Student's t.
func (s Spread) HalfWidth(level float64) float64 {
	if s.Variance == 0 {
		return 0
	}
	return dist.TQuantile((1+level)/2, s.Freedom) * math.Sqrt(s.Variance)
}

// Widen takes a figure's variance over cases, whose interval reaches so many standard errors.
// It returns the variance that gives the wider of that interval and the spread's own, since
// the spread of a few sites may be small by chance.
func (s Spread) Widen(overCases, quantile, level float64) float64 {
	se := s.HalfWidth(level) / quantile
	return max(overCases, se*se)
}

// Discount returns a share with as few trials as give the variance of Widen.
func (s Spread) Discount(p dist.Proportion, level float64) dist.Proportion {
	if overCases := p.Variance(); overCases > 0 {
		p.Trials *= overCases / s.Widen(overCases, dist.NormalQuantile((1+level)/2), level)
	}
	return p
}

// SiteNotes says what the figures of scores mean if they were cross-validated by site.
func SiteNotes(s data.Scores) []string {
	const few = 3
	sites := SitesOf(s)
	if sites.Count == 0 {
		return nil
	}
	note := fmt.Sprintf("These figures pool the values of %q, and their intervals allow for the spread between them. ",
		s.Validation.By)
	if sites.Count <= few {
		note += "So few values say little about that spread, and the intervals are wide. "
	}
	return []string{note + "Errors of opposite sign cancel in the pool, so also judge each one alone."}
}

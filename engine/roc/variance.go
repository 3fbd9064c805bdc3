package roc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// clusters group the rows of a sample in which some case has several.
type clusters struct {
	casewise.Cases
	with [2]int // how many cases have rows of each class
}

// clustersOf returns nil if every row is its own case.
func clustersOf(s data.Scores) *clusters {
	cases := casewise.Group(s.Case, s.Truth)
	if !cases.Clustered() {
		return nil
	}
	c := &clusters{Cases: cases}
	counted := make([][2]bool, cases.Count)
	for row, class := range s.Truth {
		c.with[class] += one(!counted[cases.Of(row)][class])
		counted[cases.Of(row)][class] = true
	}
	return c
}

// An influence holds, for each case, how far its negative and its positive rows
// move a statistic. Each column sums to zero.
type influence [][2]float64

// influenceOf sums by case what a row of each class at each point contributes.
func (c *Curve) influenceOf(at func(point int, class uint8) float64) influence {
	s := c.sample
	sums := make(influence, c.Cases)
	for i, point := range c.pointOfRows() {
		sums[s.caseOf(i)][s.class[i]] += at(int(point), s.class[i])
	}
	return sums
}

func (s *sample) caseOf(row int) int {
	if s.clusters != nil {
		return s.clusters.Of(row)
	}
	return row
}

// placement is a row's influence on the empirical area. Its placement value is the share of the
// other class that it is in order with. The influence is that less the area, over the size of its class.
func (c *Curve) placement(point int, class uint8) float64 {
	if class == 0 {
		return ((c.TPF[point-1]+c.TPF[point])/2 - c.AUC) / float64(c.Negatives)
	}
	return (1 - (c.FPF[point-1]+c.FPF[point])/2 - c.AUC) / float64(c.Positives)
}

// variance is Obuchowski's (Biometrics 53:567, 1997), given how many cases have
// rows of each class. With one row per case it is DeLong's. It is NaN when a
// class has a single case.
func (f influence) variance(with [2]int) float64 {
	var negative, positive, both float64
	for _, v := range f {
		negative += v[0] * v[0]
		positive += v[1] * v[1]
		both += v[0] * v[1]
	}
	return negative*casewise.Bessel(with[0]) + positive*casewise.Bessel(with[1]) +
		2*both*casewise.Bessel(len(f))
}

// areaVariance returns the empirical area's variance over samples of cases.
func (c *Curve) areaVariance() float64 {
	if s := c.sample; s.clusters != nil || s.repeated() {
		_, influence := c.meanArea()
		return influence.variance(s.cases())
	}
	var negative, positive float64
	fpf, tpf := c.FPF, c.TPF[:len(c.FPF)]
	for k := 1; k < len(fpf); k++ {
		above := (tpf[k-1]+tpf[k])/2 - c.AUC
		below := 1 - (fpf[k-1]+fpf[k])/2 - c.AUC
		negative += (fpf[k] - fpf[k-1]) * above * above
		positive += (tpf[k] - tpf[k-1]) * below * below
	}
	n, m := c.Negatives, c.Positives
	return negative*casewise.Bessel(n)/float64(n) + positive*casewise.Bessel(m)/float64(m)
}

// freedom is the degrees of freedom of a variance.
type freedom float64

// caseFreedom is the degrees of freedom of a variance by case, which are infinite if each has one row.
func (s *sample) caseFreedom() float64 {
	if s == nil || s.clusters == nil {
		return math.Inf(1)
	}
	return min(s.clusters.Freedom(), ifFew(s.classFreedom()))
}

func (s *sample) freedom() freedom {
	f := s.caseFreedom()
	if s != nil && s.cv != nil {
		f = min(f, s.cv.Freedom)
	}
	return freedom(f)
}

// quantile returns how many standard errors each limit lies from the estimate.
func (f freedom) quantile(level float64) float64 { return dist.TQuantile((1+level)/2, float64(f)) }

// p is the two-sided p-value of an estimate that is z standard errors from the null.
func (f freedom) p(z float64) float64 { return 2 * dist.T(-math.Abs(z), float64(f)) }

// HanleyMcNeil returns the standard error of the AUC by the formula of Hanley and McNeil
// (Radiology 143:29, 1982), with Q1 and Q2 counted from the scores. It assumes independent
// rows and a fixed classifier. The curve's SE does not need these assumptions.
func (c *Curve) HanleyMcNeil() (float64, error) {
	c = c.intact()
	if err := c.checkEmpirical(); err != nil {
		return 0, err
	}
	var q1, q2 float64 // the chances that two positives outrank one negative, and one positive two negatives
	for k := 1; k < len(c.FPF); k++ {
		negatives := c.FPF[k] - c.FPF[k-1]
		positives := c.TPF[k] - c.TPF[k-1]
		above := c.TPF[k-1]
		below := 1 - c.FPF[k]
		q1 += negatives * (above*above + above*positives + positives*positives/3)
		q2 += positives * (below*below + below*negatives + negatives*negatives/3)
	}
	area := c.AUC
	n, m := float64(c.Negatives), float64(c.Positives)
	numerator := area*(1-area) + (m-1)*(q1-area*area) + (n-1)*(q2-area*area)
	return math.Sqrt(max(numerator, 0) / (n * m)), nil
}

package mrmc

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A measure says what the readings' values are.
type measure struct {
	name       string
	kind       measureKind
	most       float64 // the value of a perfect reader
	covariance string

	// caseFreedom limits the degrees of freedom of a measure that rests on few
	// cases. At 0 there is no limit, as in the classic analysis of areas.
	caseFreedom float64
}

type measureKind int

const (
	wholeArea      measureKind = iota // under an ROC or weighted AFROC curve
	partOfCurve                       // a partial area, or a sensitivity at a specificity
	fractionOfRows                    // the sensitivity or specificity of calls
)

// An analysis turns a grid of readings into a Study.
type analysis struct {
	*layout
	measure
	options  Readers
	readings grid

	covariances *covariances
	unbiased    *uStatistics // nil unless the covariance is by U-statistics
}

func (l *layout) analyse(ctx context.Context, g grid, m measure, o Readers) (*analysis, error) {
	a := &analysis{layout: l, measure: m, options: o, readings: g}
	if err := a.checkSizes(); err != nil {
		return nil, err
	}
	a.covariances = newCovariances(g, len(l.class))
	if m.covariance != UStatistics {
		return a, nil
	}
	var err error
	a.unbiased, err = newUStatistics(ctx, g, l.class)
	return a, err
}

func (a *analysis) checkSizes() error {
	for t, treatment := range a.readings {
		readers := 0
		for r, x := range treatment {
			if x == nil {
				continue
			}
			readers++
			if a.covariance != UStatistics && a.fewestCases(x.cases) < 2 {
				return fmt.Errorf("%s: the jackknife needs at least two cases of each class that the %s uses",
					a.describe(t, r), a.name)
			}
		}
		switch {
		case readers == 0:
			return fmt.Errorf("no reader under %s read the cases that the %s needs", a.treatmentName(t), a.name)
		case readers == 1 && a.options.Fixed != FixedReaders:
			return fmt.Errorf(`under %s, one reader cannot stand for readers at large; `+
				`set Fixed: "readers", or use compare`, a.treatmentName(t))
		}
	}
	return nil
}

// fewestCases counts the cases of the smaller class that the measure uses.
func (a *analysis) fewestCases(cases []int) int {
	if a.kind == fractionOfRows || a.clustered {
		return len(cases)
	}
	positives := 0
	for _, number := range cases {
		positives += a.class[number]
	}
	return min(positives, len(cases)-positives)
}

// pooled reports whether all differences share one error term, as in the classic
// analysis. An algorithm differs from readers more than they do from themselves.
func (a *analysis) pooled() bool {
	return a.crossed && a.unbiased == nil && (!a.algorithm || len(a.treatments) == 2)
}

// study returns the results, which share no memory with those of another call.
func (a *analysis) study() (*Study, error) {
	nan := math.NaN()
	design := *a.design
	s := &Study{
		F: nan, DF1: nan, DF2: nan, P: nan, ChiSquare: nan,
		Difference: nan, Low: nan, High: nan,
		Cov1: nan, Cov3: nan, VarTR: nan,
		MST: nan, MSR: nan, MSTR: nan,
		Design: &design, Readers: slices.Clone(a.readers), Measure: a.name,
		Fixed: a.options.Fixed, Covariance: a.covariance, Method: a.method(),
		Level: a.options.Level, Notes: slices.Clone(a.notes),
	}
	s.Negatives, s.Positives = a.countCases()
	s.Cases = s.Negatives + s.Positives
	planned := len(a.treatments)
	if !a.pooled() {
		planned = min(planned, 2)
	}
	s.setComponents(a.readings, a.covariances, len(a.class), planned)
	for t := range a.treatments {
		treatment, err := a.treatmentAt(t, s)
		if err != nil {
			return nil, err
		}
		s.Treatments = append(s.Treatments, treatment)
	}
	if a.crossed {
		s.setMeanSquares()
	}
	if len(a.treatments) == 1 {
		return s, nil
	}
	return s, a.compareTreatments(s)
}

func (a *analysis) countCases() (negatives, positives int) {
	read := newCaseSet(len(a.class))
	for _, set := range slices.Concat(a.design.read...) {
		read.addSet(set)
	}
	for number, class := range a.class {
		if read.has(number) {
			negatives += 1 - class
			positives += class
		}
	}
	return negatives, positives
}

func (a *analysis) methodName() string {
	if a.unbiased != nil {
		return "Gallas's U-statistics"
	}
	return "Obuchowski-Rockette"
}

func (a *analysis) method() string {
	covariance := a.covariance + " covariance"
	switch {
	case a.unbiased != nil:
		return a.methodName() + ", readers and cases random"
	case a.options.Fixed == FixedCases:
		return a.methodName() + ", cases fixed"
	case a.smoothed():
		covariance = "covariance by the delta method"
	}
	if a.options.Fixed == FixedReaders {
		return a.methodName() + ", readers fixed, " + covariance
	}
	return a.methodName() + ", readers and cases random, " + covariance
}

func (a *analysis) smoothed() bool {
	return a.options.Specificity != 0 && a.options.Curve == roc.KindEmpirical
}

// hasVariance reports whether more than rounding is left in a contrast's variance.
func (a *analysis) hasVariance(e estimate, c contrast) bool {
	own := a.covariances.own
	return e.variance > 1e-24+1e-12*(own[c.first][c.first]+own[c.second][c.second])
}

// estimate returns a contrast's variance and degrees of freedom.
func (a *analysis) estimate(c contrast, s *Study) estimate {
	contrasts := []contrast{c}
	if a.pooled() && c.first != c.second {
		contrasts = differences(len(a.treatments))
	}
	e := a.covariances.estimate(a.options.Fixed, contrasts...)
	if a.caseFreedom > 0 && a.options.Fixed != FixedCases {
		e.freedom = 1 / (1/e.freedom + 1/a.caseFreedom)
	}
	if a.unbiased == nil || !a.hasVariance(e, c) {
		return e
	}
	unbiased := a.unbiased.estimate(c)
	if !(unbiased.variance > leastShare*e.variance) {
		s.Notes = append(s.Notes, a.replacementNote(c, unbiased.variance))
		return e
	}
	// Its noise is large in small or unbalanced studies, where the jackknife is steadier.
	return unbiased.nearlyAsWideAs(e)
}

// leastShare is the share of the jackknife's variance below which an unbiased estimate is mostly noise.
const leastShare = 0.25

func (a *analysis) replacementNote(c contrast, variance float64) string {
	name := a.treatmentName(c.first)
	if c.first != c.second {
		name += " less " + a.treatmentName(c.second)
	}
	reason := fmt.Sprintf("is %.3g, which is too low to be true", variance)
	if math.IsNaN(variance) {
		reason = "does not exist with so few readers or cases"
	}
	return fmt.Sprintf("The U-statistic variance of the %s for %s %s; the jackknife's is used.", a.name, name, reason)
}

func (a *analysis) casesUnder(t int) caseSet {
	cases := newCaseSet(len(a.class))
	for _, x := range a.readings[t] {
		if x != nil {
			cases.addAll(x.cases)
		}
	}
	return cases
}

func (a *analysis) sharesCases(c contrast) bool {
	return a.crossed || a.casesUnder(c.first).shared(a.casesUnder(c.second)) > 0
}

// tQuantile is how many standard errors a two-sided interval reaches.
func tQuantile(level, freedom float64) float64 { return dist.TQuantile((1+level)/2, freedom) }

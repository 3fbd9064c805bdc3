package mrmc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/option"
)

// holdsCalls reports whether the ratings are to be analysed as calls. It refuses
// to compare the area of a treatment with two values against those of ratings,
// since the single point of a call gives a smaller area than its curve would.
func (l *layout) holdsCalls(o Readers) (bool, error) {
	if o.asksForCalls() {
		return true, nil
	}
	values := l.fewValues(l.rows[l.firstByReaders():]...)
	switch {
	case len(values) == 2 && o.Measure == "" && o.wholeEmpiricalArea() && o.Covariance != DeLong:
		return true, nil
	case !slices.Contains(l.scores.Truth, 0) || !slices.Contains(l.scores.Truth, 1):
		return false, errors.New("all cases have one class, so there is no curve; " +
			"set Threshold to the lowest rating that is a positive call, as in Readers{Threshold: 4}")
	}
	for t := range l.treatments {
		name := l.treatmentName(t)
		switch {
		case len(l.fewValues(l.rows[t])) != 2:
		case o.Measure == AUC:
			l.note("The ratings of %s have two values, so their area is the mean of sensitivity and specificity.", name)
		default:
			return false, fmt.Errorf(`the ratings of %s have only two values, so they trace no curve; set Threshold `+
				`alone to analyse sensitivity and specificity, or Measure: "AUC" to use the one point as a curve`, name)
		}
	}
	return false, nil
}

// fewValues returns, in order, the different ratings under some treatments, but at most three.
func (l *layout) fewValues(treatments ...[][]int) (values []float64) {
	for _, rows := range slices.Concat(treatments...) {
		for _, i := range rows {
			if x := l.scores.Value[i]; !slices.Contains(values, x) {
				values = append(values, x)
				if len(values) == 3 {
					return values
				}
			}
		}
	}
	slices.Sort(values)
	return values
}

// A rule says whether a row is a positive call.
type rule func(row int) bool

func (l *layout) atLeast(threshold float64) rule {
	return func(row int) bool { return l.scores.Value[row] >= threshold }
}

// splits reports whether a rule calls some of the rows positive and some negative.
func (r rule) splits(readings ...[]int) bool {
	var positive, negative bool
	for _, rows := range readings {
		positive = positive || slices.ContainsFunc(rows, r)
		negative = negative || slices.ContainsFunc(rows, func(row int) bool { return !r(row) })
	}
	return positive && negative
}

func (l *layout) readersRule(o Readers, bothClasses bool) (rule, error) {
	if o.Positive != nil {
		return l.namedRule(o.Positive)
	}
	byReaders := l.rows[l.firstByReaders():]
	threshold := option.Or(o.Threshold, 0)
	if o.Threshold == 0 {
		switch values := l.fewValues(byReaders...); {
		case len(values) == 2:
			threshold = values[1]
		case len(values) == 1 && (values[0] == 0 || values[0] == 1):
			threshold = 1
		default:
			return nil, errors.New("the ratings do not have two values, so set Threshold to the lowest rating " +
				"that is a positive call, as in Readers{Threshold: 4}")
		}
	} else if bothClasses && !l.atLeast(threshold).splits(slices.Concat(byReaders...)...) {
		return nil, fmt.Errorf("Threshold is %v, which gives every rating the same call; "+
			"set it to the lowest rating that is a positive call", threshold)
	}
	l.note("A rating of %v or more is a positive call.", threshold)
	return l.atLeast(threshold), nil
}

func (l *layout) namedRule(names []string) (rule, error) {
	if len(names) == 0 {
		return nil, errors.New("Positive is empty; name the values that are positive calls")
	}
	calls := factorOfText(l.text)
	positive := make([]bool, len(calls.names))
	for _, name := range names {
		k, err := data.Find("call", name, calls.names)
		if err != nil {
			return nil, fmt.Errorf("Positive: %w", err)
		}
		positive[k] = true
	}
	return func(row int) bool { return positive[calls.of[row]] }, nil
}

// algorithmRule is the readers' rule only where the algorithm seems to use their scale.
func (l *layout) algorithmRule(o Readers, readers rule) (rule, error) {
	rows := l.rows[0][0]
	values := l.fewValues(l.rows[0][:1])
	switch {
	case o.AlgorithmThreshold != 0:
		threshold := option.Or(o.AlgorithmThreshold, 0)
		l.note("An algorithm's score of %v or more is a positive call.", threshold)
		return l.atLeast(threshold), nil
	case (o.Threshold != 0 || len(values) < 3) && readers.splits(rows):
		l.note("The algorithm's calls follow the readers' rule; set AlgorithmThreshold for another.")
		return readers, nil
	case len(values) == 2:
		l.note("An algorithm's score of %v is a positive call.", values[1])
		return l.atLeast(values[1]), nil
	}
	return nil, errors.New("the algorithm's scores are not calls; set AlgorithmThreshold to the lowest score that is " +
		"positive, chosen on other cases")
}

// analyseCalls analyses the sensitivity and the specificity, as far as their classes were read.
func (l *layout) analyseCalls(ctx context.Context, o Readers) (*Study, error) {
	read := [2]bool{l.casesWith(0) > 0, l.casesWith(1) > 0}
	asked := 1
	if o.Measure == Specificity || o.Measure == "" && !read[1] {
		asked = 0
	}
	if !read[asked] {
		return nil, fmt.Errorf("every case that was read is of class %s, which counts as %s, so there is no %s; "+
			"if that is the wrong way round, load the table with Table{Positive: ...}",
			l.scores.Classes[1-asked], [2]string{"positive", "negative"}[asked], o.Measure)
	}
	positive, err := l.readersRule(o, read[0] && read[1])
	if err != nil {
		return nil, err
	}
	if l.algorithm {
		if positive, err = l.withAlgorithm(o, positive); err != nil {
			return nil, err
		}
	}
	var analyses [2]*analysis
	for _, class := range []int{asked, 1 - asked} {
		if !read[class] {
			continue
		}
		analyses[class], err = l.analyseClass(ctx, class, positive, o)
		if err != nil && (class == asked || ctx.Err() != nil) {
			return nil, err
		}
		if err != nil {
			l.note("There is no %s: %v.", measureOfClass[class], err)
		}
	}
	l.noteReversal(analyses)
	s, err := analyses[asked].study()
	for class, part := range []**Study{&s.Specificity, &s.Sensitivity} {
		if analyses[class] != nil && err == nil {
			*part, err = analyses[class].study()
		}
	}
	return s, err
}

func (l *layout) withAlgorithm(o Readers, readers rule) (rule, error) {
	algorithm, err := l.algorithmRule(o, readers)
	return func(row int) bool {
		if l.reader.name(row) == l.algorithmName {
			return algorithm(row)
		}
		return readers(row)
	}, err
}

var measureOfClass = [2]string{Specificity, Sensitivity}

// analyseClass analyses the share of one class's rows that are called rightly.
func (l *layout) analyseClass(ctx context.Context, class int, positive rule, o Readers) (*analysis, error) {
	covariance, err := l.chooseCovariance(o, true)
	if err != nil {
		return nil, err
	}
	byPairs := !l.clustered && l.alwaysBothClasses()
	g, err := l.measureEach(ctx, func(_ context.Context, rows []int) (*reading, error) {
		if byPairs && covariance == UStatistics {
			return l.readPairs(rows, l.asArea(class, positive)), nil
		}
		r := l.readCalls(rows, class, positive)
		if byPairs {
			r.weight *= float64(len(rows)) - r.weight
		}
		return r, nil
	})
	if err != nil {
		return nil, err
	}
	m := measure{name: measureOfClass[class], kind: fractionOfRows, most: 1, covariance: covariance}
	m.caseFreedom = max(float64(l.casesWith(class)-1), 1)
	return l.analyse(ctx, g, m, o)
}

// alwaysBothClasses reports whether no reading has rows of one class only. Readers
// are then weighted by their pairs of cases, as for an area and as in iMRMC, so
// that sensitivity and specificity describe the same mix of readers.
func (l *layout) alwaysBothClasses() bool {
	for _, rows := range slices.Concat(l.rows...) {
		differs := func(i int) bool { return l.scores.Truth[i] != l.scores.Truth[rows[0]] }
		if len(rows) > 0 && !slices.ContainsFunc(rows, differs) {
			return false
		}
	}
	return true
}

// asArea gives scores whose area is the share of one class's rows that are called rightly.
func (l *layout) asArea(class int, positive rule) func(row int) float64 {
	return func(row int) float64 {
		switch {
		case l.scores.Truth[row] != class:
			return 0.5
		case positive(row):
			return 1
		}
		return 0
	}
}

// readCalls returns the reading of one class's rows, or nil if there are none.
func (l *layout) readCalls(rows []int, class int, positive rule) *reading {
	m := new(margins)
	var cases []int
	var successes, trials float64
	for _, i := range rows {
		if l.scores.Truth[i] != class {
			continue
		}
		if len(cases) == 0 || cases[len(cases)-1] != l.caseOf[i] {
			cases = append(cases, l.caseOf[i])
			m.successes = append(m.successes, 0)
			m.trials = append(m.trials, 0)
		}
		m.trials[len(cases)-1]++
		trials++
		if positive(i) == (class == 1) {
			m.successes[len(cases)-1]++
			successes++
		}
	}
	if cases == nil {
		return nil
	}
	return fromMargins(cases, m, successes, trials)
}

// noteReversal points out calls that are worse than chance, as when 1 means recall and 2 does not.
func (l *layout) noteReversal(analyses [2]*analysis) {
	if analyses[0] == nil || analyses[1] == nil {
		return
	}
	best := math.Inf(-1)
	for t := l.firstByReaders(); t < len(l.treatments); t++ {
		best = max(best, analyses[0].covariances.means[t]+analyses[1].covariances.means[t])
	}
	if best < 1 {
		l.note("The calls are worse than chance. If a lower value means a positive call, name it in Positive.")
	}
}

package npga

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A Member is one classifier of a front.
//
//cadxlab:type Member
type Member struct {
	Point Point  // on the training data
	Rules []Rule // of a Rules member, which calls a row abnormal when all hold
	// Parameters are those of a Custom member, or weights in the features' own
	// units: the hidden units, then the output, each as its weights and then its bias.
	Parameters []float64

	inputs  data.Inputs
	seen    *data.Seen
	classes []string
	hidden  int
	call    Call
}

var errNoMember = errors.New("this member is empty; take one from the result of npga")

// Score gives each row a value that is at least 0.5 exactly when the member calls it
// abnormal. The value is not a probability. For a linear member or a network, it is the
// output. For rules, it rises with the distance from the nearest threshold. For Custom,
// it is 0 or 1. With three classes, the member calls the class with the largest Posterior.
func (m *Member) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	r, err := m.read(d)
	if err != nil {
		return data.Scores{}, err
	}
	s, err := m.blankScores(d)
	if err != nil {
		return data.Scores{}, err
	}
	if len(m.classes) > 2 {
		s.Posterior = make([][]float64, d.Len())
		err = m.eachMargin(ctx, r, func(i int, margins [maxClasses]float64) {
			s.Posterior[i] = softmax(margins[:len(m.classes)])
			s.Value[i] = s.Posterior[i][1]
		})
		return s, err
	}
	err = m.eachMargin(ctx, r, func(i int, margins [maxClasses]float64) { s.Value[i] = margins[1] })
	s.SetLogOdds(s.Value)
	for i, margin := range s.LogOdds {
		if margin < 0 {
			s.Value[i] = min(s.Value[i], math.Nextafter(0.5, 0))
		}
	}
	s.LogOdds = nil // the margins are no log-odds
	return s, err
}

// blankScores returns scores of 0, with all that the member knows of d's rows.
func (m *Member) blankScores(d *data.Dataset) (data.Scores, error) {
	s, err := m.seen.Scores(d.WithClassesOf(m.classes), make([]float64, d.Len()))
	s.Notes = m.inputs.Notes(d)
	return s, err
}

// Classify returns the class that the member calls each row.
func (m *Member) Classify(ctx context.Context, d *data.Dataset) ([]int, error) {
	r, err := m.read(d)
	if err != nil {
		return nil, err
	}
	called := make([]int, d.Len())
	return called, m.eachClass(ctx, r, func(i, class int) { called[i] = class })
}

// Test returns the member's operating point on other data. It refuses a mix of training cases and new ones.
func (m *Member) Test(ctx context.Context, d *data.Dataset) (Point, error) {
	r, err := m.readLabelled(d)
	if err != nil {
		return Point{}, err
	}
	apparent, err := data.AllSeen(m.seen.Rows(d), "member")
	if err != nil {
		return Point{}, err
	}
	return m.test(ctx, r, d.Counts(), apparent)
}

func (m *Member) test(ctx context.Context, r rows, counts []int, apparent bool) (Point, error) {
	wrong, err := m.countErrors(ctx, r)
	p := newPoint(wrong[:], counts, m.Point.Complexity)
	p.Apparent = apparent
	return p, err
}

// clone returns a member that shares nothing changeable with m.
func (m *Member) clone() *Member {
	if m == nil {
		return nil
	}
	copied := *m
	copied.Point.Accuracy = slices.Clone(m.Point.Accuracy)
	copied.Rules = slices.Clone(m.Rules)
	copied.Parameters = slices.Clone(m.Parameters)
	return &copied
}

func (m *Member) countErrors(ctx context.Context, r rows) (wrong [maxClasses]int32, err error) {
	var called [maxClasses][maxClasses]int32
	err = m.eachClass(ctx, r, func(i, class int) { called[r.truth[i]][class]++ })
	for class, counts := range called {
		wrong[class] = counts[0] + counts[1] + counts[2] - counts[class]
	}
	return wrong, err
}

// String describes the member: its rules, its weighted sum or its parameters.
func (m *Member) String() string {
	if m.check() != nil {
		return "an empty member"
	}
	var terms []string
	switch {
	case m.Rules != nil && len(m.Rules) == 0:
		return "always " + m.abnormal()
	case m.Rules != nil:
		for _, rule := range m.Rules {
			terms = append(terms, rule.String())
		}
		return m.abnormal() + " if " + strings.Join(terms, " and ")
	case m.call != nil || m.hidden > 0 || len(m.classes) > 2:
		return fmt.Sprintf("parameters %.4g", m.Parameters)
	}
	for j, name := range m.inputs.Names {
		if m.Parameters[j] != 0 {
			terms = append(terms, fmt.Sprintf("%.4g·%s", m.Parameters[j], name))
		}
	}
	terms = append(terms, fmt.Sprintf("%.4g", m.Parameters[len(m.inputs.Names)]))
	return m.abnormal() + " if " + strings.ReplaceAll(strings.Join(terms, " + "), " + -", " - ") + " ≥ 0"
}

// abnormal names class 1.
func (m *Member) abnormal() string {
	if m.classes[1] == "1" {
		return "abnormal"
	}
	return m.classes[1]
}

func (m *Member) layout() layout { return layout{len(m.inputs.Names), m.hidden, len(m.classes) - 1} }

// check finds a member that is empty, or whose exported fields no longer fit it.
func (m *Member) check() error {
	if m == nil || len(m.classes) < 2 {
		return errNoMember
	}
	for _, rule := range m.Rules {
		if !slices.Contains(m.inputs.Names, rule.Feature) {
			return fmt.Errorf("a rule names %q, which is not one of the member's features", rule.Feature)
		}
	}
	if want := m.layout().weights(); m.Rules == nil && m.call == nil && len(m.Parameters) != want {
		return fmt.Errorf("the member has %d Parameters, but needs %d", len(m.Parameters), want)
	}
	return nil
}

func (m *Member) read(d *data.Dataset) (rows, error) {
	if err := m.check(); err != nil {
		return rows{}, err
	}
	r, err := readRows(m.inputs, d)
	if err != nil {
		return r, err
	}
	return r, d.WithClassesOf(m.classes).CheckClassOrder(m.classes)
}

// readLabelled is read for data whose truth will be compared with the calls.
func (m *Member) readLabelled(d *data.Dataset) (rows, error) {
	r, err := m.read(d)
	if err != nil {
		return r, err
	}
	classes := d.Classes()
	if data.IsUnlabelled(classes) {
		return r, data.ErrUnlabelled
	}
	if len(classes) != len(m.classes) {
		return r, fmt.Errorf("the data has the classes %q, but training had %q; "+
			"load both with the same classes in the same order", classes, m.classes)
	}
	if absent := slices.Index(d.Counts(), 0); absent >= 0 {
		return r, fmt.Errorf("the data has no row of class %s, so it gives no operating point", classes[absent])
	}
	return r, nil
}

func (m *Member) eachClass(ctx context.Context, r rows, visit func(i, class int)) error {
	return m.eachMargin(ctx, r, func(i int, margins [maxClasses]float64) { visit(i, winner(margins, len(m.classes))) })
}

// eachMargin visits each row with a margin for each class. The largest is the call.
func (m *Member) eachMargin(ctx context.Context, r rows, visit func(i int, margins [maxClasses]float64)) error {
	if m.call != nil {
		return m.eachCall(ctx, r, func(i int, abnormal bool) {
			if abnormal {
				visit(i, [maxClasses]float64{1: math.Inf(1)})
			} else {
				visit(i, [maxClasses]float64{1: math.Inf(-1)})
			}
		})
	}
	shape := m.layout()
	features := make([]int, len(m.Rules))
	for k, rule := range m.Rules {
		features[k] = slices.Index(m.inputs.Names, rule.Feature)
	}
	for i := range r.truth {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if m.Rules == nil {
			visit(i, shape.margins(m.Parameters, r.at(i)))
			continue
		}
		tightest := math.Inf(1)
		for k, j := range features {
			sd := max(m.inputs.SD[j], math.SmallestNonzeroFloat64)
			tightest = min(tightest, m.Rules[k].slack(r.at(i)[j])/sd)
		}
		visit(i, [maxClasses]float64{1: tightest})
	}
	return nil
}

func softmax(margins []float64) []float64 {
	p := make([]float64, len(margins))
	largest := slices.Max(margins)
	sum := 0.0
	for k, margin := range margins {
		p[k] = math.Exp(margin - largest)
		sum += p[k]
	}
	for k := range p {
		p[k] /= sum
	}
	return p
}

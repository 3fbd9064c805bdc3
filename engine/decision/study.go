package decision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A study is a curve's own copy of its input.
type study struct {
	scores     []data.Scores
	names      []string
	apparent   []bool
	truth      []int
	count      [2]int // rows of each class
	cases      casewise.Cases
	sites      casewise.Sites // of the first scores that have any
	prevalence float64
	stated     bool // the prevalence is not the rows' own, so it has no sampling error
	level      float64
	notes      []string
}

func newStudy(scores []data.Scores, options Options) (*study, error) {
	if len(scores) == 0 {
		return nil, errors.New("there are no scores")
	}
	if options.Names != nil && len(options.Names) != len(scores) {
		return nil, fmt.Errorf("there are %d Names for %d sets of scores", len(options.Names), len(scores))
	}
	level, err := roc.ConfidenceLevel(options.Level)
	if err != nil {
		return nil, err
	}
	st := &study{level: level, prevalence: options.Prevalence}
	var ids []string
	for k, s := range scores {
		name := fmt.Sprint("Model ", k+1)
		if len(scores) == 1 {
			name = "Model"
		}
		if options.Names != nil {
			name = cmp.Or(options.Names[k], name)
		}
		if err := st.add(name, s, options.Prevalence > 0); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if ids == nil {
			ids = s.Case
		}
		if st.sites.Count == 0 {
			st.sites = casewise.SitesOf(s)
		}
	}
	st.truth = st.scores[0].Truth
	st.cases = casewise.Group(ids, st.truth)
	for _, class := range st.truth {
		st.count[class]++
	}
	if st.count[0] == 0 || st.count[1] == 0 {
		return nil, errors.New("the scores have only one class; a decision curve needs rows of two")
	}
	st.stated = st.prevalence != 0
	if !st.stated {
		st.prevalence = float64(st.count[1]) / float64(len(st.truth))
	}
	if !(st.prevalence > 0 && st.prevalence < 1) {
		return nil, fmt.Errorf("Prevalence is %v, but must be a fraction between 0 and 1, such as 0.005", st.prevalence)
	}
	return st, nil
}

func (st *study) add(name string, s data.Scores, prevalenceGiven bool) error {
	if err := s.Check(); err != nil {
		return err
	}
	classes, err := s.CheckProbabilities()
	if err != nil {
		return fmt.Errorf("%w; pass ratings at one threshold, as in roc(s).At(4)", err)
	}
	if classes > 2 || slices.Max(s.Truth) > 1 {
		return errors.New("the scores have more than two classes; choose two with s.Versus(positive, negative)")
	}
	apparent, err := s.Apparent()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(st.scores, func(earlier data.Scores) bool { return !sameRows(earlier, s) }) {
		return errors.New("its rows are not those of the scores before it, in the same order; " +
			"score one dataset with every model, or overlay separate curves with plot")
	}
	if s.Prevalence > 0 && !prevalenceGiven {
		if st.prevalence > 0 && st.prevalence != s.Prevalence {
			return fmt.Errorf("it was rescaled to a prevalence of %v, and other scores to %v; use one",
				s.Prevalence, st.prevalence)
		}
		st.prevalence = s.Prevalence
	}
	st.scores = append(st.scores, s.Clone())
	st.names = append(st.names, name)
	st.apparent = append(st.apparent, apparent)
	notes := slices.Concat(s.Notes, casewise.SiteNotes(s))
	if apparent {
		notes = append(notes, name+": its figures are apparent, since it was trained or its threshold chosen on "+
			"these cases.")
	}
	st.notes = results.AddNotes(st.notes, notes...)
	return nil
}

// sameRows reports whether nothing that two sets of scores know of their rows differs.
func sameRows(a, b data.Scores) bool {
	oneTable := a.Source != "" && a.Source == b.Source || a.Sources != nil && b.Sources != nil
	return slices.Equal(a.Truth, b.Truth) &&
		(a.Case == nil || b.Case == nil || slices.Equal(a.Case, b.Case)) &&
		(!oneTable || slices.Equal(a.Row, b.Row) && slices.Equal(a.Sources, b.Sources))
}

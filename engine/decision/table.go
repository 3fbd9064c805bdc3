package decision

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/results"
)

// At returns the table of every strategy at other thresholds.
func (c *Curve) At(ctx context.Context, thresholds ...float64) (*frame.Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if len(thresholds) == 0 {
		return nil, errors.New("give at least one threshold, such as 0.1")
	}
	other, err := c.study.curve(ctx, slices.Compact(slices.Sorted(slices.Values(thresholds))))
	if err != nil {
		return nil, err
	}
	return other.Table()
}

// Table returns each strategy's net benefit at each threshold, and how far the
// first model's exceeds it, both with confidence intervals.
func (c *Curve) Table() (*frame.Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	t := results.Table{
		Labels:  []string{"strategy"},
		Figures: []string{"threshold", "net benefit", "low", "high", "gain", "gain low", "gain high"},
	}
	for k, threshold := range c.Thresholds {
		for _, s := range append(slices.Clip(c.Models), c.TreatAll) {
			t.Add([]string{s.Label()},
				threshold, s.NetBenefit[k], s.Low[k], s.High[k], s.Gain[k], s.GainLow[k], s.GainHigh[k])
		}
	}
	origin := "as observed"
	if c.study.stated {
		origin = "as stated"
	}
	about := fmt.Sprintf("%d rows of %d cases, at a prevalence of %.4g, %s. Treating no one has a net benefit of 0. "+
		"The gain is the net benefit of %s minus that of each strategy. %.4g%% confidence: %s.",
		c.Rows, c.Cases, c.Prevalence, origin, c.Models[0].Name, 100*c.Level, c.study.method())
	return t.Frame("Net benefit", append([]string{about}, c.Notes...)...)
}

// Label returns the strategy's name, with a warning if its figures are apparent.
func (s Strategy) Label() string {
	if s.Apparent {
		return s.Name + " (apparent)"
	}
	return s.Name
}

func (st *study) method() string {
	validated := slices.IndexFunc(st.scores, func(s data.Scores) bool { return s.Validation != nil })
	return st.cases.Method("from Wilson's limits", st.scores[max(validated, 0)])
}

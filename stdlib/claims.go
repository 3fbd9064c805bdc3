package stdlib

import (
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/suggest"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// A Claim sets what a paper states beside what was just computed. Two numbers
// are compared by Within and Bound; for anything else, Agrees gives the verdict.
//
//cadxlab:type Claim
type Claim struct {
	What     string
	Paper    any     // a number or text
	Computed any     // a number or text
	Within   float64 `zero:"ok"` // they agree if they differ by no more than this
	Bound    string  // "at most" or "at least": Computed may also be any amount below, or above, Paper
	Agrees   bool    // the verdict, if neither Within nor Bound is set
	Untested bool    // no verdict is possible, as when the paper's data are not public
	Note     string
}

// Claims makes the table that ends an executable paper: each claim with the
// paper's value, the computed one, the rule and whether they agree.
//
//	small, large := 0.031, 0.004
//	claims(
//		Claim{What: "Error at 1,000 cases", Paper: 0.005, Computed: large, Within: 0.002},
//		Claim{What: "Error at 160 cases", Paper: 0.103, Computed: small, Bound: "at most"},
//		Claim{What: "More cases lower the error", Paper: "yes", Computed: fmt.Sprint(small, " to ", large), Agrees: large < small},
//	)
//
//cadxlab:verb claims
func claimsTable(claims ...Claim) (*frame.Frame, error) {
	if len(claims) == 0 {
		return nil, errors.New("there are no claims")
	}
	columns := []frame.Column{{Name: "claim"}, {Name: "paper"}, {Name: "computed"}, {Name: "rule"}, {Name: "agrees"}, {Name: "note"}}
	used, verdicts := make([]bool, len(columns)), map[string]int{}
	for i, c := range claims {
		rule, verdict, err := c.judge()
		if err != nil {
			return nil, fmt.Errorf("claim %d, %q: %w", i+1, c.What, err)
		}
		verdicts[verdict]++
		for j, text := range []string{c.What, claimed(c.Paper, true), claimed(c.Computed, false), rule, verdict, c.Note} {
			columns[j].Text, used[j] = append(columns[j].Text, text), used[j] || text != ""
		}
	}
	var kept []frame.Column
	for j, c := range columns {
		if used[j] {
			kept = append(kept, frame.Text(c.Name, c.Text))
		}
	}
	table, err := frame.New(kept...)
	if err != nil {
		return nil, err
	}
	return table.Noted(fmt.Sprintf("Claims that agree: %d of %d tested.", verdicts["yes"], verdicts["yes"]+verdicts["no"])), nil
}

func (c Claim) judge() (rule, verdict string, err error) {
	paper, paperErr := frame.CellOf(c.Paper)
	computed, computedErr := frame.CellOf(c.Computed)
	numbers := paperErr == nil && computedErr == nil && paper.Kind == frame.NumberKind && computed.Kind == frame.NumberKind
	agrees := c.Agrees
	switch {
	case c.Untested:
		return "", "not tested", nil
	case c.Within == 0 && c.Bound == "":
		agrees = agrees || paperErr == nil && computedErr == nil && paper.Kind != frame.TextKind && paper == computed
	case !numbers:
		return "", "", errors.New("Within and Bound compare two numbers; for text, set Agrees")
	case c.Agrees:
		return "", "", errors.New("set either Agrees, or Within and Bound")
	case !(c.Within >= 0):
		return "", "", fmt.Errorf("Within is %g; it cannot be below zero", c.Within)
	default:
		if rule, agrees, err = c.compare(paper.Number, computed.Number); err != nil {
			return "", "", err
		}
	}
	if agrees {
		return rule, "yes", nil
	}
	return rule, "no", nil
}

func (c Claim) compare(paper, computed float64) (rule string, agrees bool, err error) {
	bound, err := suggest.Choose("Bound", c.Bound, "within", "at most", "at least")
	slack := c.Within + 1e-15*math.Abs(paper) // so that 0.3 is within 0.1 of 0.4
	switch bound {
	case "at most":
		return fmt.Sprintf("≤ %.12g", paper+c.Within), computed <= paper+slack, err
	case "at least":
		return fmt.Sprintf("≥ %.12g", paper-c.Within), computed >= paper-slack, err
	}
	return fmt.Sprintf("± %.3g", c.Within), math.Abs(computed-paper) <= slack, err
}

// claimed writes a paper's number as it was typed, and a computed one rounded.
func claimed(value any, asTyped bool) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		if !asTyped || len(fmt.Sprint(v)) > 10 {
			return view.Number(v)
		}
	}
	return fmt.Sprint(value)
}

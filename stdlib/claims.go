package stdlib

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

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
	Cause    string // why they differ; it follows Note, and only if they disagree
}

// Claims makes the table that ends an executable paper: each claim with the
// paper's value, the computed one, the rule and whether they agree.
//
//	small, large := 0.031, 0.008
//	claims(
//		Claim{What: "Error at 160 cases", Paper: 0.103, Computed: small, Bound: "at most"},
//		Claim{What: "More cases halve the error", Paper: "yes", Computed: large / small, Agrees: large < small/2},
//		Claim{What: "Error at 1,000 cases", Paper: 0.005, Computed: large, Within: 0.002,
//			Cause: "the paper shows one network, and this is a mean"},
//	)
//
//cadxlab:verb claims
func claimsTable(claims ...Claim) (*frame.Frame, error) {
	if len(claims) == 0 {
		return nil, errors.New("there are no claims")
	}
	names := []string{"claim", "paper", "computed", "rule", "agrees", "note"}
	texts := make([][]string, len(names))
	computed := computedTexts(claims)
	counts := map[verdict]int{}
	for i, c := range claims {
		rule, verdict, err := c.judge()
		if err != nil {
			return nil, fmt.Errorf("claim %d, %q: %w", i+1, c.What, err)
		}
		counts[verdict]++
		row := []string{c.What, paperText(c.Paper), computed[i], rule, string(verdict), c.remark(verdict)}
		for j, text := range row {
			texts[j] = append(texts[j], text)
		}
	}
	var used []frame.Column
	for j, name := range names {
		if strings.Join(texts[j], "") != "" {
			used = append(used, frame.Text(name, texts[j]))
		}
	}
	table, err := frame.New(used...)
	if err != nil {
		return nil, err
	}
	tested := counts[agreed] + counts[disagreed]
	return table.Noted(fmt.Sprintf("Claims that agree: %d of %d tested.", counts[agreed], tested)), nil
}

type verdict string

const (
	agreed    verdict = "yes"
	disagreed verdict = "no"
	untested  verdict = "not tested"
)

func (c Claim) remark(v verdict) string {
	switch {
	case v != disagreed || c.Cause == "":
		return c.Note
	case c.Note == "":
		return "Cause: " + c.Cause
	}
	return strings.TrimSuffix(c.Note, ".") + ". Cause: " + c.Cause
}

func (c Claim) judge() (rule string, v verdict, err error) {
	paper, paperErr := frame.CellOf(c.Paper)
	computed, computedErr := frame.CellOf(c.Computed)
	readable := paperErr == nil && computedErr == nil
	numbers := readable && paper.Kind == frame.NumberKind && computed.Kind == frame.NumberKind
	agrees := c.Agrees
	switch {
	case c.Untested:
		return "", untested, nil
	case c.Within == 0 && c.Bound == "":
		agrees = agrees || readable && paper.Kind != frame.TextKind && paper == computed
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
		return rule, agreed, nil
	}
	return rule, disagreed, nil
}

func (c Claim) compare(paper, computed float64) (rule string, agrees bool, err error) {
	bound, err := suggest.Choose("Bound", c.Bound, "within", "at most", "at least")
	slack := c.Within + 1e-15*math.Abs(paper) // so that 0.3 is within 0.1 of 0.4
	switch bound {
	case "at most":
		return "≤ " + limitText(paper+c.Within), computed <= paper+slack, err
	case "at least":
		return "≥ " + limitText(paper-c.Within), computed >= paper-slack, err
	}
	return fmt.Sprintf("± %.3g", c.Within), math.Abs(computed-paper) <= slack, err
}

// limitText writes a sum of typed numbers without its rounding error.
func limitText(limit float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.12g", limit), 64)
	return paperText(rounded)
}

// paperText writes a paper's number as it was typed. One with many digits was computed, and is rounded.
func paperText(value any) string {
	const longestTyped = 10
	if value == nil {
		return ""
	}
	text := fmt.Sprint(value)
	if number, ok := value.(float64); ok && len(text) > longestTyped {
		return view.Number(number)
	}
	return text
}

// computedTexts writes the computed values, all floats with one number of decimals.
func computedTexts(claims []Claim) []string {
	floats := make([]float64, len(claims))
	for i, c := range claims {
		floats[i] = math.NaN()
		if number, ok := c.Computed.(float64); ok {
			floats[i] = number
		}
	}
	texts := view.Column(floats)
	for i, c := range claims {
		if texts[i] == "" && c.Computed != nil {
			texts[i] = fmt.Sprint(c.Computed)
		}
	}
	return texts
}

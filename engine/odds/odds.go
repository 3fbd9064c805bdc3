// Package odds reports a logistic regression as a clinical paper does: an odds ratio
// for each feature, alone and adjusted for the others, with its confidence interval.
//
// The fit is the textbook one of R's glm, with no penalty. To predict, use package
// classify, whose fit also copes with missing values and separated classes.
package odds

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/glm"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options are the options of oddsRatios.
//
//cadxlab:options Odds
type Options struct {
	Per   map[string]float64 // the step for which to state a feature's ratio, such as 10 years of age; 1 by default
	Level float64            // the confidence level; 0.95 by default

	KeepWild bool // fit every row, as R's glm does, even one whose wild value decides a ratio
}

// A Regression holds the odds ratios of a logistic regression.
//
//cadxlab:type OddsRatios
type Regression struct {
	Terms     []Term   // one per feature
	Intercept Estimate // its Ratio is the odds where every feature is 0

	Class               string // whose odds are modelled
	Rows, Cases, Events int    // that were fitted; Events counts the rows of Class
	Level               float64
	Method              string
	Apparent            bool // the features were chosen with these cases
	Notes               []string
}

// A Term is one feature's effect.
type Term struct {
	Name       string
	Per        float64  // the step in the feature for which the ratios hold
	Reference  string   // for an indicator, the value of its column that it is compared with
	Estimate            // adjusted for all the other features
	Unadjusted Estimate // of the feature alone, or of its column's indicators alone
}

// An Estimate is an odds ratio with Wald's interval and test. It is NaN if the data give none.
type Estimate struct {
	Ratio, Low, High float64
	P                float64
	Coefficient, SE  float64 // on the log-odds, per unit of the feature

	margin float64 // of the interval, from the Coefficient
}

// mostFeatures keeps a table of radiomics features, which needs a penalty, from being fitted slowly and uselessly.
const mostFeatures = 500

// Fit returns each feature's odds ratio by logistic regression, adjusted for the
// others and unadjusted, with confidence intervals and a forest plot. Where cases
// have several rows, the standard errors are robust ones, by case. Rows with a
// missing value, or a wild one such as a code of 999, are left out with a note.
//
//	two := example("wdbc").Select("mean radius", "mean texture")
//	oddsRatios(two, Odds{Per: map[string]float64{"mean texture": 5}})
//
//cadxlab:verb oddsRatios
func Fit(ctx context.Context, d *data.Dataset, options Options) (*Regression, error) {
	level, err := roc.ConfidenceLevel(options.Level)
	if err = errors.Join(d.CheckTrainable(), err); err != nil {
		return nil, err
	}
	r := &Regression{Level: level}
	if d, err = r.usableRows(d, options.KeepWild); err != nil {
		return nil, err
	}
	if r.Terms, err = termsOf(d, options.Per); err != nil {
		return nil, err
	}
	p := d.Parts()
	f := fitter{cases: casewise.Group(p.Case, p.Truth), level: level}
	for _, class := range p.Truth {
		f.outcome = append(f.outcome, float64(class))
	}
	r.Class, r.Events = p.Classes[1], d.Counts()[1]
	r.Rows, r.Cases = d.Len(), f.cases.Count
	if len(p.Features)+1 >= r.Cases {
		return nil, fmt.Errorf("%d cases cannot give the odds ratios of %d features; Select fewer", r.Cases,
			len(p.Features))
	}
	r.Method = "Wald intervals"
	if f.cases.Clustered() {
		r.Method += ", with robust standard errors by case"
	}
	if err := r.adjust(ctx, f, p.Features); err != nil {
		return nil, err
	}
	return r, r.fitAlone(ctx, f, p.Features)
}

func termsOf(d *data.Dataset, per map[string]float64) ([]Term, error) {
	p := d.Parts()
	terms := make([]Term, len(p.Names))
	for j, name := range p.Names {
		terms[j] = Term{Name: name, Per: 1}
	}
	for name, step := range per {
		j, err := data.FindName("feature", name, p.Names)
		if err != nil {
			return nil, fmt.Errorf("in Per: %w", err)
		}
		if step == 0 || step-step != 0 {
			return nil, fmt.Errorf("Per gives %q a step of %v; give a number such as 10", name, step)
		}
		terms[j].Per = step
	}
	for _, members := range families(terms) {
		name, _, isIndicator := strings.Cut(terms[members[0]].Name, "=")
		values, err := d.Text(name)
		if !isIndicator || err != nil {
			continue
		}
		var others []string
		for i, value := range values {
			marked := slices.ContainsFunc(members, func(j int) bool { return p.Features[j][i] != 0 })
			if !marked && !slices.Contains(others, value) {
				others = append(others, value)
			}
		}
		slices.Sort(others)
		for _, j := range members {
			terms[j].Reference = strings.Join(others, " or ")
		}
	}
	return terms, nil
}

// families groups the terms, with the indicators of one column together.
func families(terms []Term) (members [][]int) {
	position := map[string]int{}
	for j, t := range terms {
		key := t.Name
		if name, _, isIndicator := strings.Cut(t.Name, "="); isIndicator {
			key = name + "="
		}
		if _, known := position[key]; !known {
			position[key] = len(members)
			members = append(members, nil)
		}
		members[position[key]] = append(members[position[key]], j)
	}
	return members
}

// adjust fits all the features together.
func (r *Regression) adjust(ctx context.Context, f fitter, features [][]float64) error {
	const remedy = `Select fewer features, or predict with trainLogistic, whose penalty keeps the fit finite`
	fit, estimates, err := f.fit(ctx, features)
	if errors.Is(err, glm.ErrNoFit) || err == nil && separates(fit) {
		return errors.New("the features separate the classes, so the odds ratios have no finite estimates; " + remedy)
	}
	if err != nil {
		return err
	}
	r.Intercept = estimates[0]
	var aliased, unbounded []string
	for j := range r.Terms {
		t := &r.Terms[j]
		t.Estimate = estimates[j+1].per(t.Per)
		if fit.Aliased[j+1] {
			aliased = append(aliased, t.Name)
		}
		if fit.Unbounded[j+1] {
			unbounded = append(unbounded, t.Name)
		}
	}
	if aliased != nil {
		r.note("Left out, as constant or determined by the features before them: %s.", suggest.Listed(aliased))
	}
	if unbounded != nil {
		r.note("No finite ratio exists for %s, since some values occur in one class alone. Merge rare values.",
			suggest.Listed(unbounded))
	}
	const wanted = 10 // the usual rule of ten events per variable
	if rarer := min(r.Events, r.Rows-r.Events); rarer < wanted*len(features) {
		r.note("The rarer class has %d rows for %d features. With under %d for each, the ratios lie too far from 1.",
			rarer, len(features), wanted)
	}
	return nil
}

// separates reports a fit that predicts every row with certainty.
func separates(fit *glm.Fit) bool {
	return !slices.ContainsFunc(fit.Residuals, func(x float64) bool { return math.Abs(x) > 1e-6 })
}

func (r *Regression) fitAlone(ctx context.Context, f fitter, features [][]float64) error {
	for _, members := range families(r.Terms) {
		var columns [][]float64
		for _, j := range members {
			columns = append(columns, features[j])
		}
		_, estimates, err := f.fit(ctx, columns)
		if err != nil && !errors.Is(err, glm.ErrNoFit) {
			return err
		}
		for k, j := range members {
			r.Terms[j].Unadjusted = estimates[k+1].per(r.Terms[j].Per)
		}
	}
	return nil
}

func (r *Regression) note(format string, values ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, values...))
}

// Label returns the term's name, with its step or its reference.
func (t Term) Label() string {
	switch {
	case t.Reference != "":
		return strings.Replace(t.Name, "=", ": ", 1) + " vs " + t.Reference
	case t.Per != 1:
		return fmt.Sprintf("%s, per %v", t.Name, t.Per)
	}
	return t.Name
}

// Check reports a Regression that did not come from Fit.
//
//cadxlab:hide
func (r *Regression) Check() error {
	if r == nil || len(r.Terms) == 0 {
		return errors.New("the result is empty; make one with oddsRatios")
	}
	return nil
}

// Table returns each feature's adjusted and unadjusted odds ratio, and the model's
// coefficients per unit. Its last row is the intercept.
func (r *Regression) Table() (*frame.Frame, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	t := results.Table{Labels: []string{"feature"}, Figures: []string{
		roc.Labelled("odds ratio", r.Apparent), "low", "high", "p",
		roc.Labelled("unadjusted", r.Apparent), "unadjusted low", "unadjusted high", "unadjusted p",
		"coefficient", "SE",
	}}
	for _, term := range r.Terms {
		alone := term.Unadjusted
		t.Add([]string{term.Label()}, term.Ratio, term.Low, term.High, term.P,
			alone.Ratio, alone.Low, alone.High, alone.P, term.Coefficient, term.SE)
	}
	noRatios := slices.Repeat([]float64{math.NaN()}, len(t.Figures)-2)
	t.Add([]string{"(intercept)"}, append(noRatios, r.Intercept.Coefficient, r.Intercept.SE)...)
	about := fmt.Sprintf("Logistic regression of %d rows of %d cases, with %d rows of class %s. %.4g%% confidence: %s.",
		r.Rows, r.Cases, r.Events, r.Class, 100*r.Level, r.Method)
	return t.Frame(results.Title("odds ratios", r.Class, r.Apparent), append([]string{about}, r.Notes...)...)
}

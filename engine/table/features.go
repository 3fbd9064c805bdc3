package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// maxLevels is the most values that a text column may have and still become
// indicators unasked.
const maxLevels = 50

// assignRest decides which of the remaining columns are features, and checks them.
func (l *loader) assignRest(ctx context.Context) error {
	seen := map[string]int{}
	for j := range l.columns {
		if err := errors.Join(l.decide(j), ctx.Err()); err != nil {
			return err
		}
		if l.roles[j] == ignored {
			continue
		}
		c := &l.columns[j]
		if first, taken := seen[c.name]; taken {
			return fmt.Errorf("columns %d and %d are both named %q; rename one, give all their Names, or Ignore both", first+1, c.position+1, c.name)
		}
		seen[c.name] = c.position
	}
	return nil
}

func (l *loader) decide(j int) error {
	c := &l.columns[j]
	numbers := l.Len() - c.words - c.missing
	if l.roles[j] == undecided {
		l.roles[j] = kept
		if l.options.Features != nil {
			return nil
		}
		reason, err := l.whyNoFeature(j, numbers)
		if reason != "" {
			l.note("Column %q is readable but not a feature: it %s.", c.name, reason)
		}
		if reason != "" || err != nil {
			return err
		}
		l.roles[j] = feature
	}
	switch {
	case l.roles[j] != feature:
		return nil
	case c.words > 0 && numbers > 0:
		return l.strayWord(j, "; if the column is not numeric, list it in Categories, Keep or Ignore")
	case c.words > 0:
		l.roles[j] = category
		return nil
	}
	return l.checkMarks(j)
}

// whyNoFeature says why a column that the options do not name should not be a
// feature, or returns "".
func (l *loader) whyNoFeature(j, numbers int) (string, error) {
	c := &l.columns[j]
	switch {
	case c.missing == l.Len():
		return "is empty", nil
	case c.unnamed && l.headerRow > 0 && c.position == 0:
		return "holds row names", nil
	case c.unnamed && l.headerRow > 0:
		return "has no name", nil
	case c.forms&fractional == 0 && (isIDName(c.name) || spelling.FoldName(c.name) == "case" && l.fewLabels(j, 2) == nil):
		return looksLikeID, l.checkRepeats(j, maxLevels)
	case c.words == 0 && c.forms&fractional == 0 && isDateName(c.name):
		return "holds dates", nil
	case c.words == 0:
		return l.whyNotMeasurement(j)
	case slices.Contains([]string{"note", "comment", "remark"}, strings.TrimSuffix(spelling.FoldName(c.name), "s")):
		return "holds free text", nil
	case numbers >= c.words, c.forms&fractional != 0:
		return "", nil
	}
	return l.whyNotCategory(j, numbers)
}

func (l *loader) whyNotCategory(j, numbers int) (string, error) {
	found, err := l.levelsOf(j)
	if err != nil {
		return "", err
	}
	distinct, present := len(found.names), l.Len()-l.columns[j].missing
	mostly := func(is func(string) bool) bool {
		sample := slices.Clone(found.names[:min(distinct, sampleRows)])
		return 2*len(slices.DeleteFunc(sample, is)) < min(distinct, sampleRows)
	}
	many := distinct > maxLevels || distinct > 3 && distinct == present || distinct > 10 && 2*distinct > present
	switch {
	case mostly(isDate):
		return "holds dates", nil
	case mostly(isQuantity):
		return "", l.strayWord(j, "; a unit belongs in the header, and a column that is not numeric in Categories, Keep or Ignore")
	case (many || distinct > 10) && mostly(isCode):
		return looksLikeID, l.checkRepeats(j, 0)
	case numbers > 0 && !many:
		return "", nil
	case many:
		return fmt.Sprintf("has %d different texts, like an ID or free text", distinct), nil
	case distinct == 1:
		return "has one value", nil
	}
	return "", nil
}

// addIndicators adds a feature named "column=value" for each value but the first
// in alphabetical order.
func (l *loader) addIndicators(parts *data.Parts, j int, found levels) error {
	name := l.columns[j].name
	if (len(parts.Names)+len(found.names))*l.Len() > MaxCells || len(found.names) > MaxColumns {
		return fmt.Errorf("indicators for the %d values of column %q would be over the limit of %d columns or %d million cells; list it in Keep", len(found.names), name, MaxColumns, MaxCells/1_000_000)
	}
	if err := memory.Reserve(8 * float64(len(found.names)*l.Len())); err != nil {
		return err
	}
	order := make([]int32, len(found.names))
	for k := range order {
		order[k] = int32(k)
	}
	slices.SortFunc(order, func(a, b int32) int { return compareLabels(found.names[a], found.names[b]) })
	if len(order) < 2 {
		return nil
	}
	reads := make([]float64, 1+len(order)) // what a missing value and each level read as
	reads[0] = math.NaN()
	for _, level := range order[1:] {
		reads[level+1] = 1
		values := make([]float64, l.Len())
		for i, code := range found.codes {
			values[i] = reads[code+1]
		}
		reads[level+1] = 0
		parts.Names, parts.Features = append(parts.Names, name+"="+found.names[level]), append(parts.Features, values)
	}
	l.note("Column %q became %s, against %q.", name, counted(len(order)-1, "indicator"), found.names[order[0]])
	return nil
}

// compareLabels puts numbers first, by value, and then text, in any letter case.
func compareLabels(a, b string) int {
	value := func(label string) float64 {
		if v, f := (notation{true, true}).parse(label); f != 0 {
			return v
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(value(a), value(b)), strings.Compare(spelling.Fold(a), spelling.Fold(b)))
}

package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// maxLevels is the most values that a text column may have and still become
// indicators unasked.
const maxLevels = 50

// A reason is what a column holds in place of measurements.
type reason string

const (
	holdsIDs reason = "IDs"
	wasKept  reason = "what an earlier dataset kept" // which needs no note
)

// assignRest decides which of the remaining columns are features, and checks them.
func (l *loader) assignRest() error {
	isWanted := make([]bool, len(l.columns))
	for _, j := range slices.Concat(l.wanted...) {
		isWanted[j] = true
	}
	reasons := make([]reason, len(l.columns))
	for j, r := range l.roles {
		if r != undecided {
			if (r == kept || r == ignored) && l.hasIDName(j) && l.bookkeeping(j) == "" {
				l.likelyIDs = append(l.likelyIDs, likelyID{j, true})
			}
			continue
		}
		if reasons[j] = l.whyNoFeature(j); reasons[j] == holdsIDs {
			l.likelyIDs = append(l.likelyIDs, likelyID{j, l.hasIDName(j)})
		}
		switch isAllowed := l.options.Features == nil || isWanted[j]; {
		case isAllowed && reasons[j] == "":
			l.roles[j] = feature
		case isAllowed:
			l.roles[j] = kept
		default:
			l.roles[j], reasons[j] = kept, ""
		}
	}
	l.honourPatterns(reasons)
	l.noteReasons(reasons)
	for j, r := range l.roles {
		if r == feature {
			if err := l.checkFeature(j); err != nil {
				return err
			}
		}
	}
	return nil
}

// honourPatterns takes a pattern in Features that fits only columns that were set aside as a request for those.
func (l *loader) honourPatterns(reasons []reason) {
	for _, fitting := range l.wanted {
		if slices.ContainsFunc(fitting, func(j int) bool { return l.roles[j] == feature || l.roles[j] == category }) {
			continue
		}
		for _, j := range fitting {
			if reasons[j] != "" && l.facts[j].missing < l.Len() {
				l.roles[j], reasons[j] = feature, ""
			}
		}
	}
}

func (l *loader) noteReasons(reasons []reason) {
	byReason := map[reason][]string{}
	for j, why := range reasons {
		byReason[why] = append(byReason[why], l.names[j])
	}
	for _, why := range reasons {
		names := byReason[why]
		delete(byReason, why) // each reason gets one note
		if why == "" || why == wasKept || names == nil {
			continue
		}
		subject := fmt.Sprintf("Column %q is readable but not a feature: it holds", names[0])
		if len(names) > 1 {
			subject = fmt.Sprintf("Columns %s are readable but not features: they hold", suggest.Listed(names))
		}
		remedy := ""
		if why == holdsIDs || why == "what the truth was computed from" {
			remedy = fmt.Sprintf(` To add one to the features, write Features: []string{"*", %q}.`, names[0])
		}
		l.note("%s %s.%s", subject, why, remedy)
	}
}

// checkFeature refuses a feature that is not all numbers, unless it is a category.
func (l *loader) checkFeature(j int) error {
	c, f := &l.columns[j], l.facts[j]
	switch {
	case l.faults[j] != nil:
		return l.faults[j]
	case c.Order != nil, c.BIRADS && (c.IsText() || slices.Contains(c.Numbers, 0)):
		l.roles[j] = category
	case f.words > 0 && f.numbers > 0:
		return l.strayWord(j, "; if the column is not numeric, list it in Categories, Keep or Ignore")
	case f.words > 0 && !l.named[j] && mostly(l.levelsOf(j), isQuantity):
		return l.strayWord(j, "; a cell holds one plain number, with any unit in the header, "+
			"and a column that is not numeric belongs in Categories, Keep or Ignore")
	case f.words > 0:
		l.roles[j] = category
	}
	return nil
}

func (l *loader) strayWord(j int, otherRemedy string) error {
	c, row := &l.columns[j], 0
	for c.Missing(row) || c.Numbers != nil && !math.IsNaN(c.Numbers[row]) {
		row++
	}
	word := stray{
		word: c.Exact(row), column: c.Name, line: l.origin.Line(row), count: l.facts[j].words,
		mayBeTitle: row == 0 && l.guessed, layoutIs: l.layoutIs,
	}
	return l.cellError(row, j, word.describe(otherRemedy))
}

func (l *loader) hasIDName(j int) bool {
	if l.facts[j].fractional {
		return false
	}
	return isIDName(l.names[j]) || spelling.FoldName(l.names[j]) == "case" && l.fewLabels(j, 2) == nil
}

// whyNoFeature says why a column that the options do not name should not be a feature, or returns "".
func (l *loader) whyNoFeature(j int) reason {
	c, f := &l.columns[j], l.facts[j]
	switch why := l.tiedToTruth(j); {
	case why != "":
		return why
	case c.Role == column.Feature || c.Role == column.Category:
		return ""
	case c.Role == column.Kept || c.Role == column.Truth || c.Role == column.Case:
		return wasKept
	case f.missing == l.Len():
		return "no value"
	case c.Kind == column.CurveKind:
		return "curves"
	case c.Unnamed && c.Leading:
		return "row names"
	case c.Unnamed:
		return "values without a name"
	}
	if why := l.bookkeeping(j); why != "" {
		return why
	}
	switch {
	case l.hasIDName(j), c.Role == column.Key && !isGroupName(c.Name) && l.fewLabels(j, 2) == nil:
		return holdsIDs
	case f.missing > 0 && isAnyOf(spelling.FoldName(c.Name), "rating", "score") && l.hasReaders():
		return "the ratings of readers, some of them missing"
	case column.IsOrdered(c), l.faults[j] != nil:
		return ""
	case f.words == 0 && !f.fractional && isDateName(c.Name):
		return "dates"
	case f.words == 0:
		return l.whyNotMeasurement(j)
	case isAnyOf(strings.TrimSuffix(spelling.FoldName(c.Name), "s"), "note", "comment", "remark"):
		return "free text"
	case f.numbers >= f.words, f.fractional:
		return ""
	}
	return l.whyNotCategory(j)
}

func (l *loader) hasReaders() bool { return namedAnyOf([]string{"reader", "readerid"}, l.names) != nil }

// tiedToTruth reports a column that gives the truth away, since one was computed from the other.
func (l *loader) tiedToTruth(j int) reason {
	t := slices.Index(l.roles, truth)
	if t < 0 {
		return ""
	}
	c, sources := &l.columns[j], l.columns[t].From
	isSource := func(name string) bool { return slices.Contains(sources, name) }
	switch {
	case isSource(c.Name):
		return "what the truth was computed from"
	case slices.Contains(c.From, l.names[t]):
		return "what was computed from the truth"
	case len(c.From) > 0 && !slices.ContainsFunc(c.From, func(name string) bool { return !isSource(name) }):
		return "what was computed from the truth's own sources"
	}
	return ""
}

// mostly reports whether over half of the first levels are of some sort.
func mostly(levels column.Levels, is func(string) bool) bool {
	sample := levels.Names[:min(len(levels.Names), sampleRows)]
	return 2*len(slices.DeleteFunc(slices.Clone(sample), is)) < len(sample)
}

func (l *loader) whyNotCategory(j int) reason {
	found, f := l.levelsOf(j), l.facts[j]
	distinct, present := len(found.Names), l.Len()-f.missing
	many := distinct > maxLevels || distinct > 3 && distinct == present || distinct > 10 && 2*distinct > present
	switch {
	case mostly(found, isDate):
		return "dates"
	case mostly(found, isQuantity):
		return "" // and checkFeature refuses it
	case (many || distinct > 10) && mostly(found, isCode), distinct > 10 && l.fixesTruth(found):
		return holdsIDs
	case f.numbers > 0 && !many:
		return ""
	case many:
		return "many different texts, like IDs or free text"
	case distinct == 1:
		return "one value"
	}
	return ""
}

// fixesTruth reports values that each stand for a few rows of one class, as patients' IDs do.
func (l *loader) fixesTruth(found column.Levels) bool {
	const fewestRepeats, mostRowsEach = 20, 50
	t, distinct := slices.Index(l.roles, truth), len(found.Names)
	if t < 0 || l.Len()-distinct < max(fewestRepeats, distinct/2) || l.Len() > mostRowsEach*distinct {
		return false
	}
	classes := l.levelsOf(t)
	classOf := slices.Repeat([]int32{-1}, distinct)
	for row, level := range found.Of {
		switch class := classes.Of[row]; {
		case level < 0:
			return false
		case class < 0:
		case classOf[level] >= 0 && classOf[level] != class:
			return false
		default:
			classOf[level] = class
		}
	}
	return len(classes.Names) > 1
}

// whyNotMeasurement says why a numeric column should not be a feature, or returns "".
func (l *loader) whyNotMeasurement(j int) reason {
	c, f := &l.columns[j], l.facts[j]
	if f.fractional || f.infinite {
		return ""
	}
	if column.AnyText(c, func(text string) bool { return len(text) > 1 && text[0] == '0' }) {
		const mostCodes, leastRowsEach = 10, 4
		if l.fewLabels(j, mostCodes) != nil && leastRowsEach*len(l.levelsOf(j).Names) < l.Len() {
			return "codes with zeros in front"
		}
		return holdsIDs
	}
	p := patternOf(column.Head(*c, inspectedRows).Numbers)
	if p.counts && p.least == 1 && j == 0 && c.Name == "X" { // R's row names, read and written again
		return holdsIDs
	}
	leading := c.Leading || j == 0
	countsFromStart := p.counts && (p.least == 0 || p.least == 1)
	isSerial := (p.counts || p.dense) && p.least >= 100 // which ages and grades are not
	mayNumberPatients := leading || p.long || p.gapless && p.least != 0
	switch {
	case p.many && leading && (p.long || countsFromStart || isSerial),
		p.many && mayNumberPatients && !l.caseIsSure && l.fixesTruth(l.levelsOf(j)):
		return holdsIDs
	case l.options.Features != nil:
	case p.many && (p.long || p.dense || p.counts), p.long && leading:
		l.note("Column %q is a feature, but looks like an ID; if it is one, list it in Keep or Ignore.", c.Name)
	}
	return ""
}

// An integerPattern is what tells whole numbers that are IDs from measurements.
type integerPattern struct {
	least   float64
	many    bool // there are enough different values to judge by
	gapless bool // every number from the least to the greatest is there
	counts  bool // gapless, and in order or without repeats
	dense   bool // no repeats, in a range so narrow that measurements would have some
	long    bool // six digits or more, and not rounded to tens as large measurements mostly are
}

func patternOf(numbers []float64) (p integerPattern) {
	const enough = 20
	values := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	n := len(values)
	if n < 3 {
		return p
	}
	inOrder := slices.IsSorted(values)
	slices.Sort(values)
	p.least = values[0]
	median, span := values[n/2], values[n-1]-p.least
	values = slices.Compact(values)
	distinct := len(values)

	p.many = distinct >= enough
	p.gapless = span == float64(distinct-1)
	p.counts = p.gapless && (distinct == n || inOrder)
	const expectedTies = 10 // n draws from a range tie about n²/(2·span) times
	p.dense = distinct == n && float64(n*n) > 2*expectedTies*span
	unrounded := len(slices.DeleteFunc(values, func(v float64) bool { return math.Mod(v, 10) == 0 }))
	p.long = p.least >= 0 && median >= 100_000 && 2*unrounded > distinct
	return p
}

// addIndicators adds a feature named "column=value" for each value but the first in order.
func (l *loader) addIndicators(parts *data.Parts, j int) error {
	name, found := l.names[j], l.levelsOf(j)
	if (len(parts.Names)+len(found.Names))*l.Len() > MaxCells || len(found.Names) > MaxColumns {
		return fmt.Errorf("indicators for the %d values of column %q would be over the limit of %d columns or "+
			"%d million cells; list it in Keep", len(found.Names), name, MaxColumns, MaxCells/1_000_000)
	}
	if err := memory.Reserve(8 * float64(len(found.Names)*l.Len())); err != nil || len(found.Names) < 2 {
		return err
	}
	found = found.Sorted(&l.columns[j])
	for level := 1; level < len(found.Names); level++ {
		indicator := make([]float64, len(found.Names))
		indicator[level] = 1
		parts.Names = append(parts.Names, name+"="+found.Names[level])
		parts.Features = append(parts.Features, found.Spread(indicator))
	}
	l.note("Column %q became %s, against %q.", name, suggest.Counted(len(found.Names)-1, "indicator"), found.Names[0])
	return nil
}

// noteBIRADS says how a column of assessments is ranked, where that is not plain.
func (l *loader) noteBIRADS(j int) {
	c := &l.columns[j]
	if !c.BIRADS || c.Order != nil || l.roles[j] == truth {
		return
	}
	var hasZero, hasFour, hasParts bool
	for _, label := range l.levelsOf(j).Names {
		category := column.BIRADSCategory(label)
		hasZero = hasZero || category == 0
		hasFour = hasFour || category == 4
		hasParts = hasParts || category > 4 && category < 5
	}
	if hasZero {
		l.note("Column %q holds BI-RADS categories, of which 0 means incomplete and has no rank.", c.Name)
	}
	if hasFour && hasParts {
		l.note("In column %q, an undivided BI-RADS 4 ranks with 4b; Order can say otherwise.", c.Name)
	}
}

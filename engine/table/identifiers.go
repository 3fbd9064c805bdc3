package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

const looksLikeID = "looks like an ID (to use it, name it in Features)"

// findCase picks the column of cases if the options name none, since rows of one
// patient on both sides of a split would flatter every result.
func (l *loader) findCase() error {
	if slices.Contains(l.roles, cases) {
		return nil
	}
	for _, stems := range [][]string{{"patient", "pat", "subject", "subj", "participant", "person", "mrn", "pid"}, {"case"}, {""}} {
		var names []string
		for _, stem := range stems {
			names = append(names, stem, stem+"id")
			if stem != "" {
				names = append(names, stem+"no", stem+"nr", stem+"num", stem+"number", stem+"code", stem+"#")
			}
		}
		for _, j := range l.matching("", names...) {
			c := &l.columns[j]
			// In a case-control study, "case" is 0 or 1.
			if l.roles[j] == undecided && c.forms&fractional == 0 && c.missing < l.Len() && l.fewLabels(j, 2) == nil {
				l.roles[j] = cases
				l.note("Took column %q as the Case.", c.name)
				return nil
			}
		}
	}
	return nil
}

// checkRepeats refuses a column of over fewest IDs that repeat, if no column is the Case.
func (l *loader) checkRepeats(j, fewest int) error {
	if slices.Contains(l.roles, cases) {
		return nil
	}
	found, err := l.levelsOf(j)
	repeated := slices.IndexFunc(found.counts, func(count int) bool { return count > 1 })
	if err != nil || repeated < 0 || len(found.names) <= fewest && 4*len(found.names) < l.Len() {
		return err
	}
	return fmt.Errorf("column %q looks like an ID, and the one in row %d comes again; if such rows are of one patient, set Case: %[1]q, or else list it in Keep, Ignore or Features",
		l.columns[j].name, l.Line(found.firstRow(repeated)))
}

// whyNotMeasurement says why a numeric column should not be a feature, or returns "".
func (l *loader) whyNotMeasurement(j int) (string, error) {
	const enough = 20 // rows to judge by
	c := &l.columns[j]
	if c.forms&(fractional|infinite) != 0 {
		return "", nil
	}
	if c.forms&zeroPadded != 0 {
		return looksLikeID, l.checkRepeats(j, maxLevels)
	}
	first := slices.DeleteFunc(slices.Clone(c.values[:min(l.Len(), 10*sampleRows)]), math.IsNaN)
	n := len(first)
	if n < 3 {
		return "", nil
	}
	leading := j == 0 || l.headerRow == 0 && l.layout.Names == nil
	inOrder := slices.IsSorted(first)
	slices.Sort(first)
	low, median, high := first[0], first[n/2], first[n-1]
	values := slices.Compact(first)
	distinct := len(values)
	counts := (distinct == n || inOrder) && high == low+float64(distinct-1)
	// Measurements in so narrow a range would have tied about ten times.
	dense := distinct == n && float64(n*n) > 20*(high-low)
	// Large measurements are mostly rounded.
	long := low >= 0 && median >= 100_000 && 2*len(slices.DeleteFunc(values, func(v float64) bool { return math.Mod(v, 10) == 0 })) > distinct
	switch many := distinct >= enough; {
	case counts && low == 1 && j == 0 && c.name == "X", // R's row names, read and written again
		many && leading && (long || counts && (low == 0 || low == 1) || (counts || dense) && low >= 100):
		return looksLikeID, l.checkRepeats(j, 0)
	case many && (long || dense || counts), long && leading:
		l.note("Column %q is a feature, but looks like an ID; if it is one, list it in Keep or Ignore.", c.name)
	}
	return "", nil
}

// words parts a name such as "lesionID" or "row_no" into lower-case words.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isIDName(name string) bool {
	parts := words(name)
	if len(parts) == 0 {
		return name == "#"
	}
	isID := func(word string) bool {
		return slices.Contains([]string{"id", "uid", "uuid", "mrn", "identifier", "accession", "unnamed"}, word)
	}
	if isID(parts[0]) || isID(parts[len(parts)-1]) || name == "...1" {
		return true
	}
	whole := strings.Join(parts, "")
	for _, stem := range []string{"patient", "subject", "participant", "case", "record", "row", "sample", "study", "exam", "lesion", "image", "file", "serial"} {
		if suffix, found := strings.CutPrefix(whole, stem); found && slices.Contains([]string{"id", "uid", "no", "nr", "num", "number", "name", "names", "index", "code"}, suffix) {
			return true
		}
	}
	return slices.Contains([]string{"patient", "subject", "participant", "record", "row", "no", "nr", "name", "index", "idx"}, whole)
}

func isDateName(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return word == "date" || word == "dob" || word == "timestamp" })
}

// isCode reports whether a text is one word with a digit, like P017.
func isCode(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Count(text, " ") <= 1 && len(text) <= 128
}

// isQuantity reports whether a text is a number with something around it, like
// "12.5 mm", "45%", "$3" or "1,234.5", but not a grade like "4a" or a range like "40-49".
func isQuantity(text string) bool {
	if isNumber(text) {
		return !spelling.IsDigits(text)
	}
	inner := strings.TrimLeft(text, "($€£ ")
	_, end, f := notation{true, true}.scan(inner, 0)
	unit := strings.TrimSpace(inner[end:])
	if f == 0 || strings.ContainsAny(unit, "0123456789") && !strings.HasSuffix(unit, "m2") && !strings.HasSuffix(unit, "m3") {
		return false
	}
	return f&bare == 0 || inner != text || slices.Contains([]string{"%", "mm", "cm", "kg", "y", "yr", "yrs", "years"}, strings.ToLower(unit))
}

// isDate reports whether a text is written like a date or a time of day.
func isDate(text string) bool {
	if text == "" || len(text) > 40 {
		return false
	}
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" -/.,:", r) })
	isMonth := func(field string) bool {
		return len(field) >= 3 && strings.Contains(" jan feb mar apr may jun jul aug sep oct nov dec ", " "+field[:3]+" ")
	}
	isPart := func(field string) bool { return spelling.IsDigits(field) && len(field) <= 4 && len(field) != 3 }
	switch {
	case len(fields) < 2:
		return false
	case isMonth(fields[0]) && isPart(fields[1]), isPart(fields[0]) && isMonth(fields[1]):
		return true
	case !isPart(fields[0]) || !isPart(fields[1]) || isNumber(text):
		return false
	case len(fields) == 2:
		return strings.Contains(text, ":") && len(fields[1]) == 2
	}
	day, _, _ := strings.Cut(fields[2], "t")
	return isPart(day) && len(fields[1]) <= 2 && len(fields[0])+len(day) > 2
}

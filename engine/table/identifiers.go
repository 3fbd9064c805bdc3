package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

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
	for _, stem := range []string{
		"patient", "subject", "participant", "case", "record", "row", "sample", "study", "exam", "lesion", "image",
		"file", "serial", "person", "woman", "donor", "animal", "chart", "medicalrecord", "scan",
	} {
		suffix, found := strings.CutPrefix(whole, stem)
		if found && isAnyOf(suffix, "id", "uid", "no", "nr", "num", "number", "name", "names", "index", "code") {
			return true
		}
	}
	return isAnyOf(whole, "patient", "subject", "participant", "record", "row", "no", "nr", "name", "index", "idx",
		"pid")
}

func isAnyOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func hasWord(name string, choices ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return isAnyOf(word, choices...) })
}

// isGroupName reports a name for something that many patients share, such as a site or a reader.
func isGroupName(name string) bool {
	if hasWord(name, "patient", "subject", "participant", "record", "case", "number") {
		return false
	}
	return hasWord(name, "site", "center", "centre", "hospital", "institution", "clinic", "country", "cohort", "arm",
		"scanner", "device", "machine", "vendor", "manufacturer", "protocol", "batch", "source",
		"modality", "treatment", "reader", "rater", "observer", "radiologist",
		"class", "label", "category", "grade", "stage", "type")
}

func isDateName(name string) bool {
	return hasWord(name, "date", "dob", "timestamp")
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
	if isWrappedNumber(text) {
		return true
	}
	inner := strings.TrimLeft(text, "($€£ ")
	_, end, f := anyNotation.scan(inner, 0)
	unit := strings.TrimSpace(inner[end:])
	isAreaOrVolume := strings.HasSuffix(unit, "m2") || strings.HasSuffix(unit, "m3")
	if f == 0 || strings.ContainsAny(unit, "0123456789") && !isAreaOrVolume {
		return false
	}
	isKnownUnit := isAnyOf(strings.ToLower(unit), "%", "mm", "cm", "kg", "y", "yr", "yrs", "years")
	return f&unmarked == 0 || inner != text || isKnownUnit
}

// isWrappedNumber reports a number as Python prints it without being asked to: complex, as in
// "(0.3+0j)", or inside something, as in "[0.3]", "tensor(0.3)" and "np.float64(0.3)".
func isWrappedNumber(text string) bool {
	if open := strings.IndexAny(text, "(["); open >= 0 && strings.TrimRight(text, ")]") != text {
		text = strings.Trim(text[open:], "()[] ")
		if isNumber(text) && !spelling.IsDigits(text) {
			return true
		}
	}
	_, err := strconv.ParseComplex(strings.Replace(text, "j", "i", 1), 128)
	return err == nil && strings.LastIndexAny(text, "+-") > 0
}

// isDate reports whether a text is written like a date or a time of day.
func isDate(text string) bool {
	if text == "" || len(text) > 40 {
		return false
	}
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" -/.,:", r) })
	isMonth := func(field string) bool {
		const months = " jan feb mar apr may jun jul aug sep oct nov dec "
		return len(field) >= 3 && strings.Contains(months, " "+field[:3]+" ")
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

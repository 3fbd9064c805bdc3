package frame

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// key spells the key of a row, numbered among both tables' rows.
func (j *joiner) key(row int) string {
	return strings.Join(convert(j.keys, func(c Column) string { return c.Exact(row) }), ", ")
}

func (j *joiner) checkRepeats() error {
	if j.left.repeated < 0 || j.right.repeated < 0 {
		return nil
	}
	return fmt.Errorf("keys repeat in both tables, so rows would be multiplied: %s, and %s; "+
		"name the columns that tell such rows apart in And, or reduce one table to a row per key, as with GroupBy",
		j.repeats(j.left), j.repeats(j.right))
}

func (j *joiner) repeats(s side) string {
	var lines []int
	for row, group := range j.groups.Of[s.offset:][:s.Len()] {
		if group == j.groups.Of[s.offset+s.repeated] {
			lines = append(lines, s.origin.Line(row))
		}
	}
	return fmt.Sprintf("%q is in rows %s of the %s", j.key(s.offset+s.repeated), suggest.Listed(lines), s.name)
}

func (j *joiner) checkUnmatched() error {
	noneMatch := j.left.Len() > 0 && len(j.left.unmatched) == j.left.Len()
	if j.left.unmatched == nil && j.right.unmatched == nil || j.Unmatched != "error" && !noneMatch {
		return nil
	}
	cause := j.likelyCause()
	if j.Unmatched != "error" && cause == "" {
		return nil
	}
	var counts []string
	for _, s := range []side{j.left, j.right} {
		if s.unmatched != nil {
			counts = append(counts, j.describeUnmatched(s))
		}
	}
	message := "no match was found for " + strings.Join(counts, ", or for ") + ". " + cause
	if j.Unmatched == "error" {
		message += `Set Unmatched: "drop" to leave such rows out, "keep" to keep them with missing values, ` +
			`or "left" to keep only the first table's.`
	}
	return errors.New(strings.TrimRight(message, ". "))
}

func (j *joiner) describeUnmatched(s side) string {
	const shown = 4
	var examples []string
	for _, row := range s.unmatched {
		example := fmt.Sprintf("%q", j.key(s.offset+row))
		if j.lacksKey(s.offset + row) {
			example = "no key in " + s.place(row)
		}
		if slices.Contains(examples, example) {
			continue
		}
		if len(examples) == shown {
			examples = append(examples, "...")
			break
		}
		examples = append(examples, example)
	}
	return fmt.Sprintf("%d of the %s table's %s (%s)",
		len(s.unmatched), s.name, suggest.Counted(s.Len(), "row"), strings.Join(examples, ", "))
}

// likelyCause names an unmatched key that the other table has in another spelling, or returns "".
func (j *joiner) likelyCause() string {
	if j.Loose {
		return ""
	}
	for _, sides := range [][2]side{{j.left, j.right}, {j.right, j.left}} {
		if a, b, found := j.respelt(sides[0], sides[1]); found {
			difference := "punctuation, letter case or zeros in front"
			if strings.EqualFold(a, b) {
				difference = "letter case"
			} else if strings.ReplaceAll(a, "0", "") == strings.ReplaceAll(b, "0", "") {
				difference = "leading zeros"
			}
			return fmt.Sprintf("The likely cause is that keys such as %q and %q differ only in %s; "+
				"if they are the same, set Loose: true. ", a, b, difference)
		}
	}
	return ""
}

// respelt returns an unmatched key of one table, and the other table's spelling of it.
func (j *joiner) respelt(s, other side) (own, others string, found bool) {
	const examined = 1000
	if !slices.ContainsFunc(j.keys, func(c Column) bool { return c.HasText() }) {
		return "", "", false // numbers have one spelling
	}
	unmatched := map[string]string{}
	for _, row := range s.unmatched[:min(len(s.unmatched), examined)] {
		if !j.lacksKey(s.offset + row) {
			unmatched[looseKey(j.key(s.offset+row))] = j.key(s.offset + row)
		}
	}
	// Most such pairs are unmatched on both sides. In a large table, the rest are not worth a search.
	candidates := other.unmatched[:min(len(other.unmatched), 20*examined)]
	if other.Len() <= 20*examined {
		candidates = column.Sequence(other.Len())
	}
	for k := 0; k < len(candidates) && len(unmatched) > 0; k++ {
		others = j.key(other.offset + candidates[k])
		if own, found = unmatched[looseKey(others)]; found {
			return own, others, true
		}
	}
	return "", "", false
}

// looseKey keeps a key's runs of letters and of digits, in lower case and without zeros in front.
func looseKey(key string) string {
	var loose []rune
	inNumber, afterNumber := false, false
	for _, r := range spelling.Fold(key) {
		switch isDigit := r >= '0' && r <= '9'; {
		case isDigit && inNumber && loose[len(loose)-1] == '0' &&
			(len(loose) == 1 || !unicode.IsDigit(loose[len(loose)-2])):
			loose[len(loose)-1] = r
		case isDigit:
			if afterNumber && !inNumber { // 1-23 is not 12-3
				loose = append(loose, '-')
			}
			loose = append(loose, r)
			inNumber, afterNumber = true, true
		case unicode.IsLetter(r):
			loose = append(loose, r)
			inNumber, afterNumber = false, false
		default:
			inNumber = false
		}
	}
	return string(loose)
}

func loosened(key Column) Column {
	if !key.HasText() {
		return key
	}
	levels := column.LevelsOf(&key)
	return Column{Name: key.Name, Kind: TextKind, Coded: levels.Coded().Map(looseKey)}
}

// notes says which rows the join left out, left incomplete or repeated.
func (j *joiner) notes() (notes []string) {
	for _, s := range []side{j.left, j.right} {
		if s.unmatched == nil {
			continue
		}
		action := "left out"
		if s.keep {
			action = "kept, with missing values,"
		}
		notes = append(notes, fmt.Sprintf("Join %s %s, which had no match.", action, j.describeUnmatched(s)))
	}
	if notes != nil {
		if cause := j.likelyCause(); cause != "" {
			notes = append(notes, strings.TrimSpace(cause))
		}
	}
	if j.right.repeated >= 0 {
		multiplied := 0
		for _, t := range j.tallies {
			if t.right > 1 {
				multiplied++
			}
		}
		notes = append(notes, fmt.Sprintf("Join repeated %s of the first table, once for each match: %s.",
			suggest.Counted(multiplied, "row"), j.repeats(j.right)))
	}
	return notes
}

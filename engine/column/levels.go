package column

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

// Levels are the different values of a column, as text.
type Levels struct {
	Names  []string
	Counts []int   // of each level's rows
	Of     []int32 // each row's level, or -1 for a missing value

	Merged [2]string // the first spelling that MergeBy replaced, and by what
}

// LevelsOf lists a column's values in order of first appearance.
func LevelsOf(c *Column) Levels {
	groups := groupOne(c)
	l := Levels{Names: make([]string, groups.Len()), Counts: groups.Sizes(), Of: groups.Of}
	for level, row := range groups.First {
		l.Names[level] = c.Exact(row)
	}
	absent := slices.Index(l.Names, "")
	if absent < 0 {
		return l
	}
	l.Names = slices.Delete(l.Names, absent, absent+1)
	l.Counts = slices.Delete(l.Counts, absent, absent+1)
	for row, level := range l.Of {
		if level == int32(absent) {
			l.Of[row] = -1
		} else if level > int32(absent) {
			l.Of[row]--
		}
	}
	return l
}

// Text returns each row's value, with "" for a missing one.
func (l Levels) Text() []string { return gatherOr(l.Names, l.Of, "") }

// Coded returns the levels as a column's text, which shares Of.
func (l Levels) Coded() *Coded {
	return &Coded{values: dictionaryOf(l.Names), codes: l.Of, distinct: true}
}

// Spread gives each row the number of its level, out of one number per level. A missing value gets NaN.
func (l Levels) Spread(numbers []float64) []float64 { return gatherOr(numbers, l.Of, math.NaN()) }

// FirstRow returns the first row that has a level.
func (l Levels) FirstRow(level int) int { return slices.Index(l.Of, int32(level)) }

// Fold joins the levels that are spellings of one label, as spelling.Fold has it.
func (l Levels) Fold() Levels {
	if !dictionaryOf(l.Names).mayFoldTogether() {
		return l
	}
	return l.MergeBy(spelling.Fold)
}

// MayFoldTogether reports whether two of the values could be spellings of one. It rules
// out most columns of IDs, which would be slow to fold one by one.
func (t *Coded) MayFoldTogether() bool { return t.values.mayFoldTogether() }

func (d *Dictionary) mayFoldTogether() bool {
	used := d.usedBytes()
	for letter := 'a'; letter <= 'z'; letter++ {
		if used[letter] && used[letter-'a'+'A'] {
			return true
		}
	}
	isUnusual := slices.Contains(used[:' '], true) || slices.Contains(used[utf8.RuneSelf:], true)
	if isUnusual || used['.'] || used['+'] || used['\''] {
		return true
	}
	return used[' '] && d.hasExtraSpace()
}

// hasExtraSpace reports a space that tidying drops.
func (d *Dictionary) hasExtraSpace() bool {
	for _, value := range d.all() {
		if strings.HasPrefix(value, " ") || strings.HasSuffix(value, " ") || strings.Contains(value, "  ") {
			return true
		}
	}
	return false
}

// MergeBy joins the levels that have one key, under their commonest spelling.
func (l Levels) MergeBy(key func(string) string) Levels {
	keys := make([]string, len(l.Names))
	for level, name := range l.Names {
		keys[level] = key(name)
	}
	groups := GroupText(keys)
	if groups.Len() == len(l.Names) {
		return l
	}
	names, most := make([]string, groups.Len()), make([]int, groups.Len())
	for level, name := range l.Names {
		group, count := groups.Of[level], l.Counts[level]
		if count > most[group] || count == most[group] && len(name) < len(names[group]) {
			names[group], most[group] = name, count
		}
	}
	merged := l.Map(names, groups.Of)
	for level, name := range l.Names {
		if kept := names[groups.Of[level]]; merged.Merged[0] == "" && name != kept {
			merged.Merged = [2]string{name, kept}
		}
	}
	return merged
}

// Map returns new levels with the given names, in which level k has become level to[k].
func (l Levels) Map(names []string, to []int32) Levels {
	m := Levels{Names: names, Counts: make([]int, len(names)), Of: gatherOr(to, l.Of, -1), Merged: l.Merged}
	for level, count := range l.Counts {
		m.Counts[to[level]] += count
	}
	return m
}

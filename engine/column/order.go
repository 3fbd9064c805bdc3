package column

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

// LabelKey is spelling.Fold with one spelling for each number, so that "0.50" is "0.5".
// Zeros in front still count: "007" is not "7".
func LabelKey(label string) string {
	label = spelling.Fold(label)
	if x, ok := numberOf(label); ok && !NeedsSpelling(label) {
		return Spell(x + 0)
	}
	return label
}

func numberOf(label string) (float64, bool) {
	if label == "" || label[0] > '9' {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
	return x, err == nil
}

// SortedLevels is LevelsOf in rising order: by the column's Order or BI-RADS
// category, then numbers by value, then text alphabetically in any letter case.
func SortedLevels(c *Column) Levels { return LevelsOf(c).Sorted(c) }

// Sorted puts a column's levels in the order of SortedLevels.
func (l Levels) Sorted(c *Column) Levels {
	type place struct {
		level        int
		rank, number float64
		folded       string
	}
	ranks, places := ranksOf(c, l.Names), make([]place, len(l.Names))
	for level, name := range l.Names {
		p := place{level: level, rank: ranks[level], folded: spelling.Fold(name)}
		if math.IsNaN(p.rank) {
			p.rank = math.Inf(1)
		}
		var isNumber bool
		if p.number, isNumber = numberOf(p.folded); !isNumber {
			p.number = math.Inf(1)
		}
		places[level] = p
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number), strings.Compare(a.folded, b.folded))
	})
	names, to := make([]string, len(places)), make([]int32, len(places))
	for position, p := range places {
		names[position], to[p.level] = l.Names[p.level], int32(position)
	}
	return l.Map(names, to)
}

// IsOrdered reports whether a column's values have ranks of their own.
func IsOrdered(c *Column) bool { return c.Order != nil || c.BIRADS }

// Ranks returns a number for each row of an ordered column: its value's position in
// Order, from 1, or else its BI-RADS category. Any other value gives NaN.
func Ranks(c *Column) []float64 {
	levels := LevelsOf(c)
	return levels.Spread(ranksOf(c, levels.Names))
}

func ranksOf(c *Column, labels []string) []float64 {
	positions := map[string]float64{}
	for position, label := range c.Order {
		positions[LabelKey(label)] = float64(position + 1)
	}
	// An undivided 4 spans all three of its parts, and its cancer rate is nearest to that of 4b.
	undivided := 4.0
	if c.BIRADS && slices.ContainsFunc(labels, isSubcategory) {
		undivided = 4.2
	}
	ranks := Absent(len(labels))
	for k, label := range labels {
		switch {
		case c.Order != nil:
			if position, listed := positions[LabelKey(label)]; listed {
				ranks[k] = position
			}
		case c.BIRADS:
			if ranks[k] = BIRADSCategory(label); ranks[k] == 4 {
				ranks[k] = undivided
			}
		}
	}
	return ranks
}

// BIRADSCategory reads a label such as "3", "4b" or "BI-RADS 4B". The parts of
// category 4 are 4.1, 4.2 and 4.3. Anything else is NaN.
func BIRADSCategory(label string) float64 {
	key := strings.TrimPrefix(strings.TrimPrefix(spelling.FoldName(label), "birads"), "category")
	switch {
	case strings.HasPrefix(label, "-"):
	case len(key) == 1 && key[0] >= '0' && key[0] <= '6':
		return float64(key[0] - '0')
	case len(key) == 2 && key[0] == '4' && key[1] >= 'a' && key[1] <= 'c':
		return []float64{4.1, 4.2, 4.3}[key[1]-'a']
	}
	return math.NaN()
}

func isSubcategory(label string) bool {
	category := BIRADSCategory(label)
	return category > 4 && category < 5
}

// HoldsBIRADS reports whether a column holds BI-RADS assessments: all its values are
// categories, and either its name says so or one of them is 4a, 4b or 4c.
func HoldsBIRADS(c *Column) bool {
	const fewRows = 20 // in which most other columns show what they are
	name := spelling.FoldName(c.Name)
	isDescriptor := slices.ContainsFunc([]string{"dens", "composition", "shape", "margin"}, func(word string) bool {
		return strings.Contains(name, word)
	})
	isNamed := strings.Contains(name, "birads") && !isDescriptor || strings.HasSuffix(name, "assessment")
	if !isNamed && !c.IsText() {
		return false
	}
	for row := range min(c.Len(), fewRows) {
		if !c.Missing(row) && math.IsNaN(BIRADSCategory(c.Exact(row))) {
			return false
		}
	}
	labels, highest := LevelsOf(c).Names, 0.0
	for _, label := range labels {
		highest = max(highest, BIRADSCategory(label)) // which NaN spoils
	}
	return highest >= 2 && (isNamed || slices.ContainsFunc(labels, isSubcategory))
}

// Comparer returns the order of a column's rows, with missing values last.
func Comparer(c *Column) func(i, j int) int {
	numbers := c.Numbers
	if IsOrdered(c) {
		numbers = Ranks(c)
	} else if c.IsText() {
		numbers = nil
	}
	return func(i, j int) int {
		if a, b := c.Missing(i), c.Missing(j); a || b {
			return cmp.Compare(Indicator(a), Indicator(b))
		}
		if numbers == nil {
			return cmp.Compare(c.Exact(i), c.Exact(j))
		}
		return cmp.Compare(numbers[i], numbers[j])
	}
}

package column

import "math"

// Groups divide rows by their values. They are numbered in order of first appearance.
type Groups struct {
	Of    []int32 // each row's group
	First []int   // each group's first row
}

// Group divides n rows by the values of the keys. Missing values form a group.
func Group(n int, keys ...Column) Groups {
	if len(keys) == 0 {
		return Groups{Of: make([]int32, n), First: make([]int, min(n, 1))}
	}
	groups := groupOne(&keys[0])
	for k := 1; k < len(keys); k++ {
		groups = Refine(groups, groupOne(&keys[k]))
	}
	return groups
}

// Len returns the number of groups.
func (g Groups) Len() int { return len(g.First) }

// Sizes returns the number of rows in each group.
func (g Groups) Sizes() []int {
	sizes := make([]int, g.Len())
	for _, group := range g.Of {
		sizes[group]++
	}
	return sizes
}

// Rows returns each group's rows.
func (g Groups) Rows() [][]int {
	rows := make([][]int, g.Len())
	space := make([]int, len(g.Of))
	for group, size := range g.Sizes() {
		rows[group] = space[:0:size]
		space = space[size:]
	}
	for row, group := range g.Of {
		rows[group] = append(rows[group], row)
	}
	return rows
}

func groupOne(c *Column) Groups {
	switch {
	case c.Coded != nil:
		return groupCoded(c.Coded)
	case c.Text != nil:
		return GroupText(c.Text)
	}
	if groups, ok := groupSmallIntegers(c.Numbers); ok {
		return groups
	}
	keys := make([]uint64, len(c.Numbers))
	for row, x := range c.Numbers {
		keys[row] = math.Float64bits(x + 0) // adding 0 turns -0 into 0
		if math.IsNaN(x) {
			keys[row] = math.MaxUint64
		}
	}
	return groupIntegers(keys)
}

// GroupText is Group for one key of text.
func GroupText(texts []string) Groups {
	table := newHashTable(len(texts), unchanged[string])
	numbers := make([]int32, len(texts))
	numberTexts(table, numbers, texts)
	return groupsOf(numbers, len(table.keys))
}

func groupIntegers(keys []uint64) Groups {
	table := newHashTable(len(keys), unchanged[uint64])
	numbers := make([]int32, len(keys))
	numberIntegers(table, numbers, keys)
	return groupsOf(numbers, len(table.keys))
}

// groupsOf finds the first rows of groups that are numbered in order of first appearance.
func groupsOf(numbers []int32, count int) Groups {
	first := make([]int, count)
	next := 0
	for row := 0; next < count; row++ {
		first[next] = row // a store that is then overwritten costs less than a mispredicted branch
		next += bit(int(numbers[row]) == next)
	}
	return Groups{Of: numbers, First: first}
}

// groupCodes groups rows by codes from -1 to size-1, without hashing. The groups' numbers are put in
// numbers, which may be the codes themselves.
func groupCodes(numbers, codes []int32, size int) Groups {
	const fewRowsEach = 16
	numbers = numbers[:len(codes)]
	known := make([]int32, size+1) // for each code, 1 more than its group, or 0
	if size*fewRowsEach > len(codes) {
		count := int32(0)
		for row, code := range codes {
			group := known[code+1]
			isNew := int32(bit(group == 0)) // half of all patients' IDs may be, so a branch would be mispredicted
			count += isNew
			group += isNew * count
			known[code+1] = group
			numbers[row] = group - 1
		}
		return groupsOf(numbers, int(count))
	}
	first := make([]int, size+1)
	count := 0
	for row, code := range codes {
		group := known[code+1]
		if group == 0 {
			first[count] = row
			count++
			group = int32(count)
			known[code+1] = group
		}
		numbers[row] = group - 1
	}
	return Groups{Of: numbers, First: first[:count]}
}

func groupCoded(t *Coded) Groups {
	if t.distinct {
		return groupCodes(make([]int32, len(t.codes)), t.codes, t.values.Len())
	}
	same := t.values.groups()
	codes := gatherOr(same.Of, t.codes, -1)
	return groupCodes(codes, codes, same.Len())
}

// directLimit is the widest range of keys that groupCodes is given.
func directLimit(rows int) int { return min(4*rows+256, math.MaxInt32-1) }

// groupSmallIntegers groups whole numbers in a narrow range, such as codes and most IDs.
func groupSmallIntegers(numbers []float64) (g Groups, ok bool) {
	// Most such keys count from about 0. Trying that first saves a pass to find the least.
	codes := make([]int32, len(numbers))
	limit := directLimit(len(numbers))
	size, ok := codeIntegers(codes, numbers, 0, limit)
	if !ok {
		size, ok = codeIntegers(codes, numbers, leastOf(numbers), limit)
	}
	if !ok {
		return Groups{}, false
	}
	return groupCodes(codes, codes, size), true
}

// codeIntegers codes each number by its distance from the least, and NaN as -1. It returns 1 more
// than the greatest code. It fails unless all numbers are whole and all codes are below the limit.
func codeIntegers(codes []int32, numbers []float64, least int64, limit int) (size int, ok bool) {
	codes = codes[:len(numbers)]
	for row, x := range numbers {
		whole := int64(x)
		code := whole - least
		switch {
		case float64(whole) == x && uint64(code) < uint64(limit):
			codes[row] = int32(code)
			size = max(size, int(code)+1)
		case math.IsNaN(x):
			codes[row] = -1
		default:
			return 0, false
		}
	}
	return size, true
}

// leastOf returns the least number that is not NaN, kept within the range of exact integers.
func leastOf(numbers []float64) int64 {
	least := float64(LargestExact)
	for _, x := range numbers {
		if x < least {
			least = x
		}
	}
	return int64(max(least, -LargestExact))
}

// GroupInts is Group for one key of integers, such as folds.
func GroupInts(keys []int) Groups {
	numbers := make([]float64, len(keys))
	for row, key := range keys {
		numbers[row] = float64(key)
	}
	return groupOne(&Column{Numbers: numbers})
}

// Refine splits each of g's groups by another grouping of the same rows. It takes over g's memory.
func Refine(g, other Groups) Groups {
	width := other.Len()
	if pairs := g.Len() * width; pairs <= directLimit(len(g.Of)) {
		for row, group := range g.Of {
			g.Of[row] = group*int32(width) + other.Of[row]
		}
		return groupCodes(g.Of, g.Of, pairs)
	}
	keys := make([]uint64, len(g.Of))
	for row, group := range g.Of {
		keys[row] = uint64(group)<<32 | uint64(other.Of[row])
	}
	return groupIntegers(keys)
}

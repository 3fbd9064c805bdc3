package column

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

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
	rows, space := make([][]int, g.Len()), make([]int, len(g.Of))
	for group, size := range g.Sizes() {
		rows[group], space = space[:0:size], space[size:]
	}
	for row, group := range g.Of {
		rows[group] = append(rows[group], row)
	}
	return rows
}

func groupOne(c *Column) Groups {
	if c.Text != nil {
		return GroupText(c.Text)
	}
	if groups, ok := groupSmallIntegers(c.Numbers); ok {
		return groups
	}
	keys := make([]uint64, len(c.Numbers))
	for row, x := range c.Numbers {
		if keys[row] = math.Float64bits(x + 0); math.IsNaN(x) { // -0 is 0, and all NaNs are one
			keys[row] = math.MaxUint64
		}
	}
	return groupKeys(keys)
}

// add starts a group at a row, and returns 1 more than its number.
func (g *Groups) add(row int) int32 {
	if len(g.First) == cap(g.First) { // append would grow a long slice in small steps
		g.First = slices.Grow(g.First, min(3*len(g.First)+16, len(g.Of)-row))
	}
	g.First = append(g.First, row)
	return int32(len(g.First))
}

// directLimit is the widest range of keys that gets a table with an entry for each.
func directLimit(rows int) int { return 4*rows + 256 }

// groupSmallIntegers groups whole numbers in a narrow range, such as codes and most IDs, without hashing.
func groupSmallIntegers(numbers []float64) (g Groups, ok bool) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range numbers {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
	}
	if !(high >= low && high-low < float64(directLimit(len(numbers))) && max(high, -low) < LargestExact) {
		return Groups{}, false
	}
	known := make([]int32, int(high)-int(low)+2) // the last is for NaN
	g.Of = make([]int32, len(numbers))
	least := int(low)
	for row, x := range numbers {
		at := int(x) - least
		if float64(int(x)) != x {
			if !math.IsNaN(x) {
				return Groups{}, false
			}
			at = len(known) - 1
		}
		if known[at] == 0 {
			known[at] = g.add(row)
		}
		g.Of[row] = known[at] - 1
	}
	return g, true
}

// Refine splits each of g's groups by another grouping of the same rows. It takes over g's memory.
func Refine(g, other Groups) Groups {
	width := other.Len()
	if g.Len()*width > directLimit(len(g.Of)) {
		keys := make([]uint64, len(g.Of))
		for row, group := range g.Of {
			keys[row] = uint64(group)<<32 | uint64(other.Of[row])
		}
		return groupKeys(keys)
	}
	known, refined := make([]int32, g.Len()*width), Groups{Of: g.Of}
	for row, group := range g.Of {
		at := int(group)*width + int(other.Of[row])
		if known[at] == 0 {
			known[at] = refined.add(row)
		}
		refined.Of[row] = known[at] - 1
	}
	return refined
}

// A hashTable finds a group from its key's hash, by linear probing. A slot holds the
// top half of the hash above 1 more than the group's number, or 0. Go's map is three
// times slower on a million different keys.
type hashTable struct {
	slots []uint64
	shift uint // takes a hash to its first slot

	touched byte // keeps the loads that bring texts into the cache from being compiled away
}

const (
	hashHalf    = math.MaxUint32 << 32
	fibonacci   = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which spreads keys evenly
	hashedBatch = 64                 // rows whose slots are fetched from memory together
)

// reserve keeps the table at most half full with so many groups.
func (t *hashTable) reserve(groups, rows int) {
	if 2*groups <= len(t.slots) {
		return
	}
	old := t.slots
	size := bits.Len(uint(min(16*groups, 2*max(rows, groups)) - 1))
	t.slots, t.shift = make([]uint64, 1<<size), uint(64-size)
	for _, slot := range old {
		if slot != 0 {
			at := int(slot >> t.shift)
			for t.slots[at] != 0 {
				at = (at + 1) & (len(t.slots) - 1)
			}
			t.slots[at] = slot
		}
	}
}

// assign sets the groups of some rows from their hashes.
func assign[K comparable](t *hashTable, g *Groups, keys []K, rows []int, hashes []uint64) {
	t.reserve(g.Len()+hashedBatch, len(keys))
	// In these short loops, the loads from memory do not wait for each other.
	var fetched [hashedBatch]uint64
	var firsts [hashedBatch]int
	var likely [hashedBatch]K
	for k, hash := range hashes {
		fetched[k] = t.slots[hash>>t.shift]
	}
	for k, hash := range hashes { // the next slots are mostly in the same line of the cache
		for at := int(hash >> t.shift); fetched[k] != 0 && fetched[k]&hashHalf != hash&hashHalf; {
			at = (at + 1) & (len(t.slots) - 1)
			fetched[k] = t.slots[at]
		}
	}
	if g.Len() > 0 {
		for k := range hashes {
			firsts[k] = g.First[max(int32(fetched[k])-1, 0)]
		}
		for k := range hashes {
			likely[k] = keys[firsts[k]]
		}
	}
	if texts, isText := any(&likely).(*[hashedBatch]string); isText {
		var initials byte
		for _, text := range texts[:len(hashes)] {
			if text != "" {
				initials |= text[0]
			}
		}
		t.touched = initials
	}
	for k, hash := range hashes {
		row, at := rows[k], int(hash>>t.shift)
		if fetched[k] != 0 && likely[k] == keys[row] {
			g.Of[row] = int32(fetched[k]) - 1
			continue
		}
		slot := t.slots[at]
		for slot != 0 && (slot&hashHalf != hash&hashHalf || keys[g.First[int32(slot)-1]] != keys[row]) {
			at = (at + 1) & (len(t.slots) - 1)
			slot = t.slots[at]
		}
		if slot == 0 {
			slot = hash&hashHalf | uint64(g.add(row))
			t.slots[at] = slot
		}
		g.Of[row] = int32(slot) - 1
	}
}

func groupKeys(keys []uint64) Groups {
	g := Groups{Of: make([]int32, len(keys))}
	var table hashTable
	var rows [hashedBatch]int
	var hashes [hashedBatch]uint64
	for start := 0; start < len(keys); start += hashedBatch {
		batch := keys[start:min(len(keys), start+hashedBatch)]
		for k, key := range batch {
			high, low := bits.Mul64(key^key>>32, fibonacci)
			rows[k], hashes[k] = start+k, (high^low)*fibonacci
		}
		assign(&table, &g, keys, rows[:len(batch)], hashes[:len(batch)])
	}
	return g
}

// GroupText is Group for one key of text.
func GroupText(text []string) Groups {
	g := Groups{Of: make([]int32, len(text))}
	// Copies of a label mostly share their bytes, so an address finds a group without hashing the text.
	type known struct {
		address       *byte
		length, group int32
	}
	size := min(bits.Len(uint(len(text))), 12)
	recent := make([]known, 1<<size)
	entryOf := func(label string) *known {
		return &recent[uint64(uintptr(unsafe.Pointer(unsafe.StringData(label))))*fibonacci>>(64-size)]
	}
	var table hashTable
	var rowSpace [hashedBatch]int
	var hashSpace [hashedBatch]uint64
	seed := maphash.MakeSeed() // the groups' numbers do not depend on it
	for start := 0; start < len(text); start += hashedBatch {
		rows, hashes := rowSpace[:0], hashSpace[:0]
		for k, label := range text[start:min(len(text), start+hashedBatch)] {
			if e := entryOf(label); e.address == unsafe.StringData(label) && int(e.length) == len(label)+1 {
				g.Of[start+k] = e.group
			} else {
				rows, hashes = append(rows, start+k), append(hashes, maphash.String(seed, label))
			}
		}
		assign(&table, &g, text, rows, hashes)
		for _, row := range rows {
			*entryOf(text[row]) = known{unsafe.StringData(text[row]), int32(len(text[row]) + 1), g.Of[row]}
		}
	}
	return g
}

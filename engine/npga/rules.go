package npga

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Rules is the family with at most one threshold per feature: a member calls a row
// abnormal when every rule holds. Each rule's direction is learnt, and rules that
// make no difference are dropped. Its complexity is the number of rules.
//
//cadxlab:type Rules
type Rules struct{}

func (Rules) defaultSize() (population, generations int) { return 1000, 100 }

// rulesModel evaluates rules on sets of rows, held as bits: the normal rows, then
// from a new word the abnormal ones.
type rulesModel struct {
	*training
	features    []ordering
	all         []uint64
	normalWords int
	stride      int     // rows between the stored prefixes
	deadZone    float64 // a gene within this of the middle sets no rule
}

// An ordering is the rows in rising order of one feature.
type ordering struct {
	values   []float64
	bits     []int32    // each row's bit
	prefixes [][]uint64 // the sets of the first 0, stride, 2*stride... rows
	// A best threshold is always next to an abnormal row. For each of those, in
	// order, these count the rows below its value, and those not above it.
	below, upTo []int32
}

// A cut is a rule as a place in an ordering. The rows before it fail, or else those after.
type cut struct {
	feature, at int
	above       bool
}

func (Rules) bind(ctx context.Context, t *training) (model, error) {
	if err := t.needTwoClasses("Rules"); err != nil {
		return nil, err
	}
	const (
		prefixes     = 64 // stored sets per feature; a rule clears the bits of the rows beyond one singly
		typicalRules = 3  // in a random chromosome; with many more, hardly any row passes them all
	)
	n := len(t.rows.truth)
	m := &rulesModel{
		training:    t,
		normalWords: (t.counts[0] + 63) / 64,
		stride:      (n + prefixes - 1) / prefixes,
		deadZone:    min(max(1-typicalRules/float64(t.rows.width), 0.2), 0.95),
	}
	m.all = make([]uint64, m.normalWords+(t.counts[1]+63)/64)
	bitOf := make([]int32, n)
	next := [2]int32{0, int32(64 * m.normalWords)}
	for i, class := range t.rows.truth {
		bitOf[i] = next[class]
		m.all[bitOf[i]/64] |= 1 << (bitOf[i] % 64)
		next[class]++
	}
	var err error
	m.features, err = parallel.Map(ctx, t.rows.width, func(_ context.Context, j int) (ordering, error) {
		return m.order(j, bitOf), nil
	})
	return m, err
}

func (m *rulesModel) order(feature int, bitOf []int32) ordering {
	type entry struct {
		value float64
		bit   int32
	}
	entries := make([]entry, len(bitOf))
	for i, bit := range bitOf {
		entries[i] = entry{m.rows.at(i)[feature], bit}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	o := ordering{values: make([]float64, len(entries)), bits: make([]int32, len(entries))}
	set := make([]uint64, len(m.all))
	runStart := 0
	for i, e := range entries {
		if i%m.stride == 0 {
			o.prefixes = append(o.prefixes, slices.Clone(set))
		}
		set[e.bit/64] |= 1 << (e.bit % 64)
		o.values[i], o.bits[i] = e.value, e.bit
		if int(e.bit) >= 64*m.normalWords {
			o.below = append(o.below, int32(runStart))
		}
		if i+1 == len(entries) || entries[i+1].value != e.value {
			runStart = i + 1
			for len(o.upTo) < len(o.below) {
				o.upTo = append(o.upTo, int32(runStart))
			}
		}
	}
	o.prefixes = append(o.prefixes, set)
	return o
}

func (m *rulesModel) genes() int { return len(m.features) }

func (m *rulesModel) complexities() (int32, float64) { return int32(len(m.features)), 1 }

// decode appends the rules that fail any row. A gene's side gives the direction,
// and its distance from the middle the share of abnormal rows that fail.
func (m *rulesModel) decode(cuts []cut, genes []uint16) []cut {
	for j, gene := range genes {
		x := signed(gene)
		share := (math.Abs(x) - m.deadZone) / (1 - m.deadZone)
		if share < 0 {
			continue
		}
		o := &m.features[j]
		// Squaring gives finer steps at high sensitivity.
		failing := min(int(share*share*float64(len(o.below))), len(o.below)-1)
		if at := int(o.below[failing]); x > 0 && at > 0 {
			cuts = append(cuts, cut{j, at, true})
		}
		if at := int(o.upTo[len(o.upTo)-1-failing]); x < 0 && at < len(o.bits) {
			cuts = append(cuts, cut{j, at, false})
		}
	}
	return cuts
}

// cost applies the cuts, with pass as working space.
func (m *rulesModel) cost(cuts []cut, pass []uint64) (cost genetic.Point) {
	copy(pass, m.all)
	for _, c := range cuts {
		o := &m.features[c.feature]
		var rest []int32 // failing rows that the stored prefix does not settle
		if c.above {
			for w, failing := range o.prefixes[c.at/m.stride] {
				pass[w] &^= failing
			}
			rest = o.bits[c.at/m.stride*m.stride : c.at]
		} else {
			prefix := (c.at + m.stride - 1) / m.stride
			for w, passing := range o.prefixes[prefix] {
				pass[w] &= passing
			}
			rest = o.bits[c.at:min(prefix*m.stride, len(o.bits))]
		}
		for _, bit := range rest {
			pass[bit>>6] &^= 1 << (bit & 63)
		}
	}
	cost[0] = countBits(pass[:m.normalWords])
	cost[1] = int32(m.counts[1]) - countBits(pass[m.normalWords:])
	if m.complexity {
		cost[2] = int32(len(cuts))
	}
	return cost
}

func hasBit(set []uint64, bit int32) bool { return set[bit/64]>>(bit%64)&1 == 1 }

func countBits(set []uint64) (count int32) {
	for _, word := range set {
		count += int32(bits.OnesCount64(word))
	}
	return count
}

func (m *rulesModel) evaluate(_ context.Context, candidates []*candidate) error {
	pass := make([]uint64, len(m.all))
	cuts := make([]cut, 0, 16)
	for _, c := range candidates {
		cuts = m.decode(cuts[:0], c.Genes)
		c.Cost = m.cost(cuts, pass)
	}
	return nil
}

// needed drops each rule without which no more normal rows pass.
func (m *rulesModel) needed(c candidate) ([]cut, genetic.Point) {
	pass := make([]uint64, len(m.all))
	cuts := m.decode(nil, c.Genes)
	for i := len(cuts) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(cuts), i, i+1)
		if cost := m.cost(fewer, pass); cost[0] == c.Cost[0] {
			cuts, c.Cost = fewer, cost
		}
	}
	return cuts, c.Cost
}

func (m *rulesModel) member(c *candidate) *Member {
	cuts, _ := m.needed(*c)
	member := &Member{Rules: []Rule{}}
	pass := make([]uint64, len(m.all))
	for i := range cuts {
		m.cost(slices.Delete(slices.Clone(cuts), i, i+1), pass)
		member.Rules = append(member.Rules, m.centre(&cuts[i], pass))
	}
	c.Cost = m.cost(cuts, pass)
	return member
}

// centre loosens a needed cut halfway to the nearest row that only it rejects. No
// call changes, but new rows are less likely to fall on the wrong side.
func (m *rulesModel) centre(c *cut, others []uint64) Rule {
	o := &m.features[c.feature]
	inside, outside := c.at, c.at-1
	inward := 1
	if !c.above {
		inside, outside = outside, inside
		inward = -1
	}
	for !hasBit(others, o.bits[outside]) {
		outside -= inward
	}
	threshold := roundBetween(o.values[inside], o.values[outside])
	c.at = sort.Search(len(o.values), func(i int) bool {
		return o.values[i] > threshold || c.above && o.values[i] == threshold
	})
	return Rule{m.inputs.Names[c.feature], c.above, threshold}
}

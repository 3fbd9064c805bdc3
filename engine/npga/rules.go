package npga

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Rules is the family with at most one threshold a feature: a member calls a row
// abnormal when every rule holds. Each rule's direction is learnt, and rules that
// make no difference are dropped. Its complexity is the number of rules.
//
//cadxlab:type Rules
type Rules struct{}

// A Rule holds when a feature is at least a threshold, or at most one.
//
//cadxlab:type Rule
type Rule struct {
	Feature   string  `json:"feature"`
	Above     bool    `json:"above"`     // the feature must be at least Threshold; otherwise at most
	Threshold float64 `json:"threshold"` // in the feature's own units
}

// String spells the rule, such as "contrast ≥ 0.2".
func (r Rule) String() string {
	sign := "≤"
	if r.Above {
		sign = "≥"
	}
	format := byte('f')
	if size := math.Abs(r.Threshold); size != 0 && (size < 1e-5 || size > 1e12) {
		format = 'g'
	}
	return fmt.Sprintf("%s %s %s", r.Feature, sign, strconv.FormatFloat(r.Threshold, format, -1, 64))
}

// slack is how far a value is on the right side of the threshold.
func (r Rule) slack(x float64) float64 {
	if r.Above {
		return x - r.Threshold
	}
	return r.Threshold - x
}

func (Rules) effort() (population, generations int) { return 1000, 100 }

// thresholds evaluates rules on sets of rows, held as bits: the normal rows, then
// from a new word the abnormal ones.
type thresholds struct {
	*training
	features    []ordering
	all         []uint64
	normalWords int
	stride      int     // rows between the stored prefixes
	unused      float64 // a gene within this of the middle sets no rule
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
	const prefixes, typicalRules = 64, 3
	n := len(t.rows.truth)
	m := &thresholds{
		training: t, normalWords: (t.counts[0] + 63) / 64, stride: (n + prefixes - 1) / prefixes,
		unused: min(max(1-typicalRules/float64(t.rows.width), 0.2), 0.95),
	}
	m.all = make([]uint64, m.normalWords+(t.counts[1]+63)/64)
	bitOf, next := make([]int32, n), [2]int32{0, int32(64 * m.normalWords)}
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

func (m *thresholds) order(feature int, bitOf []int32) ordering {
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
	set, runStart := make([]uint64, len(m.all)), 0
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

func (m *thresholds) genes() int { return len(m.features) }

func (m *thresholds) complexities() (int32, float64) { return int32(len(m.features)), 1 }

// decode appends the rules that fail any row. A gene's side gives the direction,
// and its distance from the middle the share of abnormal rows that fail.
func (m *thresholds) decode(cuts []cut, genes []uint16) []cut {
	for j, gene := range genes {
		x := signed(gene)
		share := (math.Abs(x) - m.unused) / (1 - m.unused)
		if share < 0 {
			continue
		}
		o := &m.features[j]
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
func (m *thresholds) cost(cuts []cut, pass []uint64) (cost genetic.Point) {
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
	cost[0], cost[1] = population(pass[:m.normalWords]), int32(m.counts[1])-population(pass[m.normalWords:])
	if m.complexity {
		cost[2] = int32(len(cuts))
	}
	return cost
}

func population(set []uint64) (count int32) {
	for _, word := range set {
		count += int32(bits.OnesCount64(word))
	}
	return count
}

func (m *thresholds) evaluate(_ context.Context, candidates []*candidate) error {
	pass, cuts := make([]uint64, len(m.all)), make([]cut, 0, 16)
	for _, c := range candidates {
		cuts = m.decode(cuts[:0], c.Genes)
		c.Cost = m.cost(cuts, pass)
	}
	return nil
}

// needed drops each rule without which no more normal rows pass.
func (m *thresholds) needed(c candidate) ([]cut, genetic.Point) {
	pass, cuts := make([]uint64, len(m.all)), m.decode(nil, c.Genes)
	for i := len(cuts) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(cuts), i, i+1)
		if cost := m.cost(fewer, pass); cost[0] == c.Cost[0] {
			cuts, c.Cost = fewer, cost
		}
	}
	return cuts, c.Cost
}

func (m *thresholds) member(c *candidate) *Member {
	cuts, _ := m.needed(*c)
	member, pass := &Member{Rules: []Rule{}}, make([]uint64, len(m.all))
	for i := range cuts {
		m.cost(slices.Delete(slices.Clone(cuts), i, i+1), pass)
		member.Rules = append(member.Rules, m.centre(&cuts[i], pass))
	}
	c.Cost = m.cost(cuts, pass)
	return member
}

// centre loosens a needed cut halfway to the nearest row that only it rejects. No
// call changes, but new rows are less likely to fall on the wrong side.
func (m *thresholds) centre(c *cut, others []uint64) Rule {
	o := &m.features[c.feature]
	inside, outside, inward := c.at, c.at-1, 1
	if !c.above {
		inside, outside, inward = outside, inside, -1
	}
	for others[o.bits[outside]/64]>>(o.bits[outside]%64)&1 == 0 {
		outside -= inward
	}
	threshold := roundBetween(o.values[inside], o.values[outside])
	c.at = sort.Search(len(o.values), func(i int) bool { return o.values[i] > threshold || c.above && o.values[i] == threshold })
	return Rule{m.inputs.Names[c.feature], c.above, threshold}
}

// roundBetween returns the shortest decimal near the middle of two values, or
// passing if they have nothing between them.
func roundBetween(passing, failing float64) float64 {
	middle, quarter := passing/2+failing/2, math.Abs(passing/4-failing/4)
	for digits := 1; digits <= 17; digits++ {
		x, err := strconv.ParseFloat(strconv.FormatFloat(middle, 'g', digits, 64), 64)
		if err == nil && math.Abs(x-middle) <= quarter && x != failing {
			return x
		}
	}
	return passing
}

package trees

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A booster is one sequence of boosted trees. Two classes have one output, the log-odds;
// more have one each, and a tree for each in every round.
type booster struct {
	*builder
	Boosting
	truth         []int
	trained, held []int32 // rows

	start  []float64   // each class's first logit
	logits [][]float64 // for each output, one for every row
	trees  []grown

	pool    []int32     // all the features that vary
	drawn   []int32     // the round's rows
	shares  [][]float64 // for each output, the probabilities of some rows
	scratch []float64
	reached []int32 // for each of a block of rows, its node
}

func newBooster(b *bins, p data.Parts, options Boosting, heldOut func(row int) bool, random *rand.Rand) *booster {
	m := &booster{builder: newBuilder(b, 1), Boosting: options, truth: p.Truth, pool: slices.Clone(b.varying)}
	m.maxDepth, m.minLeaf = options.Depth, options.MinLeaf
	m.random = random
	counts := make([]float64, len(p.Classes))
	for row, class := range p.Truth {
		if heldOut(row) {
			m.held = append(m.held, int32(row))
		} else {
			m.trained = append(m.trained, int32(row))
			counts[class]++
		}
	}
	for class, count := range counts {
		m.start = append(m.start, math.Log(count/counts[0]))
		if class > 0 || len(counts) > 2 {
			m.logits = append(m.logits, slices.Repeat(m.start[class:], b.rows))
			m.shares = append(m.shares, make([]float64, b.rows))
		}
	}
	m.drawn = make([]int32, b.rows)
	m.scratch = make([]float64, b.rows)
	return m
}

// class returns that of an output.
func (m *booster) class(output int) int { return output + len(m.start) - len(m.logits) }

// round adds a tree for each output.
func (m *booster) round(ctx context.Context) error {
	rows := m.drawRows()
	m.predict(rows)
	for output := range m.logits {
		m.features = m.pool
		for position := range m.Features {
			m.draw(position)
		}
		m.features = m.pool[:m.Features]
		step := m.setTallies(rows, output)
		t, err := m.grow(ctx)
		if err != nil {
			return err
		}
		t.Class = m.class(output)
		for i := range t.Values {
			t.Values[i] *= step
		}
		for i := range t.splits {
			t.splits[i].gain /= m.l2 // which is one whole weight
		}
		m.apply(t, m.logits[output])
		m.trees = append(m.trees, t)
	}
	return nil
}

// drawRows takes each training row with the chance Sample.
func (m *booster) drawRows() []int32 {
	const perDraw, bitsEach = 4, 16
	if m.Sample == 1 {
		return m.trained
	}
	limit := uint16(min(math.Ceil(m.Sample*(1<<bitsEach)), math.MaxUint16))
	count := 0
	for rows := range slices.Chunk(m.trained, perDraw) {
		random := m.random.Uint64()
		for _, row := range rows {
			m.drawn[count] = row
			count += one(uint16(random) < limit)
			random >>= bitsEach
		}
	}
	return m.drawn[:count]
}

// predict sets the shares to some rows' probabilities.
func (m *booster) predict(rows []int32) {
	if len(m.logits) == 1 {
		logits, shares := m.scratch[:len(rows)], m.shares[0][:len(rows)]
		for i, row := range rows {
			logits[i] = m.logits[0][row]
		}
		simd.Best().LesserOdds(shares, logits)
		for i, odds := range shares {
			positive := float64(one(logits[i] > 0))
			shares[i] = (positive + (1-positive)*odds) / (1 + odds)
		}
		return
	}
	for i, row := range rows {
		top, total := math.Inf(-1), 0.0
		for _, logits := range m.logits {
			top = max(top, logits[row])
		}
		for k, logits := range m.logits {
			m.shares[k][i] = math.Exp(logits[row] - top)
			total += m.shares[k][i]
		}
		for _, shares := range m.shares {
			shares[i] /= total
		}
	}
}

// setTallies gives the builder the loss's derivatives in one output, in units small enough
// to be whole numbers. It returns the share of a leaf's Newton step that is to be taken.
func (m *booster) setTallies(rows []int32, output int) float64 {
	unit := float64(math.MaxInt32 / 2 / (len(rows) + 1)) // so that no sum overflows
	m.l2 = unit
	m.sample = append(m.sample[:0], rows...)
	tallies := slices.Grow(m.tallies[0][:0], len(rows))[:len(rows)]
	class := m.class(output)
	for i, share := range m.shares[output][:len(rows)] {
		residual := float64(one(m.truth[rows[i]] == class)) - share
		tallies[i] = newTally(int32(residual*unit), int32(share*(1-share)*unit)+1)
	}
	m.tallies[0] = tallies
	if classes := float64(len(m.logits)); classes > 1 {
		return m.Rate * (classes - 1) / classes // since the outputs all move at once (Friedman, 2001)
	}
	return m.Rate
}

// A flatNode is a node, in the form that takes binned rows down a level with no branch.
type flatNode struct {
	column int // where the feature's bins start
	next   int32
	bin    uint8
}

// apply adds a tree to every row's logit. A leaf sends its rows to itself.
func (m *booster) apply(t grown, logits []float64) {
	const blockRows = 1024
	nodes := make([]flatNode, len(t.Nodes))
	values := make([]float64, len(t.Nodes))
	depths := make([]int, len(t.Nodes))
	for at, n := range t.Nodes {
		if n.Feature == Leaf {
			nodes[at] = flatNode{next: int32(at), bin: maxBins - 1}
			values[at] = t.Values[n.Next]
		} else {
			depths[n.Next], depths[n.Next+1] = depths[at]+1, depths[at]+1
		}
	}
	for _, s := range t.splits {
		nodes[s.node] = flatNode{int(s.feature) * m.rows, t.Nodes[s.node].Next, s.bin}
	}
	for first := 0; first < m.rows; first += blockRows {
		logits := logits[first:min(first+blockRows, m.rows)]
		numbers := m.numbers[first:]
		m.reached = append(m.reached[:0], make([]int32, len(logits))...)
		reached := m.reached
		for range slices.Max(depths) {
			for i, at := range reached {
				h := &nodes[at]
				reached[i] = h.next + int32(one(numbers[h.column+i] > h.bin))
			}
		}
		for i, at := range reached {
			logits[i] += values[at]
		}
	}
}

// heldLoss returns the log loss, summed over the rows that are held out.
func (m *booster) heldLoss() (loss float64) {
	m.predict(m.held)
	product := 1.0 // one logarithm serves many rows
	for i, row := range m.held {
		class := m.truth[row]
		if len(m.shares) == 1 {
			product *= max(math.Abs(float64(1-class)-m.shares[0][i]), 1e-15)
		} else {
			product *= max(m.shares[class][i], 1e-15)
		}
		if product < 1e-250 { // before it can underflow
			loss -= math.Log(product)
			product = 1
		}
	}
	return loss - math.Log(product)
}

package trees

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/radix"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// maxBins is as many as a byte can number.
const maxBins = 256

// bins are the training features, with each value replaced by the number of its bin.
type bins struct {
	rows    int
	most    int         // bins for one feature
	numbers []uint8     // a feature at a time
	cuts    [][]float64 // for each feature, the upper edge of each bin but the last
	medians []float64
	varying []int32 // the features that have more than one bin
}

func (b *bins) column(feature int32) []uint8 { return b.numbers[int(feature)*b.rows:][:b.rows] }

func newBins(ctx context.Context, features [][]float64, most int) (*bins, error) {
	const sampled, valuesPerTask = 1 << 14, 1 << 14
	rows := len(features[0])
	if err := memory.Reserve(float64(rows) * float64(len(features))); err != nil {
		return nil, err
	}
	b := &bins{rows: rows, most: most, numbers: make([]uint8, rows*len(features))}
	b.cuts = make([][]float64, len(features))
	b.medians = make([]float64, len(features))
	// The cuts come from one row, drawn at random, in each of as many equal stretches.
	sample := make([]int, min(rows, sampled))
	random := seed.New(0, "bins")
	for i := range sample {
		first := i * rows / len(sample)
		end := (i + 1) * rows / len(sample)
		sample[i] = first + random.IntN(end-first)
	}
	perTask := max(valuesPerTask/rows, 1)
	err := parallel.For(ctx, (len(features)+perTask-1)/perTask, func(_ context.Context, task int) error {
		keys := make([]uint64, 0, len(sample))
		scratch := make([]uint64, len(sample))
		for j := task * perTask; j < min((task+1)*perTask, len(features)); j++ {
			keys = keys[:0]
			for _, i := range sample {
				if x := features[j][i]; !math.IsNaN(x) {
					keys = append(keys, keyOf(x))
				}
			}
			if len(keys) > 0 {
				radix.Sort(keys, scratch)
				b.cuts[j] = cutsOf(keys, most)
				b.medians[j] = valueOf(keys[len(keys)/2])
				b.number(int32(j), features[j])
			}
		}
		return nil
	})
	for j, cuts := range b.cuts {
		if len(cuts) > 0 {
			b.varying = append(b.varying, int32(j))
		}
	}
	return b, err
}

const signBit = 1 << 63

// keyOf returns an integer that sorts as the value does.
func keyOf(x float64) uint64 {
	key := math.Float64bits(x + 0) // -0 is 0
	return key ^ (uint64(int64(key)>>63) | signBit)
}

func valueOf(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | signBit))
}

// cutsOf cuts midway between sorted values, into bins of about equal counts. If the
// distinct values are few enough, each gets a bin of its own.
func cutsOf(keys []uint64, most int) []float64 {
	gaps := 0
	for i := 1; i < len(keys); i++ {
		gaps += one(keys[i] != keys[i-1])
	}
	cuts := make([]float64, 0, min(gaps, most-1))
	start := 0
	for i := 1; i < len(keys) && len(cuts) < most-1; i++ {
		if keys[i] == keys[i-1] {
			continue
		}
		left := most - len(cuts)
		if gaps < left || (i-start)*left >= len(keys)-start {
			low := valueOf(keys[i-1])
			high := valueOf(keys[i])
			cuts = append(cuts, max(low, min(low/2+high/2, valueOf(keys[i]-1))))
			if cuts[len(cuts)-1] >= high { // the key before that of 0 is -0
				cuts[len(cuts)-1] = low
			}
			start = i
		}
		gaps--
	}
	return slices.Clip(cuts)
}

// number finds each value's bin, by a binary search that has no branch.
func (b *bins) number(feature int32, values []float64) {
	var edges [maxBins]uint64
	for at := range b.most {
		edges[at] = math.MaxUint64
	}
	for at, cut := range b.cuts[feature] {
		edges[at] = keyOf(cut)
	}
	column := b.column(feature)
	const together = 8 // searches, which the processor can overlap
	for first := 0; first < len(values); first += together {
		var keys [together]uint64
		var found [together]uint8
		for i, x := range values[first:min(first+together, len(values))] {
			if math.IsNaN(x) {
				x = b.medians[feature]
			}
			keys[i] = keyOf(x)
		}
		for step := uint8(b.most / 2); step > 0; step /= 2 {
			for i := range keys {
				found[i] += step & -uint8(one(keys[i] > edges[found[i]+step-1]))
			}
		}
		copy(column[first:], found[:])
	}
}

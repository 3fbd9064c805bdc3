package plane

import "math"

// Quantiles returns quantiles of the pixels in the mask, from an even sample of
// a few thousand of them. They are 0 for an empty mask.
func (p Plane) Quantiles(m Mask, fractions ...float64) []float64 {
	const enough = 3000 // the rank of a median is then good to 1%
	runs, count := m.Runs(), 0
	for _, run := range runs {
		count += run.Right - run.Left
	}
	step := count/enough + 1
	sample, skip := make([]uint32, 0, count/step), step-1
	for _, run := range runs {
		row, x := p.Row(run.Y), run.Left+skip
		for ; x < run.Right; x += step {
			sample = append(sample, sortKey(row[x]))
		}
		skip = x - run.Right
	}
	radixSort(sample)
	quantiles := make([]float64, len(fractions))
	for k, f := range fractions {
		if len(sample) > 0 {
			quantiles[k] = float64(fromSortKey(sample[int(f*float64(len(sample)-1)+0.5)]))
		}
	}
	return quantiles
}

const signBit = 1 << 31

// sortKey maps numbers to integers of the same order.
func sortKey(v float32) uint32 {
	bits := math.Float32bits(v)
	if bits&signBit != 0 {
		return ^bits
	}
	return bits | signBit
}

func fromSortKey(key uint32) float32 {
	if key&signBit == 0 {
		return math.Float32frombits(^key)
	}
	return math.Float32frombits(key &^ signBit)
}

// radixSort sorts by one byte at a time. On a few thousand keys it is many times as fast as slices.Sort.
func radixSort(keys []uint32) {
	spare := make([]uint32, len(keys))
	for shift := 0; shift < 32; shift += 8 { // an even number of passes ends in the caller's slice
		var place [257]int
		for _, key := range keys {
			place[int(byte(key>>shift))+1]++
		}
		for digit := range 256 {
			place[digit+1] += place[digit]
		}
		for _, key := range keys {
			digit := byte(key >> shift)
			spare[place[digit]] = key
			place[digit]++
		}
		keys, spare = spare, keys
	}
}

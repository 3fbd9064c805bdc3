package classify

import (
	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// blockRows is how many rows are in standard units at a time. A power of two
// would crowd the cache.
const blockRows = 504

// A block holds some rows, a line at a time: ones, then each feature in standard units.
type block struct {
	first, rows int
	values      []float64
}

// newBlock lays the rows from first on out in buffer.
func newBlock(buffer []float64, in data.Inputs, features [][]float64, first int) block {
	b := block{first: first, rows: min(blockRows, len(features[0])-first)}
	b.values = buffer[:(1+len(features))*b.rows]
	for i := range b.rows {
		b.values[i] = 1
	}
	path, ones := simd.Best(), b.line(0)
	for j, feature := range features {
		line := b.line(j + 1)
		copy(line, feature[first:])
		path.AddScaled(line, -in.Mean[j], ones)
		floats.Scale(1/in.SD[j], line)
		if sum := path.Dot(line, ones); sum-sum != 0 { // a value is missing, or the feature is constant
			for i := range line {
				line[i] = in.Standard(j, feature[first+i])
			}
		}
	}
	return b
}

func (b block) line(j int) []float64 { return b.values[j*b.rows:][:b.rows] }

// combine returns, in buffer, the sum of the lines times their weights.
func (b block) combine(buffer, weights []float64) []float64 {
	sums, path := buffer[:b.rows], simd.Best()
	clear(sums)
	for j, weight := range weights {
		if weight != 0 {
			path.AddScaled(sums, weight, b.line(j))
		}
	}
	return sums
}

// addProducts adds to each of sums the dot product of x and a line, from first on.
func (b block) addProducts(sums, x []float64, first int) {
	path, j := simd.Best(), 0
	for ; j+3 <= len(sums); j += 3 {
		one, two, three := path.ThreeDots(b.line(first+j), b.line(first+j+1), b.line(first+j+2), x)
		sums[j] += one
		sums[j+1] += two
		sums[j+2] += three
	}
	for ; j < len(sums); j++ {
		sums[j] += path.Dot(x, b.line(first+j))
	}
}

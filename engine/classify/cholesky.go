package classify

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A cholesky is the lower triangular factor of a symmetric matrix. It grows a row
// at a time, as the active set of a penalised fit does, and allows a singular matrix.
type cholesky struct {
	values      []float64 // the entries before the diagonal, row by row
	reciprocals []float64 // of the diagonal; 0 for a row that depends on those before it
}

func (c *cholesky) size() int { return len(c.reciprocals) }

func (c *cholesky) row(i int) []float64 { return c.values[i*(i-1)/2:][:i] }

// truncate keeps the factor of the first rows.
func (c *cholesky) truncate(size int) {
	size = min(size, c.size())
	c.values = c.values[:size*(size-1)/2]
	c.reciprocals = c.reciprocals[:size]
}

// extend adds a row of the matrix, and returns the part of its diagonal that the
// earlier rows leave unexplained. If that is not above least, the row counts as dependent.
func (c *cholesky) extend(before []float64, diagonal, least float64) float64 {
	c.values = append(c.values, before[:c.size()]...)
	row := c.row(c.size())
	c.forward(row)
	pivot := diagonal - simd.Best().Dot(row, row)
	reciprocal := 0.0
	if pivot > least {
		reciprocal = 1 / math.Sqrt(pivot)
	}
	c.reciprocals = append(c.reciprocals, reciprocal)
	return pivot
}

// forward multiplies x by the factor's inverse.
func (c *cholesky) forward(x []float64) {
	path := simd.Best()
	for i := range x {
		x[i] = (x[i] - path.Dot(c.row(i), x[:i])) * c.reciprocals[i]
	}
}

// backward multiplies x by the inverse of the factor's transpose.
func (c *cholesky) backward(x []float64) {
	path := simd.Best()
	for i := len(x) - 1; i >= 0; i-- {
		x[i] *= c.reciprocals[i]
		path.AddScaled(x[:i], -x[i], c.row(i))
	}
}

// solve multiplies x by the matrix's inverse.
func (c *cholesky) solve(x []float64) {
	c.forward(x)
	c.backward(x)
}

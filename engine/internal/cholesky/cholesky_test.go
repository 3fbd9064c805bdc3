package cholesky

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func TestAFactorAgreesWithGonum(t *testing.T) {
	const size = 7
	random := seed.New(1, "matrix")
	x := mat.NewDense(size, 2*size, nil)
	x.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, x)
	var matrix, inverse mat.Dense
	matrix.Mul(x, x.T())
	if err := inverse.Inverse(&matrix); err != nil {
		t.Fatal(err)
	}

	var f Factor
	for _, kept := range []int{0, 3} { // the second time, it grows again from three rows
		f.Truncate(kept)
		for i := kept; i < size; i++ {
			f.Extend(matrix.RawRowView(i), matrix.At(i, i), 0)
		}
		if got, want := f.LogDeterminant(), math.Log(mat.Det(&matrix)); math.Abs(got-want) > 1e-12 {
			t.Errorf("the log determinant is %v, want %v", got, want)
		}
		diagonal, _ := f.InverseDiagonal(t.Context())
		for i := range size {
			column := make([]float64, size)
			column[i] = 1
			f.Solve(column)
			want := inverse.RawRowView(i)
			if !floats.EqualApprox(column, want, 1e-12) || math.Abs(diagonal[i]-want[i]) > 1e-12 {
				t.Errorf("column %d is %v, with %v on the diagonal; want %v", i, column, diagonal[i], want)
			}
		}
	}
}

func TestADependentRowGetsNoWeight(t *testing.T) {
	var f Factor
	f.Extend(nil, 4, 0)
	f.Extend([]float64{4}, 4, 1e-12)
	x := []float64{8, 8}
	f.Solve(x)
	if x[0] != 2 || x[1] != 0 {
		t.Errorf("got %v, want [2 0]", x)
	}
}

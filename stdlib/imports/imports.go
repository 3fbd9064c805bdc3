// Package imports lists the packages that cells may import, and the interfaces
// that a cell's own types may satisfy. The lists are in internal/extract.
//
// Each package is compiled into the binary, so a cell calls the real code and needs no Go toolchain. A few
// names are replaced by the guarded ones in this file. To add a package, list it in internal/extract and
// run go generate here.
package imports

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/cadxlab/cadxlab/internal/memory"
)

//go:generate go run ./internal/extract

// rangedPlotter is a plotter that tells its plot how far the axes must reach.
type rangedPlotter interface {
	plot.Plotter
	plot.DataRanger
}

// noArguments stands for os.Args. A pasted program would take the real ones,
// which are those of the kernel or of cadxlab run, for its own.
func noArguments() *[]string { return &[]string{"cadxlab"} }

// storage returns a matrix's values, once it is sure that there is room to make them.
func storage(rows, columns int, values []float64) []float64 {
	if err := memory.Reserve(8 * float64(rows) * float64(columns)); values == nil && err != nil {
		panic(err)
	}
	return values
}

func guardedNewDense(r, c int, values []float64) *mat.Dense {
	return mat.NewDense(r, c, storage(r, c, values))
}

func guardedNewSymDense(n int, values []float64) *mat.SymDense {
	return mat.NewSymDense(n, storage(n, n, values))
}

func guardedNewTriDense(n int, kind mat.TriKind, values []float64) *mat.TriDense {
	return mat.NewTriDense(n, kind, storage(n, n, values))
}

func guardedNewVecDense(n int, values []float64) *mat.VecDense {
	return mat.NewVecDense(n, storage(n, 1, values))
}

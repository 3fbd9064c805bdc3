// Package imports lists the packages that cells may import, and the interfaces
// that a cell's own types may satisfy. The lists are in internal/extract.
package imports

import (
	"gonum.org/v1/plot"
)

//go:generate go run ./internal/extract

// rangedPlotter is a plotter that tells its plot how far the axes must reach.
type rangedPlotter interface {
	plot.Plotter
	plot.DataRanger
}

package mammogram

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
)

// A Curve maps a digitiser's pixel values to a common scale, by straight lines
// between its points. The first and last lines continue beyond them.
//
//cadxlab:type CharacteristicCurve
type Curve struct {
	From []float64 // pixel values, rising
	To   []float64 // what they become; higher must be denser tissue, so negate optical densities
}

func (c Curve) check() error {
	if len(c.From) != len(c.To) || len(c.From) == 1 {
		return fmt.Errorf("the Curve has %d values in From and %d in To; it needs the same number, and at least 2",
			len(c.From), len(c.To))
	}
	rises, falls := false, false
	for i := 1; i < len(c.From); i++ {
		across, up := c.From[i]-c.From[i-1], c.To[i]-c.To[i-1]
		if !(across > 0) || math.IsNaN(up) || math.IsInf(across+up, 0) {
			return errors.New("the Curve's values must be finite, and those in From must rise")
		}
		rises, falls = rises || up > 0, falls || up < 0
	}
	if len(c.From) > 0 && rises == falls {
		return errors.New("the Curve's values in To must either rise or fall")
	}
	return nil
}

func (c Curve) clone() Curve { return Curve{slices.Clone(c.From), slices.Clone(c.To)} }

func (c Curve) apply(row []float32) {
	if len(c.From) == 0 {
		return
	}
	for x, v := range row {
		i := sort.SearchFloat64s(c.From[1:len(c.From)-1], float64(v))
		row[x] = float32(c.To[i] + (float64(v)-c.From[i])*(c.To[i+1]-c.To[i])/(c.From[i+1]-c.From[i]))
	}
}

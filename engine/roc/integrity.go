package roc

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A Curve's fields are exported, so a user may change them. This file keeps methods right when they do.

// clone returns a curve that shares nothing changeable with c.
func (c *Curve) clone() *Curve {
	copied := *c
	copied.FPF = slices.Clone(c.FPF)
	copied.TPF = slices.Clone(c.TPF)
	copied.Threshold = slices.Clone(c.Threshold)
	copied.FoldAUC = slices.Clone(c.FoldAUC)
	copied.Notes = slices.Clone(c.Notes)
	if b := c.Band; b != nil {
		copied.Band = &Band{slices.Clone(b.FPF), slices.Clone(b.Low), slices.Clone(b.High)}
	}
	return &copied
}

// intact returns an empirical curve with the points that its scores give, whatever
// was done to its fields since. It returns any other curve as it is.
func (c *Curve) intact() *Curve {
	if c == nil || c.sample == nil || c.Kind != KindEmpirical || c.digest == c.digestOfPoints() {
		return c
	}
	return c.retraced()
}

// retraced returns the empirical curve of all of c's rows, with c's area and interval.
func (c *Curve) retraced() *Curve {
	copied := *c
	copied.Kind = KindEmpirical
	copied.setCounts()
	copied.trace()
	copied.AUC = c.AUC
	return &copied
}

func (c *Curve) digestOfPoints() uint64 {
	h := xxhash.New()
	for _, values := range [][]float64{c.FPF, c.TPF, c.Threshold} {
		asBytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
		_, _ = h.Write(asBytes) // it cannot fail
	}
	return h.Sum64()
}

// thresholds returns the curve on which thresholds act. One threshold serves all sites.
func (c *Curve) thresholds() (*Curve, error) {
	if c != nil && c.Kind == KindWithinSites && c.sample != nil {
		return c.retraced(), nil
	}
	c = c.intact()
	return c, c.checkEmpirical()
}

func (c *Curve) check() error {
	if c == nil || len(c.FPF) < 2 || len(c.FPF) != len(c.TPF) {
		return errors.New("the curve is empty; make one with roc")
	}
	return nil
}

// checkPoints reports a curve with no scores to restore its points from, whose points were put out of order.
func (c *Curve) checkPoints() error {
	if err := c.check(); err != nil || c.Kind == KindEmpirical && c.sample != nil {
		return err
	}
	last := len(c.FPF) - 1
	if c.FPF[0] != 0 || c.TPF[0] != 0 || c.FPF[last] != 1 || c.TPF[last] != 1 || !slices.IsSorted(c.FPF) {
		return errors.New("the curve's FPF or TPF was changed, and no longer rises from 0 to 1; change a copy of them")
	}
	return nil
}

// checkEmpirical reports a curve that does not come straight from scores.
func (c *Curve) checkEmpirical() error {
	if err := c.check(); err != nil {
		return err
	}
	if c.Kind != KindEmpirical || c.sample == nil {
		return fmt.Errorf("this needs an empirical curve, as roc makes from scores, but the curve is %s", c.Kind)
	}
	return nil
}

package roc

import "fmt"

// A measure is one number read from a curve.
type measure struct {
	name  string
	read  func(shape) float64
	most  float64 // its value on a perfect curve
	class int     // of the rows that it is a fraction of, or noClass for an area
	// right is the share of each class that is called rightly wherever it is read.
	right [2]float64
}

const noClass = -1

func wholeArea() measure {
	return measure{name: "AUC", read: func(s shape) float64 { return s.area(0, 1) }, most: 1, class: noClass}
}

func checkRange(axis string, from, to float64) error {
	if !(from >= 0 && from < to && to <= 1) {
		return fmt.Errorf("the %s range is %v to %v; give a lower and then a higher fraction between 0 and 1",
			axis, from, to)
	}
	return nil
}

func checkFraction(name string, x float64) error {
	if !isFraction(x) {
		return fmt.Errorf("the %s is %v, but must be a fraction between 0 and 1, such as 0.9", name, x)
	}
	return nil
}

func partialArea(from, to float64) (measure, error) {
	return measure{
		name:  fmt.Sprintf("partial AUC, FPF %v to %v", from, to),
		read:  func(s shape) float64 { return s.area(from, to) },
		most:  to - from,
		class: noClass,
		right: [2]float64{1 - to, 0},
	}, checkRange("FPF", from, to)
}

func partialAreaTPF(from, to float64) (measure, error) {
	return measure{
		name:  fmt.Sprintf("partial AUC, TPF %v to %v", from, to),
		read:  func(s shape) float64 { return s.areaRight(from, to) },
		most:  to - from,
		class: noClass,
		right: [2]float64{0, from},
	}, checkRange("TPF", from, to)
}

func sensitivityAt(specificity float64) (measure, error) {
	return measure{
		name:  fmt.Sprintf("sensitivity at specificity %v", specificity),
		read:  func(s shape) float64 { return s.tpfAt(1 - specificity) },
		most:  1,
		class: 1,
		right: [2]float64{specificity, 0},
	}, checkFraction("specificity", specificity)
}

func specificityAt(sensitivity float64) (measure, error) {
	return measure{
		name:  fmt.Sprintf("specificity at sensitivity %v", sensitivity),
		read:  func(s shape) float64 { return 1 - s.fpfAt(sensitivity) },
		most:  1,
		class: 0,
		right: [2]float64{0, sensitivity},
	}, checkFraction("sensitivity", sensitivity)
}

// read takes a measure with the error from making it.
func (c *Curve) read(m measure, err error) (float64, error) {
	c = c.intact()
	if err == nil {
		err = c.checkPoints()
	}
	if err != nil {
		return 0, err
	}
	return m.read(c.shape()), nil
}

// Partial returns the unstandardised area under the curve between two false-positive fractions.
func (c *Curve) Partial(from, to float64) (float64, error) { return c.read(partialArea(from, to)) }

// PartialTPF returns the unstandardised area to the right of the curve between two sensitivities.
func (c *Curve) PartialTPF(from, to float64) (float64, error) {
	return c.read(partialAreaTPF(from, to))
}

// StandardPartial is Partial on McClish's scale, where chance is 0.5 and a perfect curve 1.
func (c *Curve) StandardPartial(from, to float64) (float64, error) {
	area, err := c.Partial(from, to)
	return standardised(area, from, to), err
}

// StandardPartialTPF is PartialTPF on McClish's scale.
func (c *Curve) StandardPartialTPF(from, to float64) (float64, error) {
	area, err := c.PartialTPF(from, to)
	return standardised(area, 1-to, 1-from), err
}

// standardised is McClish's transform of a partial area between two FPFs.
func standardised(area, from, to float64) float64 {
	chance := (to*to - from*from) / 2
	return (1 + (area-chance)/(to-from-chance)) / 2
}

// Sensitivity returns the highest sensitivity at a specificity. Between two points of the
// curve it interpolates linearly. For a point that a threshold really gives, use Cutoff.
func (c *Curve) Sensitivity(specificity float64) (float64, error) {
	return c.read(sensitivityAt(specificity))
}

// Specificity returns the highest specificity at a sensitivity.
func (c *Curve) Specificity(sensitivity float64) (float64, error) {
	return c.read(specificityAt(sensitivity))
}

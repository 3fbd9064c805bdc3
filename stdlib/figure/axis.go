package figure

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A scale maps an axis' values to positions on the page.
type scale struct {
	min, max float64
	log      bool
	// A value v lies at from + (v-origin)*gain, after taking logarithms if log.
	from, origin, gain float64
}

// ends returns a range of some width around what was added.
func (e *extent) ends() (low, high float64) {
	switch narrow := e.max-e.min <= 1e-13*math.Abs(e.min) || e.max-e.min < 1e-290; {
	case e.min > e.max && e.log:
		return 1, 10
	case e.min > e.max:
		return 0, 1
	case narrow && e.log:
		return e.min / 2, e.max * 2
	case narrow && math.Abs(e.min) < 1e-280:
		return -1, 1
	case narrow:
		return e.min - math.Abs(e.min)/10, e.max + math.Abs(e.max)/10
	}
	return e.min, e.max
}

// newScale fits an axis to its data. A margin keeps lines clear of the frame.
func newScale(axis Axis, data extent, margins bool) (scale, error) {
	// As shares of the range. A fixed end needs only enough for the width of a line.
	const freeMargin, fixedMargin = 0.04, 0.015
	lowMargin, highMargin := freeMargin, freeMargin
	if n := len(axis.Categories); n > 0 {
		data.add(-0.4, float64(n)-0.6)
	}
	if axis.Min != axis.Max {
		if !(axis.Min < axis.Max) {
			return scale{}, fmt.Errorf("an axis cannot run from %g to %g", axis.Min, axis.Max)
		}
		if axis.Log && axis.Max <= 0 {
			return scale{}, fmt.Errorf("a log axis cannot end at %g", axis.Max)
		}
		if data.drawable(axis.Min) {
			data.tightMin = data.tightMin && axis.Min >= data.min
			data.min, data.max = axis.Min, max(data.max, axis.Min)
			lowMargin = fixedMargin
		}
		if data.drawable(axis.Max) {
			data.tightMax = data.tightMax && axis.Max <= data.max
			data.min, data.max = min(data.min, axis.Max), axis.Max
			highMargin = fixedMargin
		}
	}
	if data.tightMin || !margins {
		lowMargin = 0
	}
	if data.tightMax || !margins {
		highMargin = 0
	}
	s := scale{log: axis.Log}
	s.min, s.max = data.ends()
	s.min, s.max = s.value(-lowMargin), s.value(1+highMargin)
	if span := s.max - s.min; span-span != 0 || s.log && s.min == 0 {
		return scale{}, fmt.Errorf("values from %g to %g are too far apart to draw; rescale them", data.min, data.max)
	}
	return s, nil
}

// value returns what lies at a fraction of the way along the axis.
func (s scale) value(fraction float64) float64 {
	if s.log {
		return math.Exp(math.Log(s.min) + fraction*(math.Log(s.max)-math.Log(s.min)))
	}
	return s.min + fraction*(s.max-s.min)
}

func (s scale) between(from, to vg.Length) scale {
	low, high := s.min, s.max
	if s.log {
		low, high = math.Log(low), math.Log(high)
	}
	s.from, s.origin = float64(from), low
	s.gain = float64(to-from) / (high - low)
	return s
}

// at places a value. What lies infinitely far off is put merely very far off.
func (s *scale) at(v float64) vg.Length {
	const far = 1e9
	if s.log {
		v = math.Log(max(v, 0))
	}
	position := s.from + (v-s.origin)*s.gain
	if position > far {
		return far
	} else if position < -far {
		return -far
	}
	return vg.Length(position)
}

// A tick without a label is a minor one.
type tick struct {
	value float64
	label string // a newline starts another line
}

func (t tick) lines() []string { return strings.Split(t.label, "\n") }

// ticks returns about the given number of labelled ticks.
func (s scale) ticks(axis Axis, about float64) (ticks []tick) {
	switch {
	case axis.Categories != nil:
		for i, name := range axis.Categories {
			ticks = append(ticks, tick{float64(i), shorten(strings.Join(strings.Fields(name), " "), longestCategory)})
		}
	case axis.Ticks != nil:
		for _, v := range axis.Ticks {
			ticks = append(ticks, tick{v, tickLabel(v, 'g', 6)})
		}
	case s.log && s.max/s.min > 6:
		ticks = logTicks(s.min, s.max, about)
	default:
		ticks = linearTicks(s.min, s.max, about)
	}
	slack := 1e-9 * (s.max - s.min)
	if s.log {
		slack = 1e-9 * s.min
	}
	inside := ticks[:0]
	for _, t := range ticks {
		if t.value >= s.min-slack && t.value <= s.max+slack {
			inside = append(inside, t)
		}
	}
	return inside
}

// A step is 1, 2 or 5 times a power of ten.
type step struct {
	digit    float64
	exponent int
}

// roundStep returns the step nearest to size.
func roundStep(size float64) step {
	exponent := int(math.Floor(math.Log10(size)))
	switch lead := size / math.Pow10(exponent); {
	case lead < 1.45:
		return step{1, exponent}
	case lead < 3.3:
		return step{2, exponent}
	case lead < 7.2:
		return step{5, exponent}
	}
	return step{1, exponent + 1}
}

func (s step) size() float64 { return s.times(1) }

// times gives the float nearest to the decimal, which k*size would not.
func (s step) times(k float64) float64 {
	if s.exponent < 0 {
		return k * s.digit / math.Pow10(-s.exponent)
	}
	return k * s.digit * math.Pow10(s.exponent)
}

func linearTicks(low, high, about float64) (ticks []tick) {
	step := roundStep((high - low) / about)
	largest := max(math.Abs(low), math.Abs(high))
	first := math.Ceil(low/step.size() - 1e-9)
	for i := range int(math.Floor(high/step.size()+1e-9)-first) + 1 {
		v := step.times(first + float64(i))
		label := tickLabel(v, 'f', max(-step.exponent, 0))
		if largest >= 1e7 || largest < 1e-4 {
			label = tickLabel(v, 'g', 15)
		}
		ticks = append(ticks, tick{v, label})
	}
	return ticks
}

func logTicks(low, high, about float64) (ticks []tick) {
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	decades := math.Log10(high) - math.Log10(low)
	every := int(math.Ceil(decades / (about + 1)))
	for exponent := first; exponent <= last; exponent++ {
		for digit := 1.0; digit < 10 && (digit == 1 || decades < 9); digit++ {
			t := tick{value: step{digit, exponent}.size()}
			if digit == 1 && exponent%every == 0 || (digit == 2 || digit == 5) && decades < 2.2 {
				t.label = tickLabel(t.value, 'g', 6)
			}
			if t.label != "" || decades < 40 {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

func tickLabel(v float64, format byte, precision int) string {
	if v == 0 {
		v = 0 // never a negative zero
	}
	if format == 'g' && math.Abs(v) >= 1e7 {
		format, precision = 'e', -1
	}
	label := strconv.FormatFloat(v, format, precision, 64)
	if digits, exponent, ok := strings.Cut(label, "e"); ok {
		power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
		label = digits + "e" + strconv.Itoa(power)
	}
	return strings.ReplaceAll(label, "-", "−")
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

package figure

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

const (
	// maxLabelledBars is about what four pages hold. Of more bars, only some have labels.
	maxLabelledBars = 250
	longestCategory = 120 // in characters
	// categoryShare is the most of a panel's width that the names along its Y axis take.
	categoryShare = 0.45
	// linesBelow is the most lines into which a name below the X axis is broken.
	linesBelow = 3
)

// barNames returns the categories along which the panel has bars, or nil.
func (p *panel) barNames() []string {
	for _, s := range p.layers {
		if bars, ok := s.Layer.(Bars); ok && bars.Horizontal {
			return p.chart.Y.Categories
		} else if ok {
			return p.chart.X.Categories
		}
	}
	return nil
}

func (p *panel) labelsEveryBar() bool {
	names := len(p.barNames())
	return names > 0 && names <= maxLabelledBars
}

// turnCrowdedBars lays upright bars on their side if their names would not fit below them, even at a slant.
func (p *panel) turnCrowdedBars(font face, cellWidth vg.Length) {
	names := p.chart.X.Categories
	if !p.labelsEveryBar() || p.chart.Y.Categories != nil || p.chart.Square {
		return
	}
	small, em := tickFace(font), font.size()
	longest := small.widest(names)
	slot := (cellWidth - max(5*em, longest*0.7)) / vg.Length(len(names))
	if slot >= 1.3*em && longest <= categoryShare*cellWidth || fitBelow(small, names, slot) {
		return
	}
	layers := slices.Clone(p.layers)
	for i, s := range layers {
		if layers[i].Layer = transposed(s.Layer); layers[i].Layer == nil {
			return
		}
	}
	chart := *p.chart
	chart.X, chart.Y = chart.Y, chart.X
	p.chart, p.layers = &chart, layers
	p.x, p.y = p.y, p.x
	p.yDownward = true
}

// transposed returns a layer with its axes exchanged, or nil if it has no such form.
func transposed(layer Layer) Layer {
	switch l := layer.(type) {
	case Bars:
		l.Horizontal = !l.Horizontal
		return l
	case ErrorBars:
		l.Horizontal = !l.Horizontal
		return l
	case Points:
		l.X, l.Y = l.Y, l.X
		return l
	case Line:
		if l.X, l.Y = l.Y, l.X; !l.Steps {
			return l
		}
	case Reference:
		if l.Vertical = !l.Vertical; l.Slope == 0 {
			return l
		}
	}
	return nil
}

// fitBelow reports whether every name fits a slot below the X axis, once it is broken at its spaces.
func fitBelow(font face, names []string, slot vg.Length) bool {
	width := slot - font.size()/2
	return !slices.ContainsFunc(names, func(name string) bool {
		lines := font.wrap(name, width)
		return len(lines) > linesBelow || font.widest(lines) > width
	})
}

// wrapCategories breaks the names on both axes into lines.
func (p *panel) wrapCategories(font face, dataWidth, cellWidth vg.Length) {
	if names := p.chart.X.Categories; len(names) > 0 {
		slot := dataWidth / vg.Length(len(names))
		wrap := fitBelow(font, names, slot)
		for i, t := range p.xTicks {
			if wrap {
				p.xTicks[i].label = strings.Join(font.wrap(t.label, slot-font.size()/2), "\n")
			} else {
				p.xTicks[i].label = font.shortenTo(t.label, categoryShare*cellWidth)
			}
		}
	}
	if p.chart.Y.Categories != nil {
		for i, t := range p.yTicks {
			p.yTicks[i].label = strings.Join(font.breakName(t.label, categoryShare*cellWidth), "\n")
		}
	}
}

// breakName breaks a name such as "wavelet-LLH_glcm_Contrast" into lines within a width:
// after a space or a sign where there is one, and else between any two letters.
func (f face) breakName(name string, width vg.Length) (lines []string) {
	for f.width(name) > width {
		end, afterSign := 0, 0
		for i, r := range name {
			if i > 0 && f.width(name[:i]+string(r)) > width {
				break
			}
			if end = i + len(string(r)); strings.ContainsRune(" _-./", r) {
				afterSign = end
			}
		}
		if afterSign > end/3 {
			end = afterSign
		}
		lines = append(lines, strings.TrimSpace(name[:end]))
		name = strings.TrimSpace(name[end:])
	}
	return append(lines, name)
}

func mostLines(ticks []tick) int {
	most := 1
	for _, t := range ticks {
		most = max(most, len(t.lines()))
	}
	return most
}

// categoriesHeight gives each name on the Y axis room for its lines, and a gap.
func (p *panel) categoriesHeight(font face) vg.Length {
	const gap = 0.3 // in lines
	rows := min(len(p.chart.Y.Categories), maxLabelledBars)
	return vg.Length(rows) * (vg.Length(mostLines(p.yTicks)) + gap) * tickFace(font).leading()
}

// checkBarLabels refuses a height at which some bars would have no label.
func (p *panel) checkBarLabels(font face, height vg.Length) error {
	if !p.labelsEveryBar() || p.chart.Y.Categories == nil {
		return nil
	}
	small := tickFace(font)
	needed := 0.9*small.size() + vg.Length(mostLines(p.yTicks)-1)*small.leading()
	if height/vg.Length(p.y.max-p.y.min) < needed {
		return fmt.Errorf("the figure is too low to label its %d bars; raise HeightMM, or leave it out", len(p.yTicks))
	}
	return nil
}

package figure

import (
	"fmt"
	"slices"
	"strings"
)

// shareLegends gives each panel its legend. The entries that several panels have in common
// leave them, and make up the legend that it returns, unless a legend was put in a corner.
func shareLegends(panels []*panel) (shared legend) {
	matchColors(panels)
	panelsWith := map[string]int{}
	canShare := func(p *panel) bool { return p.legend.place == legendAuto || p.legend.place == legendBelow }
	for _, p := range panels {
		p.revealHiddenLines()
		p.revealHiddenPoints()
		p.legend = newLegend(p.chart.Legend, p.layers)
		seen := map[string]bool{}
		for _, e := range p.legend.entries {
			if key := e.key(); canShare(p) && !seen[key] {
				seen[key] = true
				panelsWith[key]++
			}
		}
	}
	for _, p := range panels {
		p.legend.entries = slices.DeleteFunc(p.legend.entries, func(e entry) bool {
			if !canShare(p) || panelsWith[e.key()] < 2 {
				return false
			}
			if !slices.ContainsFunc(shared.entries, func(other entry) bool { return other.key() == e.key() }) {
				shared.entries = append(shared.entries, e)
			}
			return true
		})
	}
	return shared
}

// key is equal for entries that read and look alike, whatever the width of their lines.
func (e entry) key() string {
	if len(e.layers) == 0 {
		return e.label
	}
	last := e.layers[len(e.layers)-1]
	return fmt.Sprintf("%s\x00%T %v %v", e.label, last.Layer, last.look.color, last.look.dashes)
}

// matchColors gives a series that several panels show the same colour and marker in each,
// and keeps those from all other series.
func matchColors(panels []*panel) {
	names := make([]map[int]string, len(panels))
	var inOrder []string
	panelsWith := map[string]int{}
	for i, p := range panels {
		names[i] = p.seriesNames()
		for series := range len(p.layers) {
			if name, ok := names[i][series]; ok {
				inOrder = addNew(inOrder, name)
				panelsWith[name]++
			}
		}
	}
	common := slices.DeleteFunc(inOrder, func(name string) bool { return panelsWith[name] < 2 })
	if len(common) == 0 {
		return
	}
	for i, p := range panels {
		others := map[int]int{}
		for j, s := range p.layers {
			if s.series < 0 {
				continue
			}
			rank := slices.Index(common, names[i][s.series])
			if rank < 0 {
				if _, seen := others[s.series]; !seen {
					others[s.series] = len(common) + len(others)
				}
				rank = others[s.series]
			}
			l, _ := s.style().look(rank) // flatten has checked the colour
			l.slot, l.slots = s.look.slot, s.look.slots
			p.layers[j].look = l
		}
	}
}

// seriesNames returns what identifies each labelled series across panels. Of a label such
// as "Network: AUC 0.91" that is the part before the colon, unless two series share it.
func (p *panel) seriesNames() map[int]string {
	labels := map[int]string{}
	uses := map[string]int{}
	stem := func(label string) string {
		name, _, _ := strings.Cut(label, ": ")
		return name
	}
	for _, s := range p.layers {
		if _, seen := labels[s.series]; !seen && s.series >= 0 && s.label != "" {
			labels[s.series] = s.label
			uses[stem(s.label)]++
		}
	}
	names := map[int]string{}
	taken := map[string]bool{}
	for series := range len(p.layers) {
		name := labels[series]
		if uses[stem(name)] == 1 {
			name = stem(name)
		}
		if name != "" && !taken[name] { // two series of one name keep different colours
			names[series], taken[name] = name, true
		}
	}
	return names
}

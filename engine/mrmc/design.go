package mrmc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// A Design says who read which cases under which treatment. Plot it to see the
// pattern. An algorithm is no part of it.
//
//cadxlab:type ReaderDesign
type Design struct {
	// Kind is "crossed", or lists what applies of "split-plot", "unpaired
	// readers", "unpaired cases" and "missing reads".
	Kind            string
	Reads, Possible int // cases read in all readings, and how many a crossed study would have

	treatments, readers []string
	read                [][]caseSet // by treatment and reader
	class               []int       // of each case
}

// Crossed is the Kind of design in which every reader reads every case under every treatment.
const Crossed = "crossed"

func newDesign(l *layout) *Design {
	first := l.firstByReaders()
	d := &Design{treatments: l.treatments[first:], readers: l.readers, class: l.class}
	all := newCaseSet(len(l.class))
	for _, treatment := range l.rows[first:] {
		sets := make([]caseSet, len(treatment))
		for r, rows := range treatment {
			sets[r] = l.setOf(rows)
			all.addSet(sets[r])
			d.Reads += sets[r].size()
		}
		d.read = append(d.read, sets)
	}
	d.Possible = len(d.treatments) * len(d.readers) * all.size()
	switch {
	case l.crossed:
		d.Kind = Crossed
	case d.Reads == d.Possible: // only some regions are missing
		d.Kind = "missing reads"
	default:
		d.Kind = d.classify(all.size())
	}
	return d
}

// classify names an incomplete design. The analysis does not depend on the name.
func (d *Design) classify(allCases int) string {
	var readings, casesUnderEach int
	var split, gaps bool
	for _, treatment := range d.read {
		cases := newCaseSet(len(d.class))
		var sets []caseSet
		for _, set := range treatment {
			if set.size() > 0 {
				cases.addSet(set)
				sets = append(sets, set)
			}
		}
		readings += len(sets)
		casesUnderEach += cases.size()
		split = split || inGroups(sets, cases.size())
		gaps = gaps || slices.ContainsFunc(sets, func(s caseSet) bool { return s.size() < cases.size() })
	}
	var kinds []string
	if split {
		kinds = append(kinds, "split-plot")
	}
	if len(d.read) > 1 && readings == len(d.readers) {
		kinds = append(kinds, "unpaired readers")
	}
	if len(d.read) > 1 && casesUnderEach == allCases {
		kinds = append(kinds, "unpaired cases")
	}
	if kinds == nil || gaps && !split {
		kinds = append(kinds, "missing reads")
	}
	return strings.Join(kinds, ", ")
}

// inGroups reports whether two readers share far fewer cases than they would if
// reads were missing at random.
func inGroups(sets []caseSet, cases int) bool {
	for i, a := range sets {
		size := a.size()
		for _, b := range sets[:i] {
			byChance := float64(size) * float64(b.size()) / float64(cases)
			if byChance >= 2 && float64(a.shared(b)) < byChance/2 {
				return true
			}
		}
	}
	return false
}

// String gives the kind of design and how complete it is.
func (d *Design) String() string {
	switch {
	case d == nil || d.Possible == 0:
		return "an empty design"
	case d.Reads == d.Possible:
		return fmt.Sprintf("%s; %d reads", d.Kind, d.Reads)
	}
	return fmt.Sprintf("%s; %d of %d possible reads", d.Kind, d.Reads, d.Possible)
}

// A Pattern is a design with its cases in the order for a picture: the negative
// ones first, and those with alike readers together.
type Pattern struct {
	Treatments, Readers []string
	Negatives           int
	Read                [][][]bool // by treatment, reader and case
}

// Pattern returns a design's pattern.
//
//cadxlab:hide
func (d *Design) Pattern() Pattern {
	order := d.orderOfCases()
	p := Pattern{Treatments: slices.Clone(d.treatments), Readers: slices.Clone(d.readers)}
	for _, number := range order {
		p.Negatives += 1 - d.class[number]
	}
	for _, treatment := range d.read {
		rows := make([][]bool, len(treatment))
		for r, set := range treatment {
			for _, number := range order {
				rows[r] = append(rows[r], set.has(number))
			}
		}
		p.Read = append(p.Read, rows)
	}
	return p
}

// orderOfCases puts each case in the first group whose founding case has two
// thirds of their readings in common with it.
func (d *Design) orderOfCases() (order []int) {
	const mostGroups = 64
	type group struct {
		readings caseSet
		centre   float64 // the mean position of those readings
	}
	var groups []group
	centres := make([]float64, len(d.class))
	for number := range d.class {
		own := group{readings: newCaseSet(len(d.read) * len(d.readers))}
		for t, treatment := range d.read {
			for r, set := range treatment {
				if position := r*len(d.read) + t; set.has(number) {
					own.readings.add(position)
					own.centre += float64(position)
				}
			}
		}
		size := own.readings.size()
		if size == 0 {
			continue
		}
		own.centre /= float64(size)
		if k := slices.IndexFunc(groups, func(g group) bool {
			both := g.readings.shared(own.readings)
			return 3*both >= 2*(g.readings.size()+size-both)
		}); k >= 0 {
			own = groups[k]
		} else if len(groups) < mostGroups {
			own.centre += 1e-6 * float64(len(groups)) // keeps two groups with one centre apart
			groups = append(groups, own)
		}
		centres[number] = own.centre
		order = append(order, number)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(d.class[a]-d.class[b], cmp.Compare(centres[a], centres[b]))
	})
	return order
}

// Table returns how many negative and positive cases each reader read under each treatment.
func (d *Design) Table() (*frame.Frame, error) {
	if d == nil || d.read == nil {
		return nil, errors.New("the design is empty; make one with mrmc")
	}
	positive := newCaseSet(len(d.class))
	for number, class := range d.class {
		if class == 1 {
			positive.add(number)
		}
	}
	var treatments, readers []string
	var negatives, positives []int
	for t, treatment := range d.read {
		for r, set := range treatment {
			treatments = append(treatments, d.treatments[t])
			readers = append(readers, d.readers[r])
			negatives = append(negatives, set.size()-set.shared(positive))
			positives = append(positives, set.shared(positive))
		}
	}
	return frame.New(frame.Text("treatment", treatments), frame.Text("reader", readers),
		frame.Ints("negatives", negatives), frame.Ints("positives", positives))
}

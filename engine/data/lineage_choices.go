package data

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// A selection hands out its features as plain strings, so two things tell that a name was
// chosen. The very strings that it handed out are known by their address, however they are
// sliced, sorted or appended to. Names typed anew are known when they are the whole choice.

// chosenNames maps the address of a name that a selection handed out to what the selection
// saw. An entry lasts as long as the name.
var chosenNames sync.Map // of uintptr to *chosenName

type chosenName struct {
	name string // a copy, which tells the name from a later string at its address
	seen *Seen
}

// choices are the selections that were made from a table's rows.
type choices struct {
	outer *choices

	mu   sync.Mutex
	made map[string][]*Seen // by the set of features
}

// Chosen records that features were chosen with d's rows. It returns copies of
// their names, which carry that fact to any dataset that is narrowed to them.
//
//cadxlab:hide
func (d *Dataset) Chosen(features []string) []string {
	seen := SeenIn(d)
	d.lineage.choices.add(features, seen)
	return ChosenBy(seen, features)
}

// ChosenBy is Chosen for a selection whose rows are no longer at hand.
func ChosenBy(seen *Seen, features []string) []string {
	// Go packs smaller objects together, and may then never run their cleanups.
	const ownAllocation = 32
	names := make([]string, len(features))
	for j, feature := range features {
		text := make([]byte, len(feature)+ownAllocation)
		names[j] = unsafe.String(&text[0], copy(text, feature))
		address := uintptr(unsafe.Pointer(&text[0]))
		entry := &chosenName{strings.Clone(feature), seen}
		chosenNames.Store(address, entry)
		runtime.AddCleanup(&text[0], func(entry *chosenName) { chosenNames.CompareAndDelete(address, entry) }, entry)
	}
	return names
}

// NarrowedFrom returns d, which has the named features of whole, marked with
// the rows of any selection that chose those names.
//
//cadxlab:hide
func (d *Dataset) NarrowedFrom(whole *Dataset, names []string) *Dataset {
	selections := handedOut(names)
	if selections == nil {
		selections = typedAnew(whole, d.names)
	}
	marked := *d
	for _, seen := range selections {
		marked.lineage.chosenWith = marked.lineage.chosenWith.Join(seen)
	}
	return &marked
}

// handedOut returns the selections that handed out any of these very strings.
func handedOut(names []string) (selections []*Seen) {
	for _, name := range names {
		found, _ := chosenNames.Load(uintptr(unsafe.Pointer(unsafe.StringData(name))))
		if entry, ok := found.(*chosenName); ok && entry.name == name && !slices.Contains(selections, entry.seen) {
			selections = append(selections, entry.seen)
		}
	}
	return selections
}

// typedAnew returns a selection that chose just these features with all of d's rows. One
// feature, or a run of neighbouring columns, is a natural choice in advance and does not count.
func typedAnew(d *Dataset, features []string) []*Seen {
	for c := d.lineage.choices; c != nil; c = c.outer {
		for _, seen := range c.of(features) {
			if !neighbours(features, d.names) && countTrue(seen.Rows(d)) == d.Len() {
				return []*Seen{seen}
			}
		}
	}
	return nil
}

func neighbours(features, columns []string) bool {
	positions := make([]int, len(features))
	for j, feature := range features {
		positions[j] = slices.Index(columns, feature)
	}
	return slices.Max(positions)-slices.Min(positions) < len(features)
}

func (c *choices) add(features []string, seen *Seen) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.made == nil {
		c.made = map[string][]*Seen{}
	}
	c.made[setOf(features)] = append(c.made[setOf(features)], seen)
}

func (c *choices) of(features []string) []*Seen {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.made == nil {
		return nil
	}
	return c.made[setOf(features)]
}

func setOf(features []string) string {
	return strings.Join(slices.Sorted(slices.Values(features)), "\x00")
}

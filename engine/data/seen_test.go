package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// patients has two rows of each patient, whose class depends on the number alone.
func patients(source string, numbers []int, classOf func(int) int) *Dataset {
	p := Parts{Source: source, Features: make([][]float64, 6)}
	for _, number := range slices.Concat(numbers, numbers) {
		p.Case = append(p.Case, fmt.Sprintf("MRN%04d", number))
		p.Truth = append(p.Truth, classOf(number))
		for j := range p.Features {
			p.Features[j] = append(p.Features[j], float64(number*j))
		}
	}
	d, err := New(p)
	if err != nil {
		panic(err)
	}
	return d
}

func numbered(from, to int) []int { return column.Sequence(to)[from:] }

func alternating(number int) int { return number % 2 }

func atRandom(hospital int) func(int) int {
	return func(number int) int { return seed.New(hospital, "class", number).IntN(2) }
}

func TestARowIsSeenIfItsCaseWas(t *testing.T) {
	d := patients("file", numbered(0, 20), alternating)
	seen := SeenIn(d.Subset([]int{3, 25}))
	var loaded *Seen
	text, _ := json.Marshal(seen)
	if err := json.Unmarshal(text, &loaded); err != nil || strings.Contains(string(text), "MRN") ||
		strings.Contains(string(text), "file") {
		t.Fatalf("stored as %s (%v)", text, err)
	}
	for _, s := range []*Seen{seen, loaded} {
		if got := s.Rows(d.Subset([]int{23, 4, 5, 3})); !slices.Equal(got, []bool{true, false, true, true}) {
			t.Errorf("got %v", got)
		}
		if got := s.Rows(d.Subset([]int{4, 24})); got != nil {
			t.Errorf("unseen cases gave %v", got)
		}
	}
}

func TestTwoFilesShareCasesOnlyIfTheirClassesAgree(t *testing.T) {
	for name, test := range map[string]struct {
		train, test *Dataset
		rows        int
	}{
		"an overlap": {
			patients("a", numbered(0, 100), alternating),
			patients("b", numbered(70, 130), alternating),
			60,
		},
		"one patient": {
			patients("a", numbered(0, 100), atRandom(1)),
			patients("b", numbered(99, 130), atRandom(1)),
			2,
		},
		"a second visit": {
			patients("a", numbered(1, 80), atRandom(1)),
			patients("b", numbered(1, 80), atRandom(1)),
			158,
		},
		"two hospitals": {
			patients("a", numbered(1, 80), atRandom(1)),
			patients("b", numbered(1, 60), atRandom(2)),
			0,
		},
		"numbered by class": {
			patients("a", numbered(0, 80), alternating),
			patients("b", numbered(0, 60), alternating),
			0,
		},
	} {
		if got := countTrue(SeenIn(test.train).Rows(test.test)); got != test.rows {
			t.Errorf("%s: %d rows count as seen, want %d", name, got, test.rows)
		}
	}
}

func TestAMixOfSeenAndUnseenIsRefused(t *testing.T) {
	d := patients("file", numbered(0, 20), alternating)
	fit, held, _ := d.Split(0.5, 1)
	for _, test := range []struct {
		d        *Dataset
		apparent bool
		err      error
	}{{fit, true, nil}, {held, false, nil}, {d, false, ErrLeak}} {
		s, _ := SeenIn(fit).Scores(test.d, make([]float64, test.d.Len()))
		byCase, _ := s.ByCase("max")
		two, _ := s.Versus("0", "1")
		for _, derived := range []Scores{s, byCase, two} {
			if apparent, err := derived.Apparent(); apparent != test.apparent || !errors.Is(err, test.err) {
				t.Errorf("got %v and %v, want %+v", apparent, err, test)
			}
		}
	}
}

func TestChosenNamesCarryTheirRows(t *testing.T) {
	d := patients("file", numbered(0, 20), alternating)
	fit, held, _ := d.Split(0.5, 1)
	chosen := fit.Chosen([]string{"x5", "x2", "x3"})
	fit.Chosen([]string{"x1", "x2"})
	again := patients("file", numbered(0, 20), alternating)
	for name, test := range map[string]struct {
		d     *Dataset
		names []string
		rows  int
	}{
		"as handed out":     {d, chosen, fit.Len()},
		"some, with others": {d, []string{"x6", chosen[1]}, fit.Len()},
		"loaded again":      {again, chosen, fit.Len()},
		"typed anew":        {fit, []string{"x2", "x3", "x5"}, fit.Len()},
		"other rows":        {held, chosen, 0},
		"other names":       {fit, []string{"x2", "x5"}, 0},
		"neighbours":        {fit, []string{"x1", "x2"}, 0},
	} {
		narrow, err := test.d.Select(test.names...)
		if got := narrow.ChosenWith(); err != nil || got != test.rows {
			t.Errorf("%s: chosen with %d rows, want %d (%v)", name, got, test.rows, err)
		}
	}
}

// Two of 80 patients have a lesion of the other class in the second table.
func TestAFewChangedClassesDoNotHideSharedPatients(t *testing.T) {
	changed := func(number int) int {
		if number < 2 {
			return 1 - atRandom(1)(number)
		}
		return atRandom(1)(number)
	}
	seen := SeenIn(patients("a", numbered(0, 80), atRandom(1)))
	if got := countTrue(seen.Rows(patients("b", numbered(0, 80), changed))); got != 160 {
		t.Errorf("%d rows count as seen; want all 160", got)
	}
}

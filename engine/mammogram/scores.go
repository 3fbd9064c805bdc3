package mammogram

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Scores gives each "image", "breast" or "patient" the score of its highest mark, for
// roc. It is positive if it has a mass or, if severities are named, a mass of one of
// them. One with no mark scores below all the others. The patient is the case.
//
//	roc(detect(phantoms(8, 1)).Scores("image"))
func (m *Marks) Scores(unit string, severities ...string) (data.Scores, error) {
	unit, err := suggest.Choose("unit", unit, "image", "breast", "patient")
	if err = errors.Join(err, m.Check()); err != nil {
		return data.Scores{}, err
	}
	if !m.Films.hasTruth {
		return data.Scores{}, errors.New("the images have no truth, so no score has a class; give loadImages a Truth")
	}
	isPositive, err := positives(m.Films, severities)
	if err != nil {
		return data.Scores{}, err
	}
	units, err := m.gather(unit, isPositive)
	if err != nil {
		return data.Scores{}, err
	}
	p := data.Parts{Names: []string{"score"}, Features: make([][]float64, 1), Classes: []string{"normal", "mass"}}
	if len(severities) > 0 {
		p.Classes = []string{"other", strings.Join(severities, " or ")}
	}
	names, unmarked := slices.Sorted(maps.Keys(units)), m.belowAll()
	var seen []bool
	for _, name := range names {
		u := units[name]
		p.Features[0] = append(p.Features[0], max(u.score, unmarked))
		p.Truth, p.Case = append(p.Truth, u.class), append(p.Case, u.patient)
		seen = append(seen, u.seen)
	}
	// Two detectors' scores for the same units pair up by their source.
	p.Source = fmt.Sprintf("marks:%x", digest(unit, names, p.Truth))
	p.Kept = []data.Column{{Name: unit, Text: names}}
	rows, err := data.New(p)
	if err != nil {
		return data.Scores{}, err
	}
	scores := data.ScoresOf(rows, slices.Clone(p.Features[0]))
	if scores.Notes = slices.Clone(m.Notes); slices.Contains(seen, true) {
		scores.Seen = seen
	}
	return scores, nil
}

// A scoredUnit is an image, a breast or a patient.
type scoredUnit struct {
	patient string
	score   float64
	class   int
	seen    bool
}

func (m *Marks) gather(unit string, isPositive func(Lesion) bool) (map[string]*scoredUnit, error) {
	units, seen := map[string]*scoredUnit{}, m.seenSet()
	for i, e := range m.Films.entries {
		name := e.Name
		switch {
		case unit == "patient":
			name = e.Patient
		case unit == "breast" && e.Side == "":
			return nil, fmt.Errorf(`the side of %s is unknown; give the truth table a column "side", or score by image`,
				e.Name)
		case unit == "breast":
			name = e.Patient + ", " + strings.TrimSpace(e.Study+" "+e.Side)
		}
		if units[name] == nil {
			units[name] = &scoredUnit{patient: e.Patient, score: math.Inf(-1)}
		}
		u := units[name]
		for _, mark := range m.ByImage[i] {
			u.score = max(u.score, mark.Score)
		}
		if u.seen = u.seen || seen[e.Name]; slices.ContainsFunc(e.Lesions, isPositive) {
			u.class = 1
		}
	}
	return units, nil
}

// belowAll returns 0 if every mark scores more, and otherwise something less than them all.
func (m *Marks) belowAll() float64 {
	lowest := math.Inf(1)
	for _, marks := range m.ByImage {
		for _, mark := range marks {
			lowest = min(lowest, mark.Score)
		}
	}
	if lowest > 0 {
		return 0
	}
	return 2*lowest - 1
}

// positives returns the test of whether a lesion has one of some severities, or any if none is named.
func positives(f *Films, severities []string) (func(Lesion) bool, error) {
	known := map[string]bool{}
	for _, e := range f.entries {
		for _, l := range e.Lesions {
			if known[strings.ToLower(l.Severity)] = true; l.Severity == "" && len(severities) > 0 {
				return nil, fmt.Errorf("a mass on %s has no severity; fill it in, or leave the image out", e.Name)
			}
		}
	}
	wanted := map[string]bool{}
	for _, severity := range severities {
		if wanted[strings.ToLower(severity)] = true; !known[strings.ToLower(severity)] {
			return nil, suggest.Unknown("severity", severity, slices.Sorted(maps.Keys(known)))
		}
	}
	return func(l Lesion) bool { return len(wanted) == 0 || wanted[strings.ToLower(l.Severity)] }, nil
}

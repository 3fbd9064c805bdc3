package froc

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// slack keeps rounding, as in 0.29 × 100, from moving a reading off its point.
const slack = 1e-12

// An image holds its marks once they are judged.
type image struct {
	name, patient string
	truth         string // tells apart two images of one name
	marks         int    // all that count towards the cap
	falseMarks    []float64
	lesions       []lesion
}

type lesion struct {
	score  float64 // of its best mark, or NaN if it has none
	weight float64 // an image's add up to 1
}

// A sample arranges judged images so that any figure can be read for any
// weighting of the patients, in one pass.
type sample struct {
	images    []image // by name
	patientOf []int32 // an image
	patients  []patient
	strata    [2][]int32 // the patients without and with lesions
	events    []event    // false marks and hits, from the highest score
	contest   []event    // for AFROC: lesions and normal images' best marks, from the highest score
}

// A patient has targets: lesions, or by case one for all of them.
type patient struct{ images, targets int }

type event struct {
	score     float64
	weight    float64 // of a lesion in the contest
	patient   int32
	hit       int8 // 1 for a lesion, 0 for a false mark
	lastOfTie bool
}

func newSample(images []image, byCase bool) *sample {
	// In one order, two detectors' images pair up, and resamples do not depend on a file's order.
	slices.SortStableFunc(images, func(a, b image) int { return strings.Compare(a.name, b.name) })
	s, numbers := &sample{images: images}, map[string]int32{}
	var best []float64 // a patient's highest score on a lesion
	for _, im := range images {
		p, known := numbers[im.patient]
		if !known {
			p = int32(len(s.patients))
			numbers[im.patient] = p
			s.patients = append(s.patients, patient{})
			best = append(best, math.NaN())
		}
		s.patientOf = append(s.patientOf, p)
		s.patients[p].images++
		s.patients[p].targets += len(im.lesions)
		highest := math.NaN()
		for _, score := range im.falseMarks {
			s.events, highest = append(s.events, event{score: score, patient: p}), higher(highest, score)
		}
		if len(im.lesions) == 0 {
			s.contest = append(s.contest, event{score: highest, patient: p})
		}
		for _, l := range im.lesions {
			hit := event{score: l.score, weight: l.weight, patient: p, hit: 1}
			s.contest, best[p] = append(s.contest, hit), higher(best[p], l.score)
			if !byCase && !math.IsNaN(l.score) {
				s.events = append(s.events, hit)
			}
		}
	}
	for p := range s.patients {
		positive := min(1, s.patients[p].targets)
		s.strata[positive] = append(s.strata[positive], int32(p))
		if byCase {
			s.patients[p].targets = positive
			if !math.IsNaN(best[p]) {
				s.events = append(s.events, event{score: best[p], patient: int32(p), hit: 1})
			}
		}
	}
	rank(s.events)
	rank(s.contest)
	return s
}

// higher is max, with NaN for "unmarked" below every score.
func higher(a, b float64) float64 {
	if cmp.Less(a, b) {
		return b
	}
	return a
}

// rank sorts events from the highest score, with the unmarked ones tied at the end.
func rank(events []event) {
	slices.SortFunc(events, func(a, b event) int { return cmp.Compare(b.score, a.score) })
	for i := range events {
		events[i].lastOfTie = i+1 == len(events) || cmp.Compare(events[i].score, events[i+1].score) != 0
	}
}

// counts say how many times each patient is in a sample.
type counts []int32

func (s *sample) once() counts { return slices.Repeat(counts{1}, len(s.patients)) }

func (s *sample) totals(times counts) (images, targets int) {
	for p, n := range times {
		images, targets = images+int(n)*s.patients[p].images, targets+int(n)*s.patients[p].targets
	}
	return images, targets
}

// sensitivities reads the curve at rising rates of false marks.
func (s *sample) sensitivities(values, rates []float64, times counts) {
	if len(rates) == 0 {
		return
	}
	images, targets := s.totals(times)
	var now, before struct{ marks, hits int }
	k, allowed := 0, rates[0]*float64(images)
	for i := range s.events {
		e := &s.events[i]
		n := int(times[e.patient])
		now.marks, now.hits = now.marks+n, now.hits+n*int(e.hit)
		if !e.lastOfTie {
			continue
		}
		for float64(now.marks-now.hits) > allowed*(1+slack) {
			from, to := float64(before.marks-before.hits), float64(now.marks-now.hits)
			part := 0.0
			if allowed*(1-slack) > from {
				part = (allowed - from) / (to - from)
			}
			values[k] = (float64(before.hits) + float64(part*float64(now.hits-before.hits))) / float64(targets)
			if k++; k == len(rates) {
				return
			}
			allowed = rates[k] * float64(images)
		}
		before = now
	}
	for ; k < len(rates); k++ {
		values[k] = float64(now.hits) / float64(targets)
	}
}

// areas returns the AFROC area and the weighted one: rank statistics of lesions
// against normal images, where a tie counts one half.
func (s *sample) areas(times counts) (plain, weighted float64) {
	var normals, tiedNormals float64
	var above, tied, wins [2]float64 // of lesions, and of their weights
	for _, e := range s.contest {
		if n := float64(times[e.patient]); e.hit == 1 {
			tied[0], tied[1] = tied[0]+n, tied[1]+float64(n*e.weight)
		} else {
			tiedNormals += n
		}
		if e.lastOfTie {
			for k := range wins {
				wins[k] += float64(tiedNormals * (above[k] + tied[k]/2))
				above[k] += tied[k]
			}
			normals += tiedNormals
			tiedNormals, tied = 0, [2]float64{}
		}
	}
	return wins[0] / (normals * above[0]), min(1, wins[1]/(normals*above[1]))
}

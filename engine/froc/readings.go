package froc

import (
	"errors"
	"math"
)

// A Reading is what one reader marked under one treatment, reduced to what a
// weighted AFROC area needs.
type Reading struct {
	Treatment string // "" if the marks have no such column
	Reader    string
	Targets   []Target
}

// A Target is a normal image or a lesion.
type Target struct {
	Image, Patient string
	Lesion         bool
	Score          float64 // of its most suspicious mark, or -Inf if it has none
	Weight         float64 // an image's add up to 1
}

// Readings returns a reader study's readings, each with the cases that were read in it.
//
//cadxlab:hide
func (r *Ratings) Readings() ([]Reading, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	if len(r.factors) == 0 || !r.factors[len(r.factors)-1].isReader {
		return nil, errors.New("the marks do not say who made them; name that column, as in RatingTable{Reader: ...}")
	}
	if len(r.factors) == 1 {
		return readingsUnder(r, "")
	}
	column := r.factors[0].name
	treatments, err := r.Values(column)
	if err != nil {
		return nil, err
	}
	var all []Reading
	for _, treatment := range treatments {
		chosen, err := r.Where(column, treatment)
		if err != nil {
			return nil, err
		}
		readings, err := readingsUnder(chosen, treatment)
		if err != nil {
			return nil, err
		}
		all = append(all, readings...)
	}
	return all, nil
}

func readingsUnder(r *Ratings, treatment string) ([]Reading, error) {
	column := r.factors[len(r.factors)-1].name
	readers, err := r.Values(column)
	if err != nil {
		return nil, err
	}
	readings := make([]Reading, len(readers))
	for i, reader := range readers {
		chosen, err := r.Where(column, reader)
		if err != nil {
			return nil, err
		}
		images, err := new(Curve).judgeRatings(chosen, Options{})
		if err != nil {
			return nil, err
		}
		readings[i] = Reading{Treatment: treatment, Reader: reader, Targets: targetsOf(images)}
	}
	return readings, nil
}

func targetsOf(images []image) (targets []Target) {
	for _, im := range images {
		target := Target{Image: im.name, Patient: im.patient, Score: math.Inf(-1), Weight: 1}
		if len(im.lesions) == 0 {
			for _, score := range im.falseMarks {
				target.Score = max(target.Score, score)
			}
			targets = append(targets, target)
		}
		for _, l := range im.lesions {
			target.Lesion = true
			target.Score = higher(math.Inf(-1), l.score)
			target.Weight = l.weight
			targets = append(targets, target)
		}
	}
	return targets
}

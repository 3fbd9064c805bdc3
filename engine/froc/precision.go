package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// Precision is COCO's measure of how well boxes are found.
//
//cadxlab:type AveragePrecision
type Precision struct {
	Name       string
	AP         float64  // the mean over overlaps of 0.5, 0.55 and so on to 0.95
	AP50, AP75 float64  // at those two overlaps
	Recall     float64  // the mean, over the ten overlaps, of the share of lesions found
	Classes    []string // over which each figure is averaged; nil if they are pooled
	Apparent   bool     // the detector was trained on these patients
	Notes      []string
}

const (
	overlaps     = 10
	recallLevels = 101
	mostPerImage = 100
)

// AveragePrecision scores marks by their boxes, as pycocotools does. From the highest
// score down, each mark takes the free lesion that it overlaps most, and is false if
// there is none. If the marks have classes, each class is scored apart and the figures
// are averaged. A mark or lesion that has only an outline counts by the box around it.
//
//	averagePrecision(detect(phantoms(4, 1))).AP50
//
//cadxlab:verb averagePrecision
func AveragePrecision(ctx context.Context, marked mammogram.Marked) (*Precision, error) {
	if marked == nil {
		return nil, mammogram.ErrNoMarks
	}
	marks := marked.AllMarks()
	apparent, notes, err := checkScorable(marks)
	if err != nil {
		return nil, err
	}
	p := &Precision{Name: marks.Name, Apparent: apparent, Notes: notes}
	if p.Classes, err = classesToScore(marks); err != nil {
		return nil, err
	}
	classes := p.Classes
	if classes == nil {
		classes = []string{anyClass}
	}
	share := 1 / float64(len(classes))
	for _, class := range classes {
		for k := range overlaps {
			overlap := 0.5 + float64(float64(k)*((0.95-0.5)/(overlaps-1))) // rounded as numpy's linspace rounds
			precision, recall := averagePrecisionAt(marks, class, overlap)
			p.AP += share * precision / overlaps
			p.Recall += share * recall / overlaps
			switch k {
			case 0:
				p.AP50 += share * precision
			case overlaps / 2:
				p.AP75 += share * precision
			}
		}
	}
	return p, ctx.Err()
}

const anyClass = "\x00"

// classesToScore returns the lesions' classes, or nil unless the marks have classes too.
func classesToScore(marks *mammogram.Marks) ([]string, error) {
	ofLesions, ofMarks := map[string]bool{}, map[string]bool{}
	for i, onImage := range marks.ByImage {
		film := marks.Films.FilmAt(i)
		if err := (rule{kind: hitOverlap}).check(&film, onImage); err != nil {
			return nil, fmt.Errorf("a mark on %s has no box or outline; give loadMarks boxes or a Radius", film.Name)
		}
		for _, lesion := range film.Lesions {
			ofLesions[lesion.Kind] = true
		}
		for _, mark := range onImage {
			ofMarks[mark.Kind] = true
		}
	}
	classes := slices.Sorted(maps.Keys(ofLesions))
	switch {
	case len(classes) == 0:
		return nil, errors.New("no image has a lesion, so there is no precision to measure")
	case ofMarks[""] || ofLesions[""] || len(ofMarks) == 0:
		return nil, nil
	case !slices.ContainsFunc(classes, func(class string) bool { return ofMarks[class] }):
		if len(ofMarks) == 1 { // one class under another name
			return nil, nil
		}
		return nil, fmt.Errorf("the marks' classes, %q, are none of the lesions', %q; name them alike",
			slices.Sorted(maps.Keys(ofMarks)), classes)
	}
	return classes, nil
}

type outcome struct {
	score float64
	hit   bool
}

// averagePrecisionAt returns the mean, over 101 levels of recall, of the best precision
// that reaches each, and the highest recall.
func averagePrecisionAt(marks *mammogram.Marks, class string, overlap float64) (mean, recall float64) {
	var outcomes []outcome
	lesions := 0
	for _, i := range marks.Films.InCOCOOrder() {
		film := marks.Films.FilmAt(i)
		free, crowds := boxesOf(film.Lesions, class), boxesOf(film.Ignored, class)
		lesions += len(free)
		ofClass := slices.DeleteFunc(slices.Clone(marks.ByImage[i]), func(m mammogram.Mark) bool {
			return class != anyClass && m.Kind != class
		})
		slices.SortStableFunc(ofClass, func(a, b mammogram.Mark) int { return cmp.Compare(b.Score, a.Score) })
		for _, mark := range ofClass[:min(len(ofClass), mostPerImage)] {
			box := mark.Bounds()
			inCrowd := func(crowd mammogram.Box) bool { return box.Intersection(crowd).Area()/box.Area() >= overlap }
			if k := mostOverlapped(free, box, overlap); k >= 0 {
				free, outcomes = slices.Delete(free, k, k+1), append(outcomes, outcome{mark.Score, true})
			} else if !slices.ContainsFunc(crowds, inCrowd) {
				outcomes = append(outcomes, outcome{mark.Score, false})
			}
		}
	}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.score, a.score) })
	var best [recallLevels]float64
	hits := 0.0
	for k, o := range outcomes {
		if !o.hit {
			continue
		}
		hits++
		recall = hits / float64(lesions)
		for level := 0; level < recallLevels && float64(level)*0.01 <= recall; level++ {
			best[level] = max(best[level], hits/float64(k+1))
		}
	}
	for _, precision := range best {
		mean += precision / recallLevels
	}
	return mean, recall
}

// boxesOf passes over findings of classes that were not chosen, of which COCO knows nothing.
func boxesOf(findings []mammogram.Lesion, class string) (boxes []mammogram.Box) {
	for _, l := range findings {
		if !l.OfOtherClass() && (class == anyClass || l.Kind == class) {
			boxes = append(boxes, l.Box())
		}
	}
	return boxes
}

// mostOverlapped returns the last of the boxes that one overlaps most, or -1 if none by at least so much.
func mostOverlapped(boxes []mammogram.Box, box mammogram.Box, least float64) int {
	best := -1
	for k, other := range boxes {
		if overlap := box.Overlap(other); overlap >= least {
			best, least = k, overlap
		}
	}
	return best
}

// Table lists the four figures.
func (p *Precision) Table() (*frame.Frame, error) {
	if p == nil {
		return nil, errors.New("it is empty; make one with averagePrecision")
	}
	measures := []string{"AP, overlap 0.5 to 0.95", "AP at 0.5", "AP at 0.75", "recall, overlap 0.5 to 0.95"}
	for k := 0; p.Apparent && k < len(measures); k++ {
		measures[k] += " (apparent)"
	}
	t, err := frame.New(frame.Text("measure", measures),
		frame.Numbers("value", []float64{p.AP, p.AP50, p.AP75, p.Recall}))
	if err != nil {
		return nil, err
	}
	return t.Noted(p.Notes...), nil
}

package froc

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/option"
)

// ReviewOptions say which marks to review, and when one hits.
//
//cadxlab:options Review
type ReviewOptions struct {
	// At is the most false marks per image to allow, which sets the threshold. By
	// default every mark counts.
	At         float64 `zero:"honoured"`
	Hit        string  // as in FROC
	Overlap    float64 `zero:"ok"` // as in FROC
	DistanceMM float64 // as in FROC
	Count      int     // of close-ups of each kind to show; 8 by default
}

// A Review sorts lesions and marks into hits, misses and false marks at one threshold.
//
//cadxlab:type ReviewResult
type Review struct {
	Name      string
	Threshold float64 // the lowest score that counts; +Inf if none does
	Hit       string  // the hit rule, in words
	Apparent  bool    // the detector was trained on these patients
	Notes     []string

	// Missed has a row for each lesion that is not found, the nearest to being found first:
	// image, patient, x, y, diameter_mm, kind, severity, the score of its best mark, which
	// is below the threshold or missing, and nearest_mm, the distance to the nearest mark that counts.
	Missed *frame.Frame
	Hits   *frame.Frame // the same columns, for the lesions that are found, the highest score first
	False  *frame.Frame // the same, for the false marks; nearest_mm is to the nearest lesion

	films *mammogram.Films
	items [3][]Item
	count int
}

// An Outcome is what became of a lesion or a mark.
type Outcome int

// The outcomes.
const (
	Missed Outcome = iota
	Hit
	FalseMark
)

func (o Outcome) String() string { return [...]string{"missed", "hit", "false mark"}[o] }

// An Item is one lesion with its best mark, or one false mark.
type Item struct {
	Outcome   Outcome
	Image     int               // its position among the films
	Lesion    *mammogram.Lesion // nil for a false mark
	Mark      *mammogram.Mark   // nil for a lesion that has none
	nearestMM float64
}

func (item Item) score() float64 {
	if item.Mark == nil {
		return math.NaN()
	}
	return item.Mark.Score
}

// NewReview names and shows the misses, the hits and the false marks.
//
//	review(detect(phantoms(4, 1)), Review{At: 1}).Missed
//
//cadxlab:verb review
func NewReview(ctx context.Context, marked mammogram.Marked, options ReviewOptions) (*Review, error) {
	const usualCount, mostCount = 8, 48
	if marked == nil {
		return nil, mammogram.ErrNoMarks
	}
	counting := Options{Hit: options.Hit, Overlap: options.Overlap, DistanceMM: options.DistanceMM}
	at := option.Or(options.At, math.Inf(1))
	if options.Count < 0 || options.Count > mostCount {
		return nil, errors.New("Count must be from 1 to 48; the tables list the rest")
	}
	marks := marked.AllMarks()
	c, err := New(ctx, marks, counting)
	if err == nil {
		err = checkRates(c, at)
	}
	if err != nil {
		return nil, err
	}
	r := &Review{Name: c.Name, Hit: c.Hit, Apparent: c.Apparent, films: marks.Films}
	r.count = cmp.Or(options.Count, usualCount)
	_, r.Notes, _ = checkScorable(marks) // New has checked them
	for i, rate := range c.NLF {
		if rate <= at*(1+slack) {
			r.Threshold = c.Threshold[i]
		}
	}
	hitRule, _ := ruleOf(counting) // likewise
	for i, onImage := range marks.Named(marks.Name).ByImage {
		r.sort(hitRule, i, best(onImage, c.MaxMarks, scoreOf))
	}
	for outcome, table := range []**frame.Frame{Missed: &r.Missed, Hit: &r.Hits, FalseMark: &r.False} {
		slices.SortStableFunc(r.items[outcome], func(a, b Item) int { return cmp.Compare(b.score(), a.score()) })
		if *table, err = r.tabulate(r.items[outcome], false); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// sort adds the items of image i.
func (r *Review) sort(hitRule rule, i int, marks []mammogram.Mark) {
	film := r.films.FilmAt(i)
	bestOf, falseMarks := hitRule.match(&film, marks)
	nearer := func(a, b float64) float64 { return -higher(-a, -b) }
	for k, lesion := range film.Lesions {
		item := Item{Outcome: Missed, Image: i, Lesion: &lesion, nearestMM: math.NaN()}
		if bestOf[k] >= 0 {
			item.Mark = &marks[bestOf[k]]
		}
		if item.score() >= r.Threshold {
			item.Outcome = Hit
		}
		for _, mark := range marks {
			if mark.Score >= r.Threshold {
				item.nearestMM = nearer(item.nearestMM, distanceMM(&film, &lesion, &mark))
			}
		}
		r.items[item.Outcome] = append(r.items[item.Outcome], item)
	}
	for _, m := range falseMarks {
		item := Item{Outcome: FalseMark, Image: i, Mark: &marks[m], nearestMM: math.NaN()}
		for _, lesion := range film.Lesions {
			item.nearestMM = nearer(item.nearestMM, distanceMM(&film, &lesion, item.Mark))
		}
		if item.score() >= r.Threshold {
			r.items[FalseMark] = append(r.items[FalseMark], item)
		}
	}
}

func (r *Review) tabulate(items []Item, withOutcome bool) (*frame.Frame, error) {
	var outcomes, images, patients, kinds, severities []string
	var xs, ys, diameters, scores, nearest []float64
	for _, item := range items {
		film, place := r.films.FilmAt(item.Image), item.Place()
		outcomes = append(outcomes, item.Outcome.String())
		images, patients = append(images, film.Name), append(patients, film.Patient)
		xs, ys = append(xs, place.X), append(ys, place.Y)
		diameters = append(diameters, film.DiameterMM(math.Pi*place.Radius*place.Radius))
		kinds, severities = append(kinds, place.Kind), append(severities, place.Severity)
		scores, nearest = append(scores, item.score()), append(nearest, item.nearestMM)
	}
	columns := []frame.Column{
		frame.Text("image", images), frame.Text("patient", patients), frame.Numbers("x", xs), frame.Numbers("y", ys),
		frame.Numbers("diameter_mm", diameters), frame.Text("kind", kinds), frame.Text("severity", severities),
		frame.Numbers("score", scores), frame.Numbers("nearest_mm", nearest),
	}
	if withOutcome {
		columns = slices.Insert(columns, 0, frame.Text("outcome", outcomes))
	}
	t, err := frame.New(columns...)
	if err != nil || !r.Apparent {
		return t, err
	}
	return t.Noted(mammogram.ApparentNote), nil
}

// Place returns the item's lesion or, for a false mark, a circle as large as its outline.
func (item Item) Place() mammogram.Lesion {
	if item.Lesion != nil {
		return *item.Lesion
	}
	radius := math.NaN()
	if len(item.Mark.Outline) > 0 {
		radius = math.Sqrt(float64(mammogram.Fill(item.Mark.Outline).Area()) / math.Pi)
	}
	return mammogram.Lesion{X: item.Mark.X, Y: item.Mark.Y, Radius: radius, Kind: item.Mark.Kind}
}

// Check reports an error if r was not made by NewReview.
//
//cadxlab:hide
func (r *Review) Check() error {
	if r == nil || r.films == nil {
		return errors.New("the review is empty; make one with review")
	}
	return nil
}

// Table lists the misses, the hits and the false marks together, with the outcome of each.
func (r *Review) Table() (*frame.Frame, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	return r.tabulate(slices.Concat(r.items[:]...), true)
}

// Gallery returns the films, the items of one outcome that are to be shown, which are
// read-only, and how many there are in all.
//
//cadxlab:hide
func (r *Review) Gallery(outcome Outcome) (films *mammogram.Films, shown []Item, all int) {
	items := r.items[outcome]
	return r.films, items[:min(len(items), r.count)], len(items)
}

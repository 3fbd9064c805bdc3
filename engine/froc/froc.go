package froc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options say when a mark hits, and what is counted.
//
//cadxlab:options FROC
type Options struct {
	// Hit is "centre" (the default: the mark's centre is in the lesion), "overlap"
	// (its outline overlaps the lesion) or "distance" (the centres are close).
	Hit        string
	Overlap    float64 `zero:"ok"` // for "overlap": the intersection over union to exceed; 0 by default
	DistanceMM float64 // for "distance": the farthest that the centres may be apart
	By         string  // "lesion" (the default), or "case": a patient is found if any lesion is
	MaxMarks   int     // count only this many of each image's most suspicious marks
	Level      float64 // of confidence; 0.95 by default
}

// A Curve is a free-response ROC curve.
//
//cadxlab:type FROCCurve
type Curve struct {
	Name string // for legends and tables; see Named

	// Point i counts the marks that score Threshold[i] or more. The first is (0, 0).
	NLF       []float64 // false marks per image
	LLF       []float64 // the fraction of lesions found, or of cases if By is "case"
	Threshold []float64
	Band      *Band // a confidence band, after Bootstrap

	// AFROC is the chance that a lesion outscores every mark on a normal image.
	// WeightedAFROC gives each image with lesions one vote. Both are NaN if no
	// image is normal.
	AFROC, WeightedAFROC float64

	Images, NormalImages int
	Cases, PositiveCases int // patients, and those with a lesion
	Lesions, Found       int // Found have a mark, whatever its score
	FalseMarks           int

	Hit      string // the hit rule, in words
	By       string // "lesion" or "case"
	MaxMarks int    // the cap on an image's marks, or 0 for none
	Level    float64
	Apparent bool     // the detector was trained on these patients
	Notes    []string // what a reader of the figures must know

	sample          *sample
	resamples, seed int
}

// Marks are what a curve is made from: the result of detect, crossDetect,
// candidates, loadMarks or loadRatings.
type Marks any

const (
	byLesion = "lesion"
	byCase   = "case"
)

// New returns the FROC curve of the marks from detect, crossDetect, candidates,
// loadMarks or loadRatings. By default a mark hits a lesion that holds its centre.
// A lesion takes the score of its best mark, and its other marks are neither hits
// nor false. Every lesion counts, marked or not, and so does every image. It refuses
// marks whose detector was trained on some of the patients; if it was trained on all
// of them, the curve is labelled apparent.
//
//	froc(detect(phantoms(4, 1))).Sensitivity(2)
//
//cadxlab:verb froc
func New(ctx context.Context, marks Marks, options Options) (*Curve, error) {
	by, errBy := suggest.Choose("By", options.By, byLesion, byCase)
	level, errLevel := roc.ConfidenceLevel(options.Level)
	if err := errors.Join(errBy, errLevel); err != nil {
		return nil, err
	}
	if options.MaxMarks < 0 {
		return nil, fmt.Errorf("MaxMarks is %d, but cannot be negative", options.MaxMarks)
	}
	c := &Curve{By: by, Level: level, MaxMarks: options.MaxMarks}
	var images []image
	var err error
	switch m := marks.(type) {
	case *Ratings:
		images, err = c.judgeRatings(m, options)
	case mammogram.Marked:
		images, err = c.judgeMarks(ctx, m.AllMarks(), options)
	default:
		err = fmt.Errorf("a %T holds no marks; "+
			"pass the result of detect, crossDetect, candidates, loadMarks or loadRatings", marks)
	}
	if err != nil {
		return nil, err
	}
	c.sample = newSample(images, by == byCase)
	c.count()
	if c.Lesions == 0 {
		return nil, fmt.Errorf("none of the %d images has a lesion, so there is no sensitivity to measure", c.Images)
	}
	c.trace()
	return c, nil
}

func (c *Curve) count() {
	s := c.sample
	c.Images = len(s.images)
	c.Cases, c.PositiveCases = len(s.patients), len(s.strata[1])
	for _, im := range s.images {
		c.Lesions, c.FalseMarks = c.Lesions+len(im.lesions), c.FalseMarks+len(im.falseMarks)
		if len(im.lesions) == 0 {
			c.NormalImages++
		}
		for _, l := range im.lesions {
			if !math.IsNaN(l.score) {
				c.Found++
			}
		}
	}
}

// trace sets the points and the areas.
func (c *Curve) trace() {
	s, once := c.sample, c.sample.once()
	c.NLF, c.LLF, c.Threshold = s.points()
	if c.AFROC, c.WeightedAFROC = s.areas(once); c.NormalImages == 0 {
		c.Notes = append(c.Notes, "No image is normal, so there are no AFROC areas.")
	}
}

// points returns the curve's points afresh, whatever has become of its exported ones.
func (s *sample) points() (nlf, llf, thresholds []float64) {
	images, targets := s.totals(s.once())
	nlf, llf = []float64{0}, []float64{0}
	thresholds = []float64{math.Inf(1)}
	var falseMarks, hits float64
	for _, e := range s.events {
		falseMarks, hits = falseMarks+float64(1-e.hit), hits+float64(e.hit)
		if e.lastOfTie {
			nlf, llf = append(nlf, falseMarks/float64(images)), append(llf, hits/float64(targets))
			thresholds = append(thresholds, e.score)
		}
	}
	return nlf, llf, thresholds
}

// end returns the false marks per image at the curve's last point.
func (c *Curve) end() float64 {
	nlf, _, _ := c.sample.points()
	return nlf[len(nlf)-1]
}

// clone returns a copy that shares nothing changeable with c.
func (c *Curve) clone() *Curve {
	copied := *c
	copied.NLF, copied.LLF = slices.Clone(c.NLF), slices.Clone(c.LLF)
	copied.Threshold, copied.Notes = slices.Clone(c.Threshold), slices.Clone(c.Notes)
	if b := c.Band; b != nil {
		copied.Band = &Band{slices.Clone(b.NLF), slices.Clone(b.Low), slices.Clone(b.High)}
	}
	return &copied
}

// Labelled adds "(apparent)" to a label for the curve, if it is.
//
//cadxlab:hide
func (c *Curve) Labelled(label string) string {
	if c.Apparent {
		return strings.TrimSpace(label + " (apparent)")
	}
	return label
}

// Check reports an error if c was not made by New.
//
//cadxlab:hide
func (c *Curve) Check() error {
	if c == nil || c.sample == nil {
		return errors.New("the FROC curve is empty; make one with froc")
	}
	return nil
}

func checkRates(c *Curve, rates ...float64) error {
	for _, rate := range rates {
		if !(rate >= 0) {
			return fmt.Errorf("the number of false marks per image is %v, but must be 0 or more", rate)
		}
	}
	return c.Check()
}

// Sensitivity returns the fraction found at a number of false marks per image. It
// interpolates across tied scores, and stays level past the curve's end.
func (c *Curve) Sensitivity(falseMarks float64) (float64, error) {
	return c.MeanSensitivity(falseMarks)
}

// MeanSensitivity averages Sensitivity over several numbers of false marks per
// image: by default 1/8, 1/4, 1/2, 1, 2, 4 and 8, the score of the LUNA16 challenge.
func (c *Curve) MeanSensitivity(falseMarks ...float64) (float64, error) {
	if len(falseMarks) == 0 {
		falseMarks = []float64{0.125, 0.25, 0.5, 1, 2, 4, 8}
	}
	if err := checkRates(c, falseMarks...); err != nil {
		return 0, err
	}
	values, sum := make([]float64, len(falseMarks)), 0.0
	c.sample.sensitivities(values, slices.Sorted(slices.Values(falseMarks)), c.sample.once())
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values)), nil
}

// FalseMarksAt returns the fewest false marks per image at which the curve reaches
// a sensitivity, or +Inf if it never does.
func (c *Curve) FalseMarksAt(sensitivity float64) (float64, error) {
	if err := c.Check(); err != nil {
		return 0, err
	}
	if !(sensitivity >= 0 && sensitivity <= 1) {
		return 0, fmt.Errorf("the sensitivity is %v, but must be from 0 to 1", sensitivity)
	}
	nlf, llf, _ := c.sample.points()
	switch i, _ := slices.BinarySearch(llf, sensitivity*(1-slack)); i {
	case 0:
		return 0, nil
	case len(llf):
		return math.Inf(1), nil
	default:
		return nlf[i] - (nlf[i]-nlf[i-1])*max(0, llf[i]-sensitivity)/(llf[i]-llf[i-1]), nil
	}
}

// Named returns the same curve under a name, for legends and tables.
func (c *Curve) Named(name string) (*Curve, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	named := c.clone()
	named.Name = name
	return named, nil
}

// String gives the curve's end and what it was made from.
func (c *Curve) String() string {
	if c.Check() != nil {
		return "empty FROC curve"
	}
	return fmt.Sprintf("%s: %d of %d lesions found, with %d false marks on %d images of %d cases",
		c.Labelled("FROC curve"), c.Found, c.Lesions, c.FalseMarks, c.Images, c.Cases)
}

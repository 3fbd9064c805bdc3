package roc

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
)

const storedVersion = 1

// A storedCurve is a curve with its hidden parts. Gob matches fields by name, so
// fields may be added here and to Curve, but never renamed.
type storedCurve struct {
	Curve     Curve
	Traced    bool // the points are left out, as the sample gives them
	Proper    bool
	Sample    *storedSample // left out of a fit, which shares its empirical curve's
	Empirical *storedCurve
}

type storedSample struct {
	Value     []float64
	Class     []uint8
	IDs       []string
	Source    string
	Row, Fold []int
	Folds     int
	Wald      bool

	Sources    []string
	CV         *crossValidation
	Apparent   bool
	Prevalence float64
	Notes      []string
}

// AppendCurve encodes a curve, with the scores behind it, for a journal.
func AppendCurve(b []byte, c *Curve) []byte {
	buffer := bytes.NewBuffer(append(b, storedVersion))
	_ = gob.NewEncoder(buffer).Encode(store(c)) // plain data, into memory
	return buffer.Bytes()
}

func store(c *Curve) *storedCurve {
	if c == nil {
		return nil
	}
	stored := &storedCurve{Curve: *c, Proper: c.proper, Empirical: store(c.empirical)}
	if s := c.sample; s != nil && c.empirical == nil {
		stored.Sample = &storedSample{
			Value: s.value, Class: s.class, IDs: s.ids, Source: s.source, Sources: s.sources, Row: s.row,
			Fold: s.fold, Folds: s.folds, CV: s.cv,
			Wald: s.wald, Apparent: s.apparent, Prevalence: s.prevalence, Notes: s.notes,
		}
		stored.Traced = c.Kind == KindEmpirical && c.digest == c.digestOfPoints()
	}
	if stored.Traced {
		stored.Curve.FPF = nil
		stored.Curve.TPF = nil
		stored.Curve.Threshold = nil
	}
	return stored
}

// ParseCurve reads what AppendCurve wrote in this or an earlier release.
func ParseCurve(b []byte) (*Curve, error) {
	if len(b) == 0 {
		return nil, errors.New("the stored curve is empty")
	}
	if b[0] > storedVersion {
		return nil, fmt.Errorf("the curve has format version %d, and this release reads up to %d; upgrade cadxlab",
			b[0], storedVersion)
	}
	var stored storedCurve
	if err := gob.NewDecoder(bytes.NewReader(b[1:])).Decode(&stored); err != nil {
		return nil, fmt.Errorf("the stored curve is damaged: %w", err)
	}
	return stored.restore()
}

func (stored *storedCurve) restore() (c *Curve, err error) {
	if stored == nil {
		return nil, nil
	}
	c = &stored.Curve
	c.proper = stored.Proper
	if c.empirical, err = stored.Empirical.restore(); err != nil {
		return nil, err
	}
	if c.empirical != nil {
		c.sample = c.empirical.sample
	}
	if stored.Sample == nil {
		return c, nil
	}
	if c.sample, err = stored.Sample.restore(); err == nil && stored.Traced {
		area := c.AUC
		c.trace()
		c.AUC = area
	}
	return c, err
}

func (stored *storedSample) restore() (*sample, error) {
	s := &sample{
		value: stored.Value, class: stored.Class, ids: stored.IDs, source: stored.Source,
		row: stored.Row, fold: stored.Fold, folds: stored.Folds, wald: stored.Wald,
		sources:    stored.Sources,
		cv:         stored.CV,
		apparent:   stored.Apparent,
		prevalence: stored.Prevalence,
		notes:      stored.Notes,
	}
	if s.fold != nil && s.cv == nil { // it was stored with no refits, and so with the fixed rule
		s.cv = &crossValidation{Names: make([]string, s.folds), Inflation: 1 + casewise.Bessel(s.folds)}
		s.cv.Freedom = casewise.TrainingFreedom(s.cv.Inflation)
	}
	scores := data.Scores{Value: s.value, Case: s.ids, Row: s.row}
	for _, class := range s.class {
		scores.Truth = append(scores.Truth, int(class))
		s.count[class&1]++
	}
	if scores.Check() != nil || s.count[0] == 0 || s.count[1] == 0 || slices.Max(s.class) > 1 {
		return nil, errors.New("the stored curve's scores are damaged")
	}
	s.clusters = clustersOf(scores)
	return s, nil
}

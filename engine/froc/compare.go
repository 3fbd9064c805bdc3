package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/internal/resample"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Compare tests the difference between two FROC curves, the first less the second,
// by resampling patients: in sensitivity if the options give At, and otherwise in
// weighted AFROC area. The curves must have one hit rule and one cap and, unless
// Pairing is "unpaired", the same images.
func Compare(ctx context.Context, a, b *Curve, options roc.Comparison) (*roc.Difference, error) {
	pairing, errPairing := suggest.Choose("Pairing", options.Pairing, "paired", "unpaired")
	_, errMethod := suggest.Choose("Method for FROC curves", options.Method, "bootstrap")
	_, errTest := roc.Test(0, 0, 0, 1, options)
	if err := errors.Join(cmp.Or(checkRates(a, options.At), b.Check()), errPairing, errMethod, errTest); err != nil {
		return nil, err
	}
	if err := checkAlike(a, b, options); err != nil {
		return nil, err
	}
	measure, reader := weightedArea, func(c *Curve) statistic {
		return func(value []float64, times counts) { _, value[0] = c.sample.areas(times) }
	}
	if rates := []float64{options.At}; options.At > 0 {
		measure, reader = a.measureAt(options.At), func(c *Curve) statistic {
			return func(value []float64, times counts) { c.sample.sensitivities(value, rates, times) }
		}
	}
	readers, values := [2]statistic{reader(a), reader(b)}, make([]float64, 2)
	readers[0](values[:1], a.sample.once())
	readers[1](values[1:], b.sample.once())
	spread := pairedSpread
	if pairing != "paired" {
		spread = unpairedSpread
	}
	variance, freedom, err := spread(ctx, [2]*Curve{a, b}, readers, options)
	if err != nil {
		return nil, err
	}
	d, err := roc.Test(values[0], values[1], math.Sqrt(variance), freedom, options)
	if err != nil {
		return nil, err
	}
	d.Apparent, d.Paired = a.Apparent || b.Apparent, pairing == "paired"
	d.Measure = roc.Labelled(measure, d.Apparent)
	d.Names = [2]string{a.Labelled(a.Name), b.Labelled(b.Name)}
	d.Notes = results.AddNotes(d.Notes, slices.Concat(a.Notes, b.Notes)...)
	d.Method = fmt.Sprintf("bootstrap by case, %d resamples", cmp.Or(options.Count, resample.DefaultCount))
	for k, c := range []*Curve{a, b} {
		if end := c.end(); end < options.At {
			const note = "The %s curve ends at %.3g false marks per image, and is taken as level from there."
			d.Notes = append(d.Notes, fmt.Sprintf(note, [2]string{"first", "second"}[k], end))
		}
	}
	return d, nil
}

func checkAlike(a, b *Curve, o roc.Comparison) error {
	switch {
	case o.Partial != nil || o.PartialTPF != nil || o.Specificity != 0 || o.Sensitivity != 0:
		return errors.New("Partial, Specificity and Sensitivity are for ROC curves; " +
			"to compare FROC curves at one point, set At")
	case a.Hit != b.Hit:
		return fmt.Errorf("the curves have unlike hit rules (%s; %s); give froc the same Hit for both", a.Hit, b.Hit)
	case a.By != b.By:
		return fmt.Errorf("one curve is by %s and the other by %s; give froc the same By for both", a.By, b.By)
	case o.At == 0 && min(a.NormalImages, b.NormalImages) == 0:
		return errors.New("no image is normal, so there is no AFROC area to compare; set At to compare sensitivities")
	}
	// A cap that the other curve's marks keep to anyway makes no difference.
	for _, pair := range [][2]*Curve{{a, b}, {b, a}} {
		limit := pair[0].MaxMarks
		overLimit := func(im image) bool { return limit > 0 && im.marks > limit }
		if at := slices.IndexFunc(pair[1].sample.images, overLimit); at >= 0 {
			im := pair[1].sample.images[at]
			return fmt.Errorf("the curves have unlike caps: one has at most %d marks per image, "+
				"but the other has %d on %s; give froc FROC{MaxMarks: %[1]d} for both", limit, im.marks, im.name)
		}
	}
	return nil
}

func checkSameImages(a, b *sample) error {
	const remedy = `; run both on one set of images or, if they share no patient, set Pairing: "unpaired"`
	for _, pair := range [][2]*sample{{a, b}, {b, a}} {
		for _, im := range pair[0].images {
			if pair[1].find(im.name) < 0 {
				return fmt.Errorf("the curves have unlike images: only one has %s%s", im.name, remedy)
			}
		}
	}
	if len(a.images) != len(b.images) {
		return fmt.Errorf("the curves have unlike images: %d and %d of them%s", len(a.images), len(b.images), remedy)
	}
	for i, im := range a.images {
		if im.truth != b.images[i].truth || a.patientOf[i] != b.patientOf[i] {
			return fmt.Errorf("the curves have unlike images: %s differs in its size, lesions or patient%s",
				im.name, remedy)
		}
	}
	return nil
}

func (s *sample) find(name string) int {
	byName := func(im image, name string) int { return strings.Compare(im.name, name) }
	at, found := slices.BinarySearchFunc(s.images, name, byName)
	if !found {
		return -1
	}
	return at
}

// pairedSpread resamples the same patients for both curves, and returns the variance of the difference.
func pairedSpread(
	ctx context.Context, curves [2]*Curve, readers [2]statistic, o roc.Comparison,
) (variance, freedom float64, err error) {
	if err := checkSameImages(curves[0].sample, curves[1].sample); err != nil {
		return 0, 0, err
	}
	variances, err := curves[0].sample.variances(ctx, o.Count, o.Seed, 0, 1, func(value []float64, times counts) {
		readers[1](value, times)
		second := value[0]
		readers[0](value, times)
		value[0] -= second
	})
	if err != nil {
		return 0, 0, err
	}
	return variances[0], float64(curves[0].PositiveCases - 1), nil
}

// unpairedSpread adds the curves' variances, with Welch's degrees of freedom.
func unpairedSpread(
	ctx context.Context, curves [2]*Curve, readers [2]statistic, o roc.Comparison,
) (variance, freedom float64, err error) {
	var shares float64
	for k, c := range curves {
		variances, err := c.sample.variances(ctx, o.Count, o.Seed, k, 1, readers[k])
		if err != nil {
			return 0, 0, err
		}
		variance, shares = variance+variances[0], shares+variances[0]*variances[0]/float64(c.PositiveCases-1)
	}
	return variance, variance * variance / shares, nil
}

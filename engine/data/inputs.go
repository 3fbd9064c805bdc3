package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Inputs are what a classifier learns about its features from the training
// rows alone: their names, and how to standardise them.
type Inputs struct {
	Names []string  `json:"names"`
	Mean  []float64 `json:"mean"` // also stands in for a missing value
	SD    []float64 `json:"sd"`   // 0 for a constant feature, which then always reads as 0

	Categories []Category `json:"categories,omitempty"`
}

// LearnInputs measures each feature over the rows where it is present.
func LearnInputs(d *Dataset) Inputs {
	in := Inputs{Names: d.Names(), Categories: learnCategories(d)}
	for _, feature := range d.features {
		mean, sd := MeanAndSD(feature)
		in.Mean, in.SD = append(in.Mean, mean), append(in.SD, sd)
	}
	return in
}

// Match returns d's features in the order of Names, without copying them, and names any
// that d lacks. A text value that training never saw reads as missing; Notes counts those.
func (in Inputs) Match(d *Dataset) ([][]float64, error) {
	narrow, err := d.Narrow(in.Names)
	if err != nil {
		return nil, err
	}
	features := slices.Clone(narrow.features)
	in.blankUnseen(d, features)
	return features, nil
}

// Narrow returns d with just the features that a classifier was trained on.
// Unlike Select, it makes the indicators of values that d does not have.
//
//cadxlab:hide
func (d *Dataset) Narrow(names []string) (*Dataset, error) {
	if d == nil {
		return nil, errors.New("the dataset is nil")
	}
	if slices.Equal(names, d.names) {
		return d, nil
	}
	features := make([][]float64, len(names))
	positions := column.NamedEach(names, d.names)
	var lacking []string
	for j, name := range names {
		var err error
		if positions[j] >= 0 {
			features[j] = d.features[positions[j]]
		} else if features[j], err = d.derived(name); err != nil {
			return nil, err
		} else if features[j] == nil {
			lacking = append(lacking, name)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(d.kept()), func(c Column) bool { return slices.Contains(names, c.Name) })
	if lacking != nil {
		return nil, fmt.Errorf("the data lacks features that the classifier was trained on: %q", lacking)
	}
	return d.withColumns(names, features, kept), nil
}

// Standard returns a value of feature j in standard units. A missing one is 0.
func (in Inputs) Standard(j int, x float64) float64 {
	if in.SD[j] == 0 || math.IsNaN(x) {
		return 0
	}
	return (x/2 - in.Mean[j]/2) / in.SD[j] * 2 // halves cannot overflow
}

// Standardise returns a copy of the matching features in standard units.
func (in Inputs) Standardise(d *Dataset) ([][]float64, error) {
	features, err := in.Match(d)
	if err != nil {
		return nil, err
	}
	standard := make([][]float64, len(features))
	for j, feature := range features {
		standard[j] = make([]float64, len(feature))
		for i, x := range feature {
			standard[j][i] = in.Standard(j, x)
		}
	}
	return standard, nil
}

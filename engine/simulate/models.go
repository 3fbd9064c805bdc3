package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/option"
)

const maxFeatures = 1_000_000

// A Model is a Binormal, XOR, Gaussians or Features.
//
//cadxlab:type Model
type Model interface {
	classes() ([]class, error)
	prior() []float64
}

// A class is an isotropic Gaussian or, if mirrored, an equal mixture of that
// Gaussian and its reflection through the origin.
type class struct {
	mean     []float64
	sd       float64
	mirrored bool
}

// Binormal has D independent features. Each is standard normal in class 0, and
// has mean A/B and standard deviation 1/B in class 1.
//
//	simulate(Binormal{D: 5, A: 0.447, B: 0.5}, 1000, 1)
//
//cadxlab:type Binormal
type Binormal struct {
	D     int       // the number of features; 1 by default
	A     float64   `zero:"ok"` // the intercept of one feature's binormal ROC curve
	B     float64   // its slope; 1 by default
	Prior []float64 // the prevalence of each class; equal by default
}

func (m Binormal) prior() []float64 { return m.Prior }

func (m Binormal) classes() ([]class, error) {
	d := cmp.Or(m.D, 1)
	b := cmp.Or(m.B, 1)
	switch {
	case d < 0 || d > maxFeatures:
		return nil, fmt.Errorf("D is %d, but must be between 1 and %d", d, maxFeatures)
	case !(b > 0) || !finite(b) || !finite(1/b):
		return nil, fmt.Errorf("B is %v, but must be a positive number", b)
	case !finite(m.A / b):
		return nil, fmt.Errorf("A is %v, but must be a finite number", m.A)
	}
	return []class{{mean: make([]float64, d), sd: 1}, {mean: slices.Repeat([]float64{m.A / b}, d), sd: 1 / b}}, nil
}

// XOR has two features and four standard normal clusters. Class 0 lies at
// (Offset, Offset) and (-Offset, -Offset), and class 1 at the other two corners.
//
//	simulate(XOR{Offset: 1.3}, 200, 1)
//
//cadxlab:type XOR
type XOR struct {
	Offset float64   `zero:"honoured"` // 1.3 by default
	Prior  []float64 // the prevalence of each class; equal by default
}

func (m XOR) prior() []float64 { return m.Prior }

func (m XOR) classes() ([]class, error) {
	o := option.Or(m.Offset, 1.3)
	if !(o >= 0) || !finite(o) {
		return nil, fmt.Errorf("Offset is %v, but must be 0 or more", o)
	}
	mirrored := o > 0 // at 0 the clusters are one
	return []class{{[]float64{o, o}, 1, mirrored}, {[]float64{o, -o}, 1, mirrored}}, nil
}

// Gaussians has one feature, which is normal in each of any number of classes.
//
//	simulate(Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}, 3000, 1)
//
//cadxlab:type Gaussians
type Gaussians struct {
	Mean  []float64 // one per class, the reference first
	SD    []float64 // one per class; all 1 by default
	Prior []float64 // the prevalence of each class; equal by default
}

func (m Gaussians) prior() []float64 { return m.Prior }

func (m Gaussians) classes() ([]class, error) {
	if len(m.Mean) < 2 {
		return nil, fmt.Errorf("Mean has %d values, but needs one for each of at least two classes", len(m.Mean))
	}
	if m.SD == nil {
		m.SD = slices.Repeat([]float64{1}, len(m.Mean))
	}
	if len(m.SD) != len(m.Mean) {
		return nil, fmt.Errorf("Mean has %d values but SD has %d; give one of each per class", len(m.Mean), len(m.SD))
	}
	classes := make([]class, len(m.Mean))
	for k, mean := range m.Mean {
		if !finite(mean) || !finite(m.SD[k]) || m.SD[k] <= 0 {
			return nil, fmt.Errorf("class %d has Mean %v and SD %v; both must be finite, and SD positive",
				k, mean, m.SD[k])
		}
		classes[k] = class{mean: []float64{mean}, sd: m.SD[k]}
	}
	return classes, nil
}

// Features has Total independent normal features of unit variance. Alone, each
// of the first Good has the AUC AzGood, and each of the others AzRest.
//
//	simulate(Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 200, 1)
//
//cadxlab:type Features
type Features struct {
	Total  int
	Good   int       `zero:"ok"`
	AzGood float64   `zero:"ok"` // needed unless Good is 0
	AzRest float64   // 0.5, pure noise, by default
	Prior  []float64 // the prevalence of each class; equal by default
}

// Areas returns each feature's own AUC.
func (m Features) Areas() ([]float64, error) {
	rest := cmp.Or(m.AzRest, 0.5)
	switch {
	case m.Total < 1 || m.Total > maxFeatures:
		return nil, fmt.Errorf("Total is %d, but must be between 1 and %d", m.Total, maxFeatures)
	case m.Good < 0 || m.Good > m.Total:
		return nil, fmt.Errorf("Good is %d, but must be between 0 and Total, %d", m.Good, m.Total)
	case m.Good > 0 && !(m.AzGood > 0 && m.AzGood < 1):
		return nil, fmt.Errorf("AzGood is %v, but must be above 0 and below 1", m.AzGood)
	case !(rest > 0 && rest < 1):
		return nil, fmt.Errorf("AzRest is %v, but must be above 0 and below 1", rest)
	}
	return append(slices.Repeat([]float64{m.AzGood}, m.Good), slices.Repeat([]float64{rest}, m.Total-m.Good)...), nil
}

func (m Features) prior() []float64 { return m.Prior }

func (m Features) classes() ([]class, error) {
	mean, err := m.Areas()
	if err != nil {
		return nil, err
	}
	for j, area := range mean {
		mean[j] = math.Sqrt2 * distuv.UnitNormal.Quantile(area) // since AUC = Φ(mean/√2)
	}
	return []class{{mean: make([]float64, m.Total), sd: 1}, {mean: mean, sd: 1}}, nil
}

// resolve checks a model and fills in its defaults.
func resolve(model Model) (classes []class, prior []float64, err error) {
	if !reflect.Indirect(reflect.ValueOf(model)).IsValid() {
		return nil, nil, errors.New("the model is nil; give a Binormal, XOR, Gaussians or Features")
	}
	if classes, err = model.classes(); err != nil {
		return nil, nil, err
	}
	if model.prior() == nil {
		return classes, slices.Repeat([]float64{1 / float64(len(classes))}, len(classes)), nil
	}
	if prior, err = data.Shares(model.prior(), len(classes)); err != nil {
		return nil, nil, fmt.Errorf("Prior: %w", err)
	}
	return classes, prior, nil
}

// describe spells a model as a cell would, without the fields that are zero.
func describe(model Model) string {
	value := reflect.Indirect(reflect.ValueOf(model))
	text := value.Type().Name() + "{"
	separator := ""
	for field, content := range value.Fields() {
		if !content.IsZero() {
			if content.CanFloat() && content.Float() == option.Zero {
				content = reflect.Zero(field.Type)
			}
			text += fmt.Sprintf("%s%s: %#v", separator, field.Name, content)
			separator = ", "
		}
	}
	return text + "}"
}

func finite(x float64) bool { return x-x == 0 }

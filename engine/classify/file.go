package classify

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/model"
)

// The formats of the classifiers' files.
var (
	LinearFormat     = model.Format{Name: "cadxlab-linear", Version: 1, Noun: "linear classifier"}
	PerceptronFormat = model.Format{Name: "cadxlab-ann", Version: 1, Noun: "network"}
)

// These have the public fields, without the methods that encode the whole.
type (
	linearFit     Linear
	perceptronFit Perceptron
)

type storedLinear struct {
	model.Header
	Fit     linearFit   `json:"fit"`
	Labels  data.Labels `json:"labels"`
	Inputs  data.Inputs `json:"inputs"`
	Weights [][]float64 `json:"weights"`
	Path    *storedPath `json:"path,omitempty"`
}

// MarshalJSON encodes the whole classifier.
func (l *Linear) MarshalJSON() ([]byte, error) {
	if l == nil || l.weights == nil {
		return nil, data.ErrUntrained
	}
	return json.Marshal(storedLinear{LinearFormat.Header(), linearFit(*l), l.labels, l.inputs, l.weights, l.path})
}

// UnmarshalJSON decodes and checks a classifier.
func (l *Linear) UnmarshalJSON(text []byte) error {
	var s storedLinear
	if err := LinearFormat.Decode(text, &s, s.check); err != nil {
		return err
	}
	*l = Linear(s.Fit)
	l.labels, l.inputs = s.Labels, s.Inputs
	l.weights, l.path = s.Weights, s.Path
	return nil
}

func (s *storedLinear) check() error {
	if err := model.CheckParts(s.Inputs, s.Labels); err != nil {
		return err
	}
	misfit := func(weights [][]float64) bool {
		return len(weights) != len(s.Labels.Classes)-1 ||
			slices.ContainsFunc(weights, func(w []float64) bool { return len(w) != 1+len(s.Inputs.Names) })
	}
	if misfit(s.Weights) {
		return errors.New("its weights do not fit its features and classes")
	}
	if p := s.Path; p != nil {
		steps := len(p.Lambda)
		uneven := len(p.Weights) != steps || len(p.Loss) > steps || len(p.SE) != len(p.Loss)
		if uneven || p.Chosen < 0 || p.Chosen >= steps || slices.ContainsFunc(p.Weights, misfit) {
			return errors.New("the lists of its path differ in length")
		}
	}
	return nil
}

type storedPerceptron struct {
	model.Header
	Fit      perceptronFit `json:"fit"`
	Labels   data.Labels   `json:"labels"`
	Inputs   data.Inputs   `json:"inputs"`
	Reshapes []mlp.Reshape `json:"terms"`
	Shape    mlp.Shape     `json:"shape"`
	Weights  []float32     `json:"weights"`
}

// MarshalJSON encodes the whole network.
func (p *Perceptron) MarshalJSON() ([]byte, error) {
	if p == nil || p.weights == nil {
		return nil, data.ErrUntrained
	}
	return json.Marshal(storedPerceptron{
		PerceptronFormat.Header(), perceptronFit(*p), p.labels, p.inputs, p.reshapes, p.shape, p.weights,
	})
}

// UnmarshalJSON decodes and checks a network.
func (p *Perceptron) UnmarshalJSON(text []byte) error {
	var s storedPerceptron
	if err := PerceptronFormat.Decode(text, &s, s.check); err != nil {
		return err
	}
	*p = Perceptron(s.Fit)
	p.labels, p.inputs = s.Labels, s.Inputs
	p.reshapes, p.shape = s.Reshapes, s.Shape
	p.weights = s.Weights
	return nil
}

func (s *storedPerceptron) check() error {
	if err := model.CheckParts(s.Inputs, s.Labels); err != nil {
		return err
	}
	hidden := s.Shape.Tanh
	switch {
	case hidden < 1 || hidden > maxHidden || s.Shape != perceptronShape(s.Inputs, s.Labels, hidden):
		return errors.New("its shape does not fit its features and classes")
	case len(s.Weights) != s.Shape.Weights() || len(s.Reshapes) != s.Shape.Inputs:
		return errors.New("its weights do not fit its shape")
	case slices.ContainsFunc(s.Reshapes, func(r mlp.Reshape) bool { return r.SD <= 0 || r.Width < 0 }):
		return errors.New("a feature's spread is not positive")
	}
	return nil
}

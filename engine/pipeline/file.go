package pipeline

import (
	"encoding/json"
	"errors"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
)

// Format is that of a pipeline's file.
var Format = model.Format{Name: "cadxlab-pipeline", Version: 1, Noun: "pipeline"}

type stored struct {
	model.Header
	steps
	Model json.RawMessage `json:"model"`
}

// MarshalJSON encodes the steps and the classifier. It refuses one of the user's own.
func (m *Model) MarshalJSON() ([]byte, error) {
	if m.Inner() == nil {
		return nil, data.ErrUntrained
	}
	inner, err := model.Marshal(m.inner)
	if err != nil {
		return nil, err
	}
	return json.Marshal(stored{Format.Header(), m.steps, inner})
}

// Decode reads what MarshalJSON wrote, with a decoder for the classifier inside it.
func Decode(text []byte, decode model.Decoder) (*Model, error) {
	var s stored
	if err := Format.Decode(text, &s, s.check); err != nil {
		return nil, err
	}
	inner, err := decode(s.Model)
	if err != nil {
		return nil, err
	}
	return &Model{s.steps, inner}, nil
}

func (s *stored) check() error {
	if len(s.Names) == 0 || s.Model == nil {
		return errors.New("it has no features or no classifier")
	}
	if s.ComBat == nil {
		return nil
	}
	for _, scanner := range s.ComBat.Scanners {
		if len(scanner.Scale) != len(s.Names) || len(scanner.Shift) != len(s.Names) {
			return errors.New("its lists of features differ in length")
		}
	}
	return nil
}

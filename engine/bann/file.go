package bann

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/model"
)

// Format is that of a network's file.
var Format = model.Format{Name: "cadxlab-bann", Version: 1, Noun: "network"}

// summary is a Network without its methods, and so with the default encoding.
type summary Network

type stored struct {
	model.Header
	Fit    summary     `json:"fit"`
	Labels data.Labels `json:"labels"`
	Inputs data.Inputs `json:"inputs"`
	Terms  []term      `json:"terms,omitempty"`
	Shape  mlp.Shape   `json:"shape"`
	Draws  [][]byte    `json:"draws"` // little-endian float32
}

// MarshalJSON encodes the whole network, in the format that Save writes.
func (n *Network) MarshalJSON() ([]byte, error) {
	if n == nil || n.draws == nil {
		return nil, data.ErrUntrained
	}
	s := stored{Format.Header(), summary(*n), n.labels, n.inputs, n.terms, n.shape, nil}
	for _, w := range n.draws {
		encoded, err := binary.Append(nil, binary.LittleEndian, w)
		if err != nil {
			return nil, err
		}
		s.Draws = append(s.Draws, encoded)
	}
	return json.MarshalIndent(s, "", " ")
}

// UnmarshalJSON decodes and checks a network.
func (n *Network) UnmarshalJSON(text []byte) error {
	var s stored
	var loaded Network
	err := Format.Decode(text, &s, func() (err error) {
		loaded = Network(s.Fit)
		loaded.labels, loaded.inputs = s.Labels, s.Inputs
		loaded.terms, loaded.shape = s.Terms, s.Shape
		if err := loaded.checkParts(); err != nil {
			return err
		}
		loaded.draws, err = decodeDraws(s.Draws, s.Shape.Weights())
		return err
	})
	if err != nil {
		return err
	}
	if len(loaded.labels.Notes) == 0 { // the first files held none
		loaded.addNotes()
	}
	*n = loaded
	return nil
}

func (n *Network) checkParts() error {
	if err := model.CheckParts(n.inputs, n.labels); err != nil {
		return err
	}
	s, features := n.shape, len(n.inputs.Names)
	want := mlp.Shape{Inputs: features, Direct: directLines(n.terms), Tanh: s.Tanh, Hyperbola: s.Hyperbola}
	want = want.WithClasses(len(n.labels.Classes), s.Softmax)
	if n.Method == Evidence {
		want.Direct = 1
	}
	switch {
	case len(n.Relevance) != features || n.terms != nil && len(n.terms) != features:
		return errors.New("its lists of features differ in length")
	case s != want || min(s.Tanh, s.Hyperbola) < 0 || max(s.Tanh, s.Hyperbola) > maxHidden || s.Hidden() == 0:
		return errors.New("its shape does not fit its features and classes")
	case slices.ContainsFunc(n.terms, func(t term) bool { return t.SD <= 0 || t.Spread <= 0 || t.Width < 0 }):
		return errors.New("a feature's spread is not positive")
	}
	return nil
}

func decodeDraws(encoded [][]byte, weights int) ([][]float32, error) {
	if len(encoded) == 0 {
		return nil, errors.New("it has no weights")
	}
	draws := make([][]float32, len(encoded))
	for t, content := range encoded {
		if len(content) != 4*weights {
			return nil, fmt.Errorf("draw %d has %d bytes, but %d weights need %d",
				t+1, len(content), weights, 4*weights)
		}
		draws[t] = make([]float32, weights)
		for i := range draws[t] {
			w := math.Float32frombits(binary.LittleEndian.Uint32(content[4*i:]))
			if math.IsNaN(float64(w)) || math.IsInf(float64(w), 0) {
				return nil, fmt.Errorf("draw %d has the weight %v", t+1, w)
			}
			draws[t][i] = w
		}
	}
	return draws, nil
}

// Save writes a network as JSON, whole or not at all.
func Save(path string, n *Network) error { return model.Write(path, n) }

// Load reads a network that save wrote. It gives exactly the same scores.
//
//	save(tempFile("net.json"), trainBANN(simulate(XOR{}, 100, 1)))
//	loadBANN(tempFile("net.json"))
//
//cadxlab:verb loadBANN
func Load(ctx context.Context, path string) (*Network, error) {
	return model.Read(ctx, path, model.Unmarshal[Network])
}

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
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

const (
	format        = "cadxlab-bann"
	formatVersion = 1
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// summary is a Network without its methods, and so with the default encoding.
type summary Network

type stored struct {
	header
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
	s := stored{header{format, formatVersion}, summary(*n), n.labels, n.inputs, n.terms, n.shape, nil}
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
	err := json.Unmarshal(text, &s) // it fills the header even if other fields have changed type
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return fmt.Errorf("it is not a saved network, or is cut short: %w", err)
	case s.Format != format:
		return errors.New("it is not a saved network")
	case s.Version > formatVersion:
		return fmt.Errorf("it has format version %d, and this cadxlab reads up to %d; upgrade cadxlab", s.Version, formatVersion)
	}
	loaded := Network(s.Fit)
	loaded.labels, loaded.inputs, loaded.terms, loaded.shape = s.Labels, s.Inputs, s.Terms, s.Shape
	if err == nil {
		err = loaded.checkParts()
	}
	if err == nil {
		loaded.draws, err = decodeDraws(s.Draws, s.Shape.Weights())
	}
	if err != nil {
		return fmt.Errorf("the network is damaged: %w", err)
	}
	*n = loaded
	return nil
}

func (n *Network) checkParts() error {
	s, features, classes := n.shape, len(n.inputs.Names), len(n.labels.Classes)
	if _, err := data.Shares(n.labels.Prior, classes); err != nil {
		return err
	}
	want := mlp.Shape{Inputs: features, Direct: directLines(n.terms), Tanh: s.Tanh, Hyperbola: s.Hyperbola}.WithClasses(classes, s.Softmax)
	if n.Method == Evidence {
		want.Direct = 1
	}
	switch {
	case features == 0 || len(n.inputs.Mean) != features || len(n.inputs.SD) != features || len(n.Relevance) != features || n.terms != nil && len(n.terms) != features:
		return errors.New("its lists of features differ in length")
	case classes < 2 || s != want || min(s.Tanh, s.Hyperbola) < 0 || max(s.Tanh, s.Hyperbola) > maxHidden || s.Hidden() == 0:
		return errors.New("its shape does not fit its features and classes")
	case slices.Min(n.inputs.SD) < 0 || slices.ContainsFunc(n.terms, func(t term) bool { return t.SD <= 0 || t.Spread <= 0 || t.Width < 0 }):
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
			return nil, fmt.Errorf("draw %d has %d bytes, but %d weights need %d", t+1, len(content), weights, 4*weights)
		}
		draws[t] = make([]float32, weights)
		for i := range draws[t] {
			w := math.Float32frombits(binary.LittleEndian.Uint32(content[4*i:]))
			if draws[t][i] = w; w-w != 0 {
				return nil, fmt.Errorf("draw %d has the weight %v", t+1, w)
			}
		}
	}
	return draws, nil
}

// Save writes a network as JSON, whole or not at all.
func Save(path string, n *Network) error {
	text, err := n.MarshalJSON()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(text, '\n'))
}

// Load reads a network that save wrote. It gives the very same scores.
//
//	save("net.json", trainBANN(simulate(XOR{}, 100, 1)))
//	loadBANN("net.json")
//
//cadxlab:verb loadBANN
func Load(ctx context.Context, path string) (*Network, error) {
	text, err := inputs.ReadText(ctx, path)
	if err != nil {
		return nil, err
	}
	n := new(Network)
	if err := n.UnmarshalJSON(text); err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return n, nil
}

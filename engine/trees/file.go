package trees

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
)

// Format is that of an ensemble's file.
var Format = model.Format{Name: "cadxlab-trees", Version: 1, Noun: "ensemble of trees"}

// fit has an Ensemble's public fields, without the methods that encode the whole.
type fit Ensemble

type stored struct {
	model.Header
	Fit    fit          `json:"fit"`
	Labels data.Labels  `json:"labels"`
	Inputs data.Inputs  `json:"inputs"`
	Shares bool         `json:"shares"`
	Base   []float64    `json:"base"`
	Trees  []storedTree `json:"trees"`
}

type storedTree struct {
	Class      int       `json:"class"`
	Features   []int32   `json:"features"`   // one for each node
	Next       []int32   `json:"next"`       // likewise
	Thresholds []float64 `json:"thresholds"` // one for each split
	Values     []float64 `json:"values"`
}

// MarshalJSON encodes the whole ensemble.
func (e *Ensemble) MarshalJSON() ([]byte, error) {
	if e == nil || e.base == nil {
		return nil, data.ErrUntrained
	}
	s := stored{Format.Header(), fit(*e), e.labels, e.inputs, e.shares, e.base, make([]storedTree, len(e.trees))}
	for at, t := range e.trees {
		own := storedTree{Class: t.Class, Thresholds: []float64{}, Values: t.Values}
		for _, n := range t.Nodes {
			own.Features = append(own.Features, n.Feature)
			own.Next = append(own.Next, n.Next)
			if n.Feature != Leaf {
				own.Thresholds = append(own.Thresholds, n.Threshold)
			}
		}
		s.Trees[at] = own
	}
	return json.Marshal(s)
}

// UnmarshalJSON decodes and checks an ensemble.
func (e *Ensemble) UnmarshalJSON(text []byte) error {
	var s stored
	return Format.Decode(text, &s, func() error {
		if err := model.CheckParts(s.Inputs, s.Labels); err != nil {
			return err
		}
		if len(s.Base) != len(s.Labels.Classes) || len(s.Fit.Gain) != len(s.Inputs.Names) || len(s.Trees) == 0 {
			return errors.New("its lists do not fit its features and classes")
		}
		loaded := Ensemble(s.Fit)
		loaded.labels, loaded.inputs = s.Labels, s.Inputs
		loaded.shares, loaded.base = s.Shares, s.Base
		for at, own := range s.Trees {
			t, ok := s.restore(own)
			if !ok {
				return fmt.Errorf("the nodes of tree %d do not fit together", at+1)
			}
			loaded.trees = append(loaded.trees, t)
		}
		*e = loaded
		return nil
	})
}

// restore checks that every node but the root has one parent, which comes before it, and
// that every position is within its list.
func (s *stored) restore(own storedTree) (Tree, bool) {
	t := Tree{Nodes: make([]Node, len(own.Features)), Values: own.Values, Class: own.Class, Width: 1}
	if s.Shares {
		t.Width = len(s.Base) - 1
	}
	if len(t.Nodes) == 0 || len(own.Next) != len(t.Nodes) || t.Class < 0 || t.Class > len(s.Base)-t.Width {
		return t, false
	}
	thresholds := own.Thresholds
	hasParent := make([]bool, len(t.Nodes))
	for at, feature := range own.Features {
		t.Nodes[at] = Node{Feature: feature, Next: own.Next[at]}
		next := int(own.Next[at])
		switch {
		case hasParent[at] != (at > 0):
			return t, false
		case feature == Leaf && next >= 0 && next+t.Width <= len(t.Values):
			continue
		case feature < 0 || int(feature) >= len(s.Inputs.Names) || len(thresholds) == 0:
			return t, false
		case next <= at || next+1 >= len(t.Nodes) || hasParent[next] || hasParent[next+1]:
			return t, false
		}
		hasParent[next], hasParent[next+1] = true, true
		t.Nodes[at].Threshold, thresholds = thresholds[0], thresholds[1:]
	}
	return t, len(thresholds) == 0
}

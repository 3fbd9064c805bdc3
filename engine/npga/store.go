package npga

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	contract "github.com/cadxlab/cadxlab/engine/model"
)

// The formats of the files.
var (
	FrontFormat  = contract.Format{Name: "cadxlab-front", Version: 1, Noun: "front"}
	MemberFormat = contract.Format{Name: "cadxlab-front-member", Version: 1, Noun: "member of a front"}
)

// header is what a stored front or member starts with.
type header struct {
	contract.Header
	Inputs  data.Inputs `json:"inputs"`
	Classes []string    `json:"classes"`
	Hidden  int         `json:"hidden"`
	Seen    *data.Seen  `json:"seen,omitempty"`
}

// parameters are what tells one member of a front from another.
type parameters struct {
	Rules      []Rule    `json:"rules,omitzero"`
	Parameters []float64 `json:"parameters,omitzero"`
}

type storedMember struct {
	header
	parameters
	Point Point `json:"point"`
}

type storedFront struct {
	header
	Name           string        `json:"name"`
	Counts         []int         `json:"counts"`
	ComplexityUnit float64       `json:"complexityUnit"`
	Members        []storedEntry `json:"members"`
}

type storedEntry struct {
	parameters
	Cost genetic.Point `json:"cost"`
}

func (m *Member) header(format contract.Format) (header, error) {
	if m.call != nil {
		return header{}, errors.New("a Custom member holds a function, which cannot be saved; keep its Parameters")
	}
	return header{format.Header(), m.inputs, m.classes, m.hidden, m.seen}, nil
}

func (h header) member(p parameters, point Point) (*Member, error) {
	n := len(h.Inputs.Names)
	if n == 0 || len(h.Inputs.Mean) != n || len(h.Inputs.SD) != n || len(h.Classes) > maxClasses ||
		h.Hidden < 0 || h.Hidden > maxHidden || p.Rules != nil && len(h.Classes) != 2 {
		return nil, errors.New("its features, classes and sizes do not fit together")
	}
	m := &Member{
		Point: point, Rules: p.Rules, Parameters: p.Parameters,
		inputs: h.Inputs, classes: h.Classes, hidden: h.Hidden, seen: h.Seen,
	}
	return m, m.check()
}

// MarshalJSON writes the member with a format version. It refuses a Custom one.
func (m *Member) MarshalJSON() ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	h, err := m.header(MemberFormat)
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedMember{h, parameters{m.Rules, m.Parameters}, m.Point})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Member) UnmarshalJSON(text []byte) error {
	var stored storedMember
	return MemberFormat.Decode(text, &stored, func() error {
		stored.Point.Apparent = true // it is of the training rows
		read, err := stored.member(stored.parameters, stored.Point)
		if err == nil {
			*m = *read
		}
		return err
	})
}

// MarshalJSON writes the members, without the history. It refuses a Custom front.
func (f *Front) MarshalJSON() ([]byte, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	h, err := f.Members[0].header(FrontFormat)
	if err != nil {
		return nil, err
	}
	stored := storedFront{header: h, Name: f.Name, Counts: f.objectives.counts, ComplexityUnit: f.objectives.unit}
	for i, m := range f.Members {
		stored.Members = append(stored.Members, storedEntry{parameters{m.Rules, m.Parameters}, f.costs[i]})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (f *Front) UnmarshalJSON(text []byte) error {
	var stored storedFront
	return FrontFormat.Decode(text, &stored, func() error { return f.restore(&stored) })
}

func (f *Front) restore(stored *storedFront) error {
	const maxRows = 1 << 28
	damaged := errors.New("its members do not fit its counts")
	classes := len(stored.Counts)
	if len(stored.Members) == 0 || classes < 2 || classes != len(stored.Classes) || classes > maxClasses ||
		slices.Min(stored.Counts) < 1 || slices.Max(stored.Counts) > maxRows {
		return damaged
	}
	o := objectives{stored.Classes, stored.Counts, stored.ComplexityUnit}
	var members []*Member
	var costs []genetic.Point
	for _, entry := range stored.Members {
		for k, count := range o.counts {
			if entry.Cost[k] < 0 || int(entry.Cost[k]) > count {
				return damaged
			}
		}
		m, err := stored.member(entry.parameters, o.point(entry.Cost))
		if err != nil {
			return err
		}
		members = append(members, m)
		costs = append(costs, entry.Cost)
	}
	if !slices.IsSortedFunc(costs, func(a, b genetic.Point) int { return slices.Compare(a[:], b[:]) }) {
		return damaged
	}
	*f = *newFront(stored.Name, o, members, costs)
	return nil
}

// LoadFront reads a front that save wrote as .json. It has the same members, and no history.
//
//	save(tempFile("front.json"), npga(simulate(XOR{}, 100, 1), Rules{}))
//	loadFront(tempFile("front.json")).At(0.9)
//
//cadxlab:verb loadFront
func LoadFront(ctx context.Context, path string) (*Front, error) {
	return contract.Read(ctx, path, contract.Unmarshal[Front])
}

// LoadMember reads one member of a front, which save wrote as .json.
//
//	save(tempFile("rules.json"), npga(simulate(XOR{}, 100, 1), Rules{}).At(0.9))
//	loadMember(tempFile("rules.json"))
//
//cadxlab:verb loadMember
func LoadMember(ctx context.Context, path string) (*Member, error) {
	return contract.Read(ctx, path, contract.Unmarshal[Member])
}

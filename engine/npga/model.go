package npga

import (
	"context"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	contract "github.com/cadxlab/cadxlab/engine/model"
)

// Names returns the features' names.
func (m *Member) Names() []string {
	if m == nil {
		return nil
	}
	return slices.Clone(m.inputs.Names)
}

// Classes returns the classes' names, the reference first.
func (m *Member) Classes() []string {
	if m == nil {
		return nil
	}
	return slices.Clone(m.classes)
}

// Posterior always fails, since a member is trained for its calls and not for probabilities.
func (m *Member) Posterior(context.Context, *data.Dataset) ([][]float64, error) {
	return nil, contract.ErrNoProbabilities
}

func (f *Front) first() *Member {
	if f == nil || len(f.Members) == 0 {
		return nil
	}
	return f.Members[0]
}

// Names returns the features' names.
func (f *Front) Names() []string { return f.first().Names() }

// Classes returns the classes' names, the reference first.
func (f *Front) Classes() []string { return f.first().Classes() }

// Posterior always fails, since the members' votes are not probabilities.
func (f *Front) Posterior(context.Context, *data.Dataset) ([][]float64, error) {
	return nil, contract.ErrNoProbabilities
}

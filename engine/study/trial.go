package study

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A Trial is one repeat at one point of a grid.
//
//cadxlab:type Trial
type Trial struct {
	Seed   int // depends on the study's seed, the parameters that are not Common, and the repeat
	Repeat int `zero:"ok"` // counted from 0

	design *design
	point  int
}

// A TrialFunc computes one trial's results. It runs in parallel, and is skipped
// if a journal has its results.
//
//cadxlab:type TrialFunc
type TrialFunc func(ctx context.Context, t Trial) (frame.Row, error)

// SeedFor returns a further seed for this trial, such as one for its test data. Each name gives another seed.
func (t Trial) SeedFor(name string) int { return shortSeed(seed.Mix(t.Seed, "trial "+name)) }

// Int returns a parameter that is a whole number.
func (t Trial) Int(name string) (int, error) {
	c, err := t.value(name, frame.NumberKind)
	if err == nil && (c.Number != math.Trunc(c.Number) || math.Abs(c.Number) > 1<<53) {
		return 0, fmt.Errorf("parameter %q is %v, not a whole number; read it with Float", name, c)
	}
	return int(c.Number), err
}

// Float returns a parameter that is a number.
func (t Trial) Float(name string) (float64, error) {
	c, err := t.value(name, frame.NumberKind)
	return c.Number, err
}

// String returns a parameter that is a string.
func (t Trial) String(name string) (string, error) {
	c, err := t.value(name, frame.TextKind)
	return c.Text, err
}

// Bool returns a parameter that is true or false.
func (t Trial) Bool(name string) (bool, error) {
	c, err := t.value(name, frame.BoolKind)
	return c.Number != 0, err
}

func (t Trial) value(name string, kind frame.Kind) (frame.Cell, error) {
	if t.design == nil {
		return frame.Cell{}, errors.New("this Trial has no parameters; only sweep makes one that has")
	}
	for j := range t.design.axes {
		a := &t.design.axes[j]
		if a.name != name {
			continue
		}
		c := a.at(t.point)
		if c.Kind != kind {
			reader := map[frame.Kind]string{
				frame.NumberKind: "Int or Float",
				frame.TextKind:   "String",
				frame.BoolKind:   "Bool",
			}
			return frame.Cell{}, fmt.Errorf("parameter %q is %s; read it with %s", name, spell(c), reader[c.Kind])
		}
		return c, nil
	}
	return frame.Cell{}, suggest.Unknown("parameter", name, t.design.names())
}

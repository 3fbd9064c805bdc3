package roc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
)

const formatVersion = 1

var errDamaged = errors.New("the stored curve is damaged")

// AppendCurve appends a curve, with the scores behind it, in a form that
// ParseCurve reads. The first byte is the format's version.
func AppendCurve(b []byte, c *Curve) []byte {
	w := &codec{bytes: append(b, formatVersion)}
	w.curve(c, true)
	return w.bytes
}

// ParseCurve reads exactly what AppendCurve wrote.
func ParseCurve(b []byte) (*Curve, error) {
	if len(b) == 0 || b[0] == 0 {
		return nil, errDamaged
	}
	if b[0] > formatVersion {
		return nil, fmt.Errorf("the curve is stored in format %d, but this release reads up to %d; update cadxlab", b[0], formatVersion)
	}
	r, c := &codec{bytes: b[1:], reading: true}, new(Curve)
	r.curve(c, true)
	if r.failed || len(r.bytes) > 0 {
		return nil, errDamaged
	}
	return c, nil
}

// A codec reads or writes, so that one list of fields defines the format.
type codec struct {
	bytes           []byte
	reading, failed bool
}

func (k *codec) curve(c *Curve, outermost bool) {
	k.strings(&c.Name, &c.Kind, &c.Method)
	k.floats(&c.AUC, &c.SE, &c.Low, &c.High, &c.Level, &c.P, &c.A, &c.B, &c.SEA, &c.SEB, &c.C, &c.Da, &c.LogLikelihood)
	k.ints(&c.Rows, &c.Cases, &c.Negatives, &c.Positives)
	k.flag(&c.proper)
	list(k, &c.FoldAUC, k.float)
	list(k, &c.Notes, k.string)
	if present(k, &c.Band) {
		list(k, &c.Band.FPF, k.float)
		list(k, &c.Band.Low, k.float)
		list(k, &c.Band.High, k.float)
	}
	fromScores := c.sample != nil && c.empirical == nil
	if k.flag(&fromScores); fromScores {
		k.scores(c)
		return
	}
	list(k, &c.FPF, k.float)
	list(k, &c.TPF, k.float)
	list(k, &c.Threshold, k.float)
	if outermost && present(k, &c.empirical) {
		if k.curve(c.empirical, false); k.reading {
			c.sample = c.empirical.sample
		}
	}
	k.failed = k.failed || len(c.FPF) != len(c.TPF)
}

// scores stores the rows in place of the points, which follow from them exactly.
func (k *codec) scores(c *Curve) {
	var s data.Scores
	var fold []int
	var folds int
	var wald bool
	if !k.reading {
		s, fold, folds, wald = c.sample.scores(), c.sample.fold, c.sample.folds, c.sample.wald
	}
	list(k, &s.Value, k.float)
	list(k, &s.Truth, k.int)
	list(k, &s.Case, k.string)
	list(k, &s.Row, k.int)
	list(k, &fold, k.int)
	k.string(&s.Source)
	k.int(&folds)
	k.flag(&wald)
	if !k.reading || k.failed {
		return
	}
	if fold != nil {
		s.Validation = &data.Validation{Fold: fold, Names: make([]string, min(max(folds, 0), len(c.FoldAUC)))}
	}
	rows, err := newSample(s)
	if k.failed = err != nil; !k.failed {
		rows.wald = wald
		c.setSample(rows)
		c.trace()
	}
}

func (k *codec) take(n int) []byte {
	if n < 0 || n > len(k.bytes) {
		k.failed, k.bytes = true, nil
		return nil
	}
	taken := k.bytes[:n]
	k.bytes = k.bytes[n:]
	return taken
}

func (k *codec) int(x *int) {
	if !k.reading {
		k.bytes = binary.AppendVarint(k.bytes, int64(*x))
		return
	}
	value, size := binary.Varint(k.bytes)
	*x, k.failed = int(value), k.failed || size == 0
	k.take(size)
}

func (k *codec) float(x *float64) {
	if !k.reading {
		k.bytes = binary.LittleEndian.AppendUint64(k.bytes, math.Float64bits(*x))
	} else if b := k.take(8); b != nil {
		*x = math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
}

func (k *codec) string(x *string) {
	n := len(*x)
	if k.int(&n); k.reading {
		*x = string(k.take(n))
	} else {
		k.bytes = append(k.bytes, *x...)
	}
}

func (k *codec) flag(x *bool) {
	n := one(*x)
	if k.int(&n); k.reading {
		*x = n != 0
	}
}

func (k *codec) ints(values ...*int)       { each(values, k.int) }
func (k *codec) floats(values ...*float64) { each(values, k.float) }
func (k *codec) strings(values ...*string) { each(values, k.string) }

func each[T any](values []*T, item func(*T)) {
	for _, x := range values {
		item(x)
	}
}

func list[T any](k *codec, values *[]T, item func(*T)) {
	n := len(*values)
	if k.int(&n); k.reading && n != 0 {
		if n < 0 || n > len(k.bytes) {
			k.take(-1)
			return
		}
		*values = make([]T, n)
	}
	for i := range *values {
		item(&(*values)[i])
	}
}

func present[T any](k *codec, pointer **T) bool {
	is := *pointer != nil
	if k.flag(&is); is && k.reading {
		*pointer = new(T)
	}
	return is
}

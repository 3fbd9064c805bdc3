package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A Trial is one finished trial.
type Trial struct {
	Repeat, Seed   int
	Point, Results []Field // each in order of name
}

// A Field is a named value.
type Field struct {
	Name string
	frame.Cell
}

// The tags of values.
const (
	numberTag = 'n'
	textTag   = 's'
	boolTag   = 'b'
	curveTag  = 'c'
)

// AppendFields encodes fields. Equal fields give equal bytes in every release.
func AppendFields(b []byte, fields []Field) []byte {
	b = binary.AppendUvarint(b, uint64(len(fields)))
	for _, f := range fields {
		b = appendSized(b, f.Name)
		switch f.Kind {
		case frame.NumberKind:
			b = binary.LittleEndian.AppendUint64(append(b, numberTag), math.Float64bits(f.Number))
		case frame.TextKind:
			b = appendSized(append(b, textTag), f.Text)
		case frame.BoolKind:
			b = append(b, boolTag, byte(f.Number))
		case frame.CurveKind:
			b = appendSized(append(b, curveTag), roc.AppendCurve(nil, f.Curve.(*roc.Curve)))
		}
	}
	return b
}

func appendSized[T string | []byte](b []byte, content T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(content))), content...)
}

// appendTrial encodes a trial that finished when its writer had recorded so many files.
func appendTrial(b []byte, files int, t *Trial) []byte {
	for _, n := range [...]int{files, t.Repeat, t.Seed} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return AppendFields(AppendFields(b, t.Point), t.Results)
}

// A decoder reads trials into one Trial, and shares the short strings that they repeat.
type decoder struct {
	rest    []byte
	err     error
	trial   Trial
	strings map[string]string
	curves  bool // whether to decode curves, or leave them nil
}

var errMalformed = errors.New("a record has a right checksum but malformed content")

func (d *decoder) decode(body []byte) (files int, t *Trial, err error) {
	d.rest, t = body, &d.trial
	files = d.count()
	t.Repeat = d.count()
	t.Seed = d.count()
	t.Point = d.fields(t.Point[:0])
	t.Results = d.fields(t.Results[:0])
	return files, t, d.err
}

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > math.MaxInt64 {
		d.rest, d.err = nil, errMalformed
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// take returns the next n bytes, or after a failure, eight zeros.
func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		d.rest, d.err = nil, errMalformed
		return make([]byte, 8)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) text() string {
	const mostShared = 1 << 14
	content := d.take(d.count())
	text, ok := d.strings[string(content)]
	if !ok {
		text = string(content)
		if len(d.strings) < mostShared {
			d.strings[text] = text
		}
	}
	return text
}

func (d *decoder) fields(fields []Field) []Field {
	for n := d.count(); n > 0 && d.err == nil; n-- {
		f := Field{Name: d.text()}
		switch d.take(1)[0] {
		case numberTag:
			f.Number = math.Float64frombits(binary.LittleEndian.Uint64(d.take(8)))
		case textTag:
			f.Kind, f.Text = frame.TextKind, d.text()
		case boolTag:
			f.Kind = frame.BoolKind
			f.Number = float64(d.take(1)[0])
		case curveTag:
			f.Cell = d.curve()
		default:
			d.err = errMalformed
		}
		fields = append(fields, f)
	}
	return fields
}

func (d *decoder) curve() frame.Cell {
	content := d.take(d.count())
	if d.err != nil || !d.curves {
		return frame.Cell{Kind: frame.CurveKind}
	}
	curve, err := roc.ParseCurve(content)
	if err != nil {
		d.err = fmt.Errorf("a stored curve: %w", err)
		return frame.Cell{}
	}
	return frame.Cell{Kind: frame.CurveKind, Number: curve.AUC, Curve: curve}
}

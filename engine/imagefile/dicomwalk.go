package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/suyashkumar/dicom/pkg/tag"
)

const (
	undefinedLength = 0xffffffff
	delimiterGroup  = 0xfffe
	maxNesting      = 64
	maxValueBytes   = 1024 // of the elements that are read; none may be longer by the standard
)

var errDamagedDICOM = errors.New("the DICOM header is damaged; export the image again")

// A walker steps over DICOM's elements, holding every length to what is left of
// the file. The library that reads values allocates whatever a length claims, so
// it sees only the short elements that a walker picked out.
type walker struct {
	r        *bufio.Reader
	left     int64
	order    binary.ByteOrder
	implicit bool
}

type element struct {
	tag    tag.Tag
	vr     string // "" if implicit
	length uint32
}

// take returns the next few bytes, which are good until the next call.
func (w *walker) take(n int) ([]byte, error) {
	b, err := w.r.Peek(n)
	if err == nil {
		_, err = w.r.Discard(n)
		w.left -= int64(n)
	}
	return b, err
}

func (w *walker) next() (element, error) {
	b, err := w.take(8)
	if err != nil {
		return element{}, err
	}
	e := element{tag: tag.Tag{Group: w.order.Uint16(b), Element: w.order.Uint16(b[2:])}, length: w.order.Uint32(b[4:])}
	if !w.implicit && e.tag.Group != delimiterGroup {
		if !isVR(b[4:6]) {
			return element{}, errDamagedDICOM
		}
		e.vr, e.length = string(b[4:6]), uint32(w.order.Uint16(b[6:]))
		switch e.vr {
		case "OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV":
			if b, err = w.take(4); err != nil {
				return element{}, err
			}
			e.length = w.order.Uint32(b)
		}
	}
	if e.length != undefinedLength && int64(e.length) > w.left {
		return element{}, errTruncated
	}
	return e, nil
}

func isVR(b []byte) bool { return b[0]-'A' < 26 && b[1]-'A' < 26 }

// isFunctionalGroup names the sequences of an enhanced image whose elements are read.
func isFunctionalGroup(t tag.Tag) bool {
	return t == tag.PixelMeasuresSequence || t == tag.FrameAnatomySequence || t == tag.FramePixelDataPropertiesSequence
}

// skip passes over an element's value, and shows visit, if it is not nil, each
// short value within it.
func (w *walker) skip(e element, depth int, visit func(tag.Tag, []byte)) error {
	nests := e.length == undefinedLength ||
		visit != nil && (depth == 0 || e.tag == tag.Item || isFunctionalGroup(e.tag))
	switch {
	case depth > 2*maxNesting: // a sequence and its item make one level
		return fmt.Errorf("its DICOM sequences nest deeper than the limit of %d", maxNesting)
	case !nests && visit != nil && e.length <= maxValueBytes:
		value, err := w.take(int(e.length))
		visit(e.tag, value)
		return err
	case !nests:
		w.left -= int64(e.length)
		_, err := w.r.Discard(int(e.length))
		return err
	}
	if e.vr == "UN" { // whose contents are always implicit
		defer func(order binary.ByteOrder) { w.order, w.implicit = order, false }(w.order)
		w.order, w.implicit = binary.LittleEndian, true
	}
	for end := w.left - int64(e.length); e.length == undefinedLength || w.left > end; {
		inner, err := w.next()
		if err != nil || inner.tag == tag.ItemDelimitationItem || inner.tag == tag.SequenceDelimitationItem {
			return err
		}
		if err := w.skip(inner, depth+1, visit); err != nil {
			return err
		}
	}
	return nil
}

// transferSyntax reads the file's meta elements, and returns "" if they name none.
func (w *walker) transferSyntax() (syntax string, err error) {
	for {
		if group, _ := w.r.Peek(2); string(group) != "\x02\x00" {
			return syntax, nil
		}
		e, err := w.next()
		if err != nil {
			return "", err
		}
		if e.tag != tag.TransferSyntaxUID || e.length > maxValueBytes {
			err = w.skip(e, 0, nil)
		} else {
			var value []byte
			value, err = w.take(int(e.length))
			syntax = string(bytes.Trim(value, "\x00 "))
		}
		if err != nil {
			return "", err
		}
	}
}

// fragments joins the pieces of encapsulated pixel data, after the table of offsets.
func (w *walker) fragments() ([]byte, error) {
	var joined []byte
	for first := true; ; first = false {
		e, err := w.next()
		switch {
		case err != nil:
			return nil, err
		case e.tag == tag.SequenceDelimitationItem:
			return joined, nil
		case e.tag != tag.Item || e.length == undefinedLength || len(joined)+int(e.length) > maxStreamBytes:
			return nil, errDamagedDICOM
		case first:
			err = w.skip(e, 0, nil)
		default:
			start := len(joined)
			joined = slices.Grow(joined, int(e.length))[:start+int(e.length)]
			_, err = io.ReadFull(w.r, joined[start:])
			w.left -= int64(e.length)
		}
		if err != nil {
			return nil, err
		}
	}
}

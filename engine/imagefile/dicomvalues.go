package imagefile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
)

// attributes are the elements before the pixels that say how to read them. No
// error or output quotes their text, which in a damaged file could be anyone's name.
type attributes struct {
	values   map[tag.Tag]dicom.Value
	viewCode string
	pixels   element
}

func isWanted(t tag.Tag) bool {
	switch t {
	case tag.PatientName, tag.PatientID, tag.StudyInstanceUID, tag.Laterality, tag.ImageLaterality, tag.ViewPosition,
		tag.PixelSpacing, tag.ImagerPixelSpacing, tag.NominalScannedPixelSpacing, tag.RescaleIntercept, tag.RescaleSlope,
		tag.SamplesPerPixel, tag.PhotometricInterpretation, tag.NumberOfFrames, tag.Rows, tag.Columns,
		tag.BitsAllocated, tag.BitsStored, tag.HighBit, tag.PixelRepresentation:
		return true
	}
	return false
}

// readAttributes walks up to the pixel data's value.
func readAttributes(w *walker) (*attributes, error) {
	a, picked := &attributes{values: map[tag.Tag]dicom.Value{}}, map[tag.Tag][]byte{}
	for {
		if _, err := w.r.Peek(1); errors.Is(err, io.EOF) && picked[tag.Rows] == nil {
			return nil, errNoPixels
		}
		e, err := w.next()
		switch {
		case err != nil:
		case e.tag == tag.PixelData:
			a.pixels = e
			return a, a.parse(w, picked)
		case e.tag == tag.FloatPixelData || e.tag == tag.DoubleFloatPixelData:
			err = errors.New("its pixels are floating-point numbers; save them as 8 or 16 bits")
		case e.tag == tag.ModalityLUTSequence && e.length != 0:
			err = errors.New("its values pass through a modality look-up table, which is not supported; apply it with pydicom's apply_modality_lut")
		case e.tag == tag.ViewCodeSequence:
			err = w.skip(e, 0, func(t tag.Tag, value []byte) {
				if t == tag.CodeValue && a.viewCode == "" {
					a.viewCode = strings.TrimSpace(string(value))
				}
			})
		case isWanted(e.tag) && e.length > 0 && e.length <= maxValueBytes:
			var value []byte
			value, err = w.take(int(e.length))
			picked[e.tag] = slices.Clone(value)
		default:
			err = w.skip(e, 0, nil)
		}
		if err != nil {
			return nil, err
		}
	}
}

var errNoPixels = noPixels{}

type noPixels struct{}

func (noPixels) Error() string {
	return "the DICOM file has no pixels: it is a report or an index, or else it is truncated"
}

func (noPixels) Unwrap() error { return ErrNotImage }

// parse has the library read the picked values. It gets them with implicit VRs, so
// that its dictionary decides their types, and the file cannot.
func (a *attributes) parse(w *walker, picked map[tag.Tag][]byte) error {
	const meta = "DICM\x02\x00\x00\x00UL\x04\x00\x1a\x00\x00\x00\x02\x00\x10\x00UI\x12\x00" + implicitLittle + "\x00"
	stream := append(make([]byte, preambleBytes), meta...)
	for t, value := range picked {
		var head [8]byte
		w.order.PutUint16(head[0:], t.Group)
		w.order.PutUint16(head[2:], t.Element)
		w.order.PutUint32(head[4:], uint32(len(value)))
		stream = append(append(stream, head[:]...), value...)
	}
	parser, err := dicom.NewParser(bytes.NewReader(stream), int64(len(stream)), nil)
	if err != nil {
		return errDamagedDICOM
	}
	parser.SetTransferSyntax(w.order, true)
	for range picked {
		e, err := parser.Next()
		if err != nil {
			return errDamagedDICOM
		}
		a.values[e.Tag] = e.Value
	}
	return nil
}

func (a *attributes) texts(t tag.Tag) []string {
	if value := a.values[t]; value != nil && value.ValueType() == dicom.Strings {
		return dicom.MustGetStrings(value)
	}
	return nil
}

func (a *attributes) text(t tag.Tag) string {
	return strings.Trim(strings.Join(a.texts(t), `\`), " \x00")
}

func (a *attributes) integer(t tag.Tag, absent int) int {
	if value := a.values[t]; value != nil && value.ValueType() == dicom.Ints && len(dicom.MustGetInts(value)) > 0 {
		return dicom.MustGetInts(value)[0]
	}
	return absent
}

// number returns NaN for text that is no finite number.
func (a *attributes) number(t tag.Tag, absent float64) float64 {
	if a.text(t) == "" {
		return absent
	}
	return parseNumber(a.text(t))
}

func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// pixelMM prefers the spacing that is calibrated to the patient over the detector's.
func (a *attributes) pixelMM() (float64, error) {
	for _, t := range []tag.Tag{tag.PixelSpacing, tag.ImagerPixelSpacing, tag.NominalScannedPixelSpacing} {
		texts := a.texts(t)
		if len(texts) == 0 {
			continue
		}
		high, wide := parseNumber(texts[0]), parseNumber(texts[len(texts)-1])
		if !(high > 0 && wide > 0) {
			continue
		}
		if math.Abs(high-wide) > 0.01*wide {
			return 0, fmt.Errorf("its pixels are %g mm wide and %g mm high; resample it to square ones", wide, high)
		}
		return (high + wide) / 2, nil
	}
	return 0, nil
}

func (a *attributes) laterality() string {
	for _, t := range []tag.Tag{tag.ImageLaterality, tag.Laterality} {
		if side := strings.ToUpper(a.text(t)); side == "L" || side == "R" {
			return side
		}
	}
	return ""
}

func (a *attributes) view() string {
	switch view := strings.ToUpper(a.text(tag.ViewPosition)); view {
	case "CC", "MLO", "ML", "LM", "LMO", "XCCL", "XCCM", "FB", "SIO", "ISO":
		return view
	}
	switch a.viewCode { // SNOMED's old and new codes
	case "R-10242", "399162004":
		return "CC"
	case "R-10226", "399368009":
		return "MLO"
	}
	return ""
}

// patient goes by the ID or, in a file that has lost it, by the name or the study.
func (a *attributes) patient() Patient {
	for _, t := range []tag.Tag{tag.PatientID, tag.PatientName, tag.StudyInstanceUID} {
		if text := strings.Trim(a.text(t), "^"); text != "" {
			digest := sha256.Sum256([]byte(t.String() + text))
			return Patient{[16]byte(digest[:16])}
		}
	}
	return Patient{}
}

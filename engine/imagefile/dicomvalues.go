package imagefile

import (
	"bytes"
	"errors"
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
	case tag.SOPClassUID, tag.PatientName, tag.PatientID, tag.IssuerOfPatientID, tag.PatientBirthDate,
		tag.StudyInstanceUID, tag.Laterality, tag.ImageLaterality, tag.ViewPosition, tag.PatientOrientation,
		tag.PixelSpacing, tag.ImagerPixelSpacing, tag.NominalScannedPixelSpacing, tag.PixelAspectRatio,
		tag.EstimatedRadiographicMagnificationFactor, tag.DistanceSourceToDetector, tag.DistanceSourceToPatient,
		tag.PresentationIntentType, tag.PixelIntensityRelationship, tag.PixelIntensityRelationshipSign,
		tag.PresentationLUTShape, tag.PixelPaddingValue, tag.PixelPaddingRangeLimit,
		tag.RescaleIntercept, tag.RescaleSlope, tag.SamplesPerPixel, tag.PhotometricInterpretation,
		tag.NumberOfFrames, tag.Rows, tag.Columns, tag.BitsAllocated, tag.BitsStored, tag.HighBit,
		tag.PixelRepresentation:
		return true
	}
	return false
}

// readAttributes walks up to the pixel data's value.
func readAttributes(w *walker) (*attributes, error) {
	a, picked := &attributes{values: map[tag.Tag]dicom.Value{}}, map[tag.Tag][]byte{}
	for {
		if _, err := w.r.Peek(1); errors.Is(err, io.EOF) && picked[tag.Rows] == nil {
			if strings.HasPrefix(string(picked[tag.SOPClassUID]), storage+"1.") {
				return nil, errTruncated
			}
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
		case e.tag == tag.ModalityLUTSequence:
			err = refuseLookUpTable(w, e)
		case e.tag == tag.ViewCodeSequence:
			err = w.skip(e, 0, func(t tag.Tag, value []byte) {
				if t == tag.CodeValue && a.viewCode == "" {
					a.viewCode = strings.TrimSpace(string(value))
				}
			})
		case e.tag == tag.SharedFunctionalGroupsSequence || e.tag == tag.PerFrameFunctionalGroupsSequence:
			err = w.skip(e, 0, func(t tag.Tag, value []byte) {
				if isOfFrame(t) && len(value) > 0 && picked[t] == nil {
					picked[t] = slices.Clone(value)
				}
			})
		case isWanted(e.tag) && e.length > 0 && e.length <= maxValueBytes:
			var value []byte
			value, err = w.take(int(e.length))
			picked[e.tag] = slices.Clone(value)
			if kind, ok := notAnImage(string(value)); ok && e.tag == tag.SOPClassUID {
				return nil, otherObject(kind)
			}
		default:
			err = w.skip(e, 0, nil)
		}
		if err != nil {
			return nil, err
		}
	}
}

// isOfFrame reports whether an enhanced image keeps the element in its functional groups.
func isOfFrame(t tag.Tag) bool {
	return t == tag.PixelSpacing || t == tag.ImagerPixelSpacing || t == tag.FrameLaterality
}

func refuseLookUpTable(w *walker, e element) error {
	empty := true
	if err := w.skip(e, 0, func(tag.Tag, []byte) { empty = false }); err != nil || empty {
		return err
	}
	return errors.New("its values pass through a modality look-up table, which is not supported; " +
		"apply it with pydicom's apply_modality_lut")
}

const errNoPixels = otherObject("object with no pixels")

// An otherObject is the kind of a DICOM file that holds no image.
type otherObject string

func (o otherObject) Error() string { return "it is a DICOM " + string(o) + ", not an image" }

func (otherObject) Is(target error) bool { return target == ErrNotImage || target == ErrOtherObject }

// parse has the library read the picked values. It gets them with implicit VRs, so
// that its dictionary decides their types, and the file cannot.
func (a *attributes) parse(w *walker, picked map[tag.Tag][]byte) error {
	const meta = "DICM\x02\x00\x00\x00UL\x04\x00\x1a\x00\x00\x00\x02\x00\x10\x00UI\x12\x00" + implicitLittle + "\x00"
	stream := append(make([]byte, preambleBytes), meta...)
	for _, t := range []tag.Tag{tag.PixelPaddingValue, tag.PixelPaddingRangeLimit} { // whose type varies
		if value := picked[t]; len(value) == 2 {
			a.values[t], _ = dicom.NewValue([]int{int(w.order.Uint16(value))}) // whole numbers never fail
		}
		delete(picked, t)
	}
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

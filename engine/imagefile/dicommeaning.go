package imagefile

import (
	"math"
	"slices"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// storage starts the UIDs of the standard's classes of stored objects.
const storage = "1.2.840.10008.5.1.4.1.1."

// notAnImage names the object if its class says that it is no radiograph.
func notAnImage(classUID string) (kind string, ok bool) {
	class, standard := strings.CutPrefix(strings.Trim(classUID, " \x00"), storage)
	family, _, _ := strings.Cut(class, ".")
	kind, ok = map[string]string{
		"9": "waveform", "11": "presentation state", "66": "segmentation or raw data object",
		"88": "report", "104": "document", "481": "radiotherapy object",
	}[family]
	return kind, ok && standard
}

// isRaw reports whether the pixels are as the detector gave them.
func (a *attributes) isRaw() bool {
	if intent := strings.ToUpper(a.text(tag.PresentationIntentType)); intent != "" {
		return intent == "FOR PROCESSING"
	}
	class := a.text(tag.SOPClassUID)
	return class == storage+"1.2.1" || class == storage+"1.1.1"
}

// denseIsLow reports whether denser tissue has lower values. Raw pixels go by the
// sign of their relationship to the X-ray intensity. Processed ones go by how they
// are displayed, since units leave the raw image's sign in their headers.
func (a *attributes) denseIsLow() bool {
	if a.isRaw() {
		switch int16(a.integer(tag.PixelIntensityRelationshipSign, 0)) {
		case 1:
			return true
		case -1:
			return false
		}
		if a.isLinear() {
			return true
		}
	}
	// INVERSE normally comes with MONOCHROME1, and the two invert only once.
	return a.text(tag.PhotometricInterpretation) == "MONOCHROME1" || a.text(tag.PresentationLUTShape) == "INVERSE"
}

// isLinear reports whether the values are proportional to the X-ray intensity.
func (a *attributes) isLinear() bool {
	return a.isRaw() && strings.ToUpper(a.text(tag.PixelIntensityRelationship)) == "LIN"
}

// attenuations gives the value of each sample of a linear image. It is the logarithm
// of the attenuation, in which tissues add up, spread over the range of the values.
func attenuations(image encoded, bits sampleBits) []float32 {
	table := make([]float32, 1<<bits.stored)
	most := float64(len(table))
	for sample := range table {
		intensity := float64(sample)
		if image.scale > 0 {
			intensity = most - 1 - intensity
		}
		share := math.Log(most/(intensity+1)) / math.Log(most)
		table[sample] = float32(image.Low + float64(share*(image.High-image.Low)))
	}
	return table
}

// padding returns the samples that stand for no pixel, as normalise leaves them.
func (a *attributes) padding(bits sampleBits) (low, high uint16, ok bool) {
	const absent = math.MinInt
	value := a.integer(tag.PixelPaddingValue, absent)
	if value == absent {
		return 0, 0, false
	}
	var ends [2]int
	for k, end := range [...]int{value, a.integer(tag.PixelPaddingRangeLimit, value)} {
		ends[k] = int(uint16(end))
		if bits.sign != 0 {
			ends[k] = int(int16(end)) + int(bits.sign)
		}
	}
	first, last := max(slices.Min(ends[:]), 0), min(slices.Max(ends[:]), 1<<bits.stored-1)
	return uint16(first), uint16(last), first <= last
}

// withoutPadding gives the samples from low to high the darkest level of the others,
// so that padding looks like air. Padding that is a little darker stays as it is.
func withoutPadding(image encoded, low, high uint16) func(rowFunc) error {
	return func(emit rowFunc) error {
		var samples []uint16
		least, most := uint16(math.MaxUint16), uint16(0)
		err := image.rows(func(row []uint16) error {
			if samples == nil {
				if err := memory.Reserve(2 * float64(image.Width*image.Height)); err != nil {
					return err
				}
				samples = make([]uint16, 0, image.Width*image.Height)
			}
			for _, sample := range row {
				if sample-low > high-low {
					least, most = min(least, sample), max(most, sample)
				}
			}
			samples = append(samples, row...)
			return nil
		})
		if err != nil {
			return err
		}
		darkest, gap := least, int(least)-int(low)
		if image.scale < 0 {
			darkest, gap = most, int(high)-int(most)
		}
		replace := least <= most && (gap < 0 || gap > int(most-least) || image.table != nil)
		for row := range slices.Chunk(samples, image.Width) {
			for x := 0; replace && x < len(row); x++ {
				if row[x]-low <= high-low {
					row[x] = darkest
				}
			}
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	}
}

// pair returns an element's first and last numbers, if both are positive.
func (a *attributes) pair(t tag.Tag) (first, second float64, ok bool) {
	texts := a.texts(t)
	if len(texts) == 0 {
		return 0, 0, false
	}
	first, second = parseNumber(texts[0]), parseNumber(texts[len(texts)-1])
	return first, second, first > 0 && second > 0
}

// pixelSize returns a pixel's width at the breast, or 0 if it is unknown, and its
// height over its width. Pixel Spacing counts as calibrated to the patient only if it
// differs from the detector's own spacing (PS3.3, 10.7.1.1).
func (a *attributes) pixelSize() (widthMM, aspect float64) {
	high, wide, known := a.pair(tag.PixelSpacing)
	for _, t := range []tag.Tag{tag.ImagerPixelSpacing, tag.NominalScannedPixelSpacing} {
		if h, w, ok := a.pair(t); ok && (!known || h == high && w == wide) {
			return w / a.magnification(), h / w
		}
	}
	if known {
		return wide, high / wide
	}
	if h, w, ok := a.pair(tag.PixelAspectRatio); ok {
		return 0, h / w
	}
	return 0, 1
}

func (a *attributes) magnification() float64 {
	const greatest = 10
	distances := a.number(tag.DistanceSourceToDetector, 0) / a.number(tag.DistanceSourceToPatient, 0)
	for _, factor := range []float64{a.number(tag.EstimatedRadiographicMagnificationFactor, 0), distances} {
		if factor >= 1 && factor <= greatest {
			return factor
		}
	}
	return 1
}

// orientation reads the directions in which the rows and the columns run. In an upright
// view the rows run to the front or the back, and the columns to the feet or, in a
// cranio-caudal view, to the other breast.
func (a *attributes) orientation() (o Orientation) {
	directions := strings.Split(strings.ToUpper(a.text(tag.PatientOrientation)), `\`)
	if len(directions) != 2 {
		return o
	}
	across, down := strings.TrimSpace(directions[0]), strings.TrimSpace(directions[1])
	isDepth := func(direction string) bool { return strings.IndexAny(direction, "AP") == 0 }
	if o.Transposed = isDepth(down) && !isDepth(across); o.Transposed {
		down = across
	}
	o.UpsideDown = strings.Contains(down, "H") || down != "" && down == a.laterality()
	return o
}

func (a *attributes) laterality() string {
	for _, t := range []tag.Tag{tag.ImageLaterality, tag.FrameLaterality, tag.Laterality} {
		if side := strings.ToUpper(a.text(t)); side == "L" || side == "R" {
			return side
		}
	}
	return ""
}

// view goes by View Position or else by SNOMED's old or new code (PS3.16, CID 4014).
func (a *attributes) view() string {
	codes := map[string][]string{
		"CC": {"R-10242", "399162004"}, "MLO": {"R-10226", "399368009"},
		"ML": {"R-10224", "399260004"}, "LM": {"R-10228", "399352003"}, "LMO": {"R-10230", "399099002"},
		"XCCL": {"R-1024A", "399192008", "Y-X1770"}, "XCCM": {"R-1024B", "399101009", "Y-X1771"},
		"FB": {"R-10244", "399196006"}, "SIO": {"R-102D0", "399188001"}, "ISO": {"R-40AAA", "441555000"},
	}
	if position := strings.ToUpper(a.text(tag.ViewPosition)); codes[position] != nil {
		return position
	}
	for view, own := range codes {
		if slices.Contains(own, a.viewCode) {
			return view
		}
	}
	if a.viewCode != "" {
		return OtherView
	}
	return ""
}

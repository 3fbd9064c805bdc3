package mammogram

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

// elements are a DICOM file's values by tag, in the implicit little-endian syntax.
type elements map[uint32]string

// The tags of PS3.6.
const (
	sopClass         = 0x00080016
	intent           = 0x00080068
	patientName      = 0x00100010
	patientID        = 0x00100020
	issuer           = 0x00100021
	magnification    = 0x00181114
	imagerSpacing    = 0x00181164
	viewPosition     = 0x00185101
	studyUID         = 0x0020000d
	orientation      = 0x00200020
	laterality       = 0x00200062
	photometric      = 0x00280004
	pixelSpacing     = 0x00280030
	aspectRatio      = 0x00280034
	paddingValue     = 0x00280120
	relationship     = 0x00281040
	relationshipSign = 0x00281041
	modalityLUT      = 0x00283000
	viewCodes        = 0x00540220
	lutShape         = 0x20500020
	sharedGroups     = 0x52009229
	pixelData        = 0x7fe00010
)

func words(values ...int) string {
	var b []byte
	for _, v := range values {
		b = binary.LittleEndian.AppendUint16(b, uint16(v))
	}
	return string(b)
}

func (e elements) String() (encoded string) {
	for _, tag := range slices.Sorted(maps.Keys(e)) {
		value := e[tag] + strings.Repeat(" ", len(e[tag])%2)
		encoded += words(int(tag>>16), int(tag), len(value), 0) + value
	}
	return encoded
}

func item(e elements) string { return elements{0xfffee000: e.String()}.String() }

// dicom returns a left oblique view of 2 by 2 pixels, with some elements changed.
func dicom(changes elements) string {
	e := elements{
		sopClass: "1.2.840.10008.5.1.4.1.1.1.2", patientID: "A", imagerSpacing: `0.1\0.1`, viewPosition: "MLO",
		laterality: "L", photometric: "MONOCHROME2", 0x00280010: words(2), 0x00280011: words(2),
		0x00280100: words(16), 0x00280101: words(12), pixelData: words(1023, 511, 255, 4095),
	}
	maps.Copy(e, changes)
	return e.String()
}

func TestPixelsMeanWhatTheHeaderSays(t *testing.T) {
	plain, inverted := []float64{1023, 511, 255, 4095}, []float64{3072, 3584, 3840, 0}
	halvings := []float64{4095 * 2. / 12, 4095 * 3. / 12, 4095 * 4. / 12, 0} // of the beam, out of 12
	const raw, processed = "FOR PROCESSING", "FOR PRESENTATION"
	for name, c := range map[string]struct {
		changes elements
		want    []float64
	}{
		"raw":             {elements{intent: raw, relationship: "LIN", relationshipSign: words(1)}, halvings},
		"raw, white as 0": {elements{intent: raw, relationship: "LIN", photometric: "MONOCHROME1"}, halvings},
		"raw logarithms":  {elements{intent: raw, relationship: "LOG", relationshipSign: words(1)}, inverted},
		"raw, sign -1":    {elements{intent: raw, photometric: "MONOCHROME1", relationshipSign: words(-1)}, plain},
		"processed":       {elements{intent: processed, relationship: "LIN", relationshipSign: words(1)}, plain},
		"inverse":         {elements{lutShape: "INVERSE"}, inverted},
		"bright padding":  {elements{paddingValue: words(4095)}, []float64{1023, 511, 255, 255}},
		"far dark padding": {
			elements{paddingValue: words(4095), photometric: "MONOCHROME1"}, []float64{3072, 3584, 3840, 3072},
		},
		"dark padding":   {elements{paddingValue: words(255)}, plain},
		"an empty table": {elements{modalityLUT: ""}, plain},
		"spare bytes":    {elements{pixelData: words(1023, 511, 255, 4095, 0, 0, 0)}, plain},
	} {
		inFolder(t, map[string]string{"a.dcm": dicom(c.changes)})
		image, err := load(t, "a.dcm", Options{}).At(t.Context(), 0)
		near := func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }
		if err != nil || !slices.EqualFunc(image.Pixels, c.want, near) {
			t.Errorf("%s gives %v, %v; want %v", name, image.Pixels, err, c.want)
		}
	}
}

func TestPixelSizesAndOrientations(t *testing.T) {
	group := item(elements{0x00289110: item(elements{pixelSpacing: `0.25\0.25`})})
	for k, c := range []struct {
		changes       elements
		given         float64
		width, height float64
		turn          imagefile.Orientation
	}{
		{changes: elements{magnification: "2"}, width: 0.05, height: 0.05},
		{changes: elements{magnification: "2", pixelSpacing: `0.1\0.1`}, width: 0.05, height: 0.05},
		{changes: elements{magnification: "2", pixelSpacing: `0.06\0.06`}, width: 0.06, height: 0.06},
		{changes: elements{imagerSpacing: `0.2\0.1`, orientation: `A\FR`}, width: 0.1, height: 0.2},
		{changes: elements{imagerSpacing: "", aspectRatio: `2\1`}, given: 0.5, width: 0.5, height: 1},
		{changes: elements{imagerSpacing: "", sharedGroups: group}, width: 0.25, height: 0.25},
		{
			changes: elements{orientation: `P\HR`}, width: 0.1, height: 0.1,
			turn: imagefile.Orientation{UpsideDown: true},
		},
		{
			changes: elements{orientation: `FR\A`}, width: 0.1, height: 0.1,
			turn: imagefile.Orientation{Transposed: true},
		},
	} {
		inFolder(t, map[string]string{"a.dcm": dicom(c.changes)})
		film := load(t, "a.dcm", Options{PixelMM: c.given}).List()[0]
		if width, height := film.PixelSize(); width != c.width || height != c.height || film.Orientation != c.turn {
			t.Errorf("case %d: %v by %v mm, %+v", k, width, height, film.Orientation)
		}
	}
}

func TestFoldersOfDICOM(t *testing.T) {
	coded := func(code string) string { return item(elements{0x00080100: code}) }
	for name, c := range map[string]struct {
		files                    []elements
		images, patients, paired int
	}{
		"a pair":      {[]elements{{}, {laterality: "R"}}, 2, 1, 2},
		"a raw copy":  {[]elements{{}, {intent: "FOR PROCESSING"}}, 1, 1, 0},
		"two studies": {[]elements{{studyUID: "1.1"}, {studyUID: "1.2", laterality: "R"}}, 2, 1, 0},
		"a prior":     {[]elements{{studyUID: "1.1"}, {studyUID: "1.2"}, {studyUID: "1.2", laterality: "R"}}, 3, 1, 2},
		"two views": {[]elements{
			{viewPosition: "", viewCodes: coded("399260004")},
			{viewPosition: "", viewCodes: coded("399192008"), laterality: "R"},
		}, 2, 1, 0},
		"two issuers":       {[]elements{{issuer: "X"}, {issuer: "Y"}}, 2, 2, 0},
		"an omitted issuer": {[]elements{{issuer: "X"}, {}}, 2, 1, 0},
		"no IDs": {[]elements{
			{patientID: "", patientName: "Anonymous", studyUID: "1.1"},
			{patientID: "", patientName: "Anonymous", studyUID: "1.2"},
		}, 2, 2, 0},
		"a dose report": {[]elements{{}, {sopClass: "1.2.840.10008.5.1.4.1.1.88.67"}}, 1, 1, 0},
	} {
		files := map[string]string{}
		for k, changes := range c.files {
			files[string(rune('a'+k))+".dcm"] = dicom(changes)
		}
		inFolder(t, files)
		films, paired := load(t, ".", Options{}), 0
		if pairs, err := films.Paired(); err == nil {
			paired = pairs.Len()
		}
		if films.Len() != c.images || films.Patients() != c.patients || paired != c.paired {
			t.Errorf("%s: %v, of which %d are paired", name, films, paired)
		}
		if films.Len() < len(files) && len(films.LeftOut())+len(films.Notes()) == 0 {
			t.Errorf("%s: a file is passed over in silence", name)
		}
	}
}

func TestTheCopyThatHasTheTruthStays(t *testing.T) {
	inFolder(t, map[string]string{
		"in/a.dcm":   dicom(nil),
		"in/raw.dcm": dicom(elements{intent: "FOR PROCESSING"}),
		"t.csv":      "image,x,y,r\nraw,1,1,1\n",
	})
	if films := load(t, "in", Options{Truth: "t.csv"}); films.Len() != 1 || films.Masses() != 1 {
		t.Errorf("got %v", films)
	}
}

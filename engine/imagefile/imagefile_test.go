package imagefile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func written(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The expected values follow from Netpbm's description of the format.
func TestPGM(t *testing.T) {
	for content, want := range map[string][]float32{
		"P5\n# a comment\n2 2\n255\n\n\x01\x02\xff": {10, 1, 2, 255},
		"P5\r\n2 2\r\n255\r\n\x00\x01\x02\xff":      {0, 1, 2, 255},
		"P5 2 1 4095\n\x0f\xff\x01\x00":             {4095, 256},
		"P2\n2 2 9\n0 1 # more\n2 9":                {0, 1, 2, 9},
	} {
		_, got, err := Decode[float32](t.Context(), written(t, "a.pgm", []byte(content)), nil)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v; want %v", content, got, err, want)
		}
	}
}

const fixtureWidth, fixtureHeight = 21, 13

// pattern is the formula by which testdata/write.py has other programs write images.
func pattern(i, bits int) float64 {
	x, y := i%fixtureWidth, i/fixtureWidth
	value := x % 2 * 32768
	switch {
	case y < 4:
		value = (x*x*7919 + y*104729) % 65536
	case y < 8:
		value = x*300 + y*900
	case y < 10:
		value = 65535
	}
	return float64(value >> (16 - bits))
}

func fixtures(t testing.TB) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*")
	contents := map[string][]byte{}
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return !HasImageName(p) }) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents[filepath.Base(path)] = content
	}
	if len(contents) < 40 {
		t.Fatalf("there are only %d images in testdata", len(contents))
	}
	return contents
}

func TestImagesFromOtherPrograms(t *testing.T) {
	special := map[string]func(i int) float64{
		"signed-lossless-16.dcm": func(i int) float64 { return float64(int16(uint16(pattern(i, 16)))) },
		"rescaled.dcm":           func(i int) float64 { return 0.5*(2047-pattern(i, 12)) - 10 },
		"fax0.tif":               func(i int) float64 { return 255 * pattern(i, 1) },
		"fax1.tif":               func(i int) float64 { return 255 * pattern(i, 1) },
		"shifted.jpg":            func(i int) float64 { return 4 * pattern(i, 10) },
	}
	for name := range fixtures(t) {
		if strings.HasPrefix(name, "refused") {
			continue
		}
		header, pixels, err := Decode[float64](t.Context(), filepath.Join("testdata", name), nil)
		if err != nil || header.Width != fixtureWidth || header.Height != fixtureHeight {
			t.Errorf("%s: %+v, %v", name, header, err)
			continue
		}
		within := 0.0
		bits, err := strconv.Atoi(name[strings.LastIndex(name, "-")+1 : len(name)-len(".dcm")])
		if err != nil && special[name] == nil { // lossy, at a quality of 100
			bits, within = 8, 2
		}
		for i, got := range pixels {
			want := pattern(i, bits)
			if special[name] != nil {
				want = special[name](i)
			}
			if math.Abs(got-want) > within || got < header.Low || got > header.High {
				t.Errorf("%s: pixel %d is %v, in %v to %v; want %v", name, i, got, header.Low, header.High, want)
				break
			}
		}
	}
}

// The hashes are of what pydicom and DCMTK decode.
func TestRealDICOM(t *testing.T) {
	const small = "88617aaa46138fb1b6e2a951e762d962382354d69f47f8c04d4abff2f6a6a63e"
	for name, want := range map[string]string{
		"MR_small": small + " 0.3125", "MR_small_RLE": small + " 0.3125", "MR_small_implicit": small + " 0.3125",
		"RG2_JPLL": "9ed5d9818c250bb81ff9093a6c4d5c6032df281fce82b9a288de65c74348301e 0.2",
		"RG3_J2KR": "85480a0287e37795bc96799747a69af475f3bf0c35203fac1010fc6e100821a7 0",
	} {
		header, pixels, err := Decode[float32](t.Context(), sharedtest.Path(t, "data/dicom/"+name+".dcm"), nil)
		var stored []byte
		for _, p := range pixels {
			if name == "RG3_J2KR" { // MONOCHROME1
				p = 1023 - p
			}
			stored = binary.LittleEndian.AppendUint16(stored, uint16(int(p)))
		}
		if got := fmt.Sprintf("%x %v", sha256.Sum256(stored), header.PixelMM); err != nil || got != want {
			t.Errorf("%s gives %s, %v; want %s", name, got, err, want)
		}
	}
}

func TestDICOMHeaders(t *testing.T) {
	var patients []Patient
	for _, c := range [][2]string{{"explicit-16", "0.07 L MLO"}, {"implicit-12", "0.1 R MLO"}, {"big-16", "0  CC"}} {
		h, err := ReadHeader(t.Context(), "testdata/"+c[0]+".dcm")
		if got := fmt.Sprintf("%v %s %s%#v", h.PixelMM, h.Laterality, h.View, h.Patient); err != nil || got != c[1] {
			t.Errorf("%s gives %q, %v; want %q", c[0], got, err, c[1])
		}
		patients = append(patients, h.Patient)
	}
	if patients[0] != patients[1] || patients[0] == patients[2] || patients[0] == (Patient{}) {
		t.Error("the patients are not told apart by their IDs")
	}
	whole := fixtures(t)["implicit-12.dcm"]
	bare := whole[144+binary.LittleEndian.Uint32(whole[140:]):]
	_, pixels, err := Decode[float64](t.Context(), written(t, "IM0001", bare), nil)
	if err != nil || pixels[30] != pattern(30, 12) {
		t.Errorf("without a preamble: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	files := fixtures(t)
	hugePNG := slices.Clone(files["l-8.png"])
	copy(hugePNG[16:], "\x00\x00\x50\x00\x00\x00\x50\x00")
	binary.BigEndian.PutUint32(hugePNG[29:], crc32.ChecksumIEEE(hugePNG[12:29]))
	start := string(make([]byte, preambleBytes)) + "DICM"
	const openSequence = "\x09\x00\x10\x00SQ\x00\x00\xff\xff\xff\xff\xfe\xff\x00\xe0\xff\xff\xff\xff"
	for name, content := range map[string]string{
		"empty":      "",
		"text":       "not an image",
		"huge.pgm":   "P5 20000 10001 255\n",
		"short.pgm":  "P5 14000 14000 255\nabc",
		"huge.png":   string(hugePNG),
		"long.dcm":   start + "\x09\x00\x10\x00OB\x00\x00\xf0\xff\xff\x7f",
		"report.dcm": start + "\x08\x00\x60\x00CS\x02\x00SR",
		"deep.dcm":   start + strings.Repeat(openSequence, 1000),
	} {
		files[name] = []byte(content)
	}
	for name, want := range map[string]string{
		"refused-reversed.tif": "FillOrder", "refused-planar.tif": "planes", "refused-2000.dcm": "high-throughput",
		"refused-frames.dcm": "2 frames",
		"refused-huge.dcm":   "200 megapixels", "refused-colour.dcm": "colour", "refused-extended.jpg": "12 bits",
		"refused-pages.tif": "several pages", "refused-signed.tif": "not supported",
		"empty": "empty", "text": "not a PGM", "huge.pgm": "200 megapixels", "huge.png": "200 megapixels",
		"short.pgm": "truncated", "long.dcm": "truncated", "report.dcm": "no pixels", "deep.dcm": "nest deeper",
	} {
		path := written(t, name, files[name])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := Decode[float32](t.Context(), path, nil)
		runtime.ReadMemStats(&after)
		if cause, named := strings.CutPrefix(fmt.Sprint(err), path); !named || !strings.Contains(cause, want) {
			t.Errorf("%s gives %v; want its name and %q", name, err, want)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 {
			t.Errorf("refusing %s took %d bytes", name, spent)
		}
	}
}

// decodeBytes skips images of over a megapixel, so that a fuzzer's time goes on parsing.
func decodeBytes(ctx context.Context, content []byte) (Header, []float32, error) {
	image, err := open(ctx, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
	if err != nil || image.Width*image.Height > 1<<20 {
		return image.Header, nil, err
	}
	pixels, err := pixelsOf[float32](ctx, image, nil)
	return image.Header, pixels, err
}

func TestACutFileIsRefusedOrWhole(t *testing.T) {
	for name, content := range fixtures(t) {
		_, whole, _ := decodeBytes(t.Context(), content)
		for length := len(content) - 1; length >= 0 && whole != nil; length -= 1 + (len(content)-length)/50 {
			_, pixels, err := decodeBytes(t.Context(), content[:length])
			if err == nil && !slices.Equal(pixels, whole) {
				t.Errorf("the first %d of %s's %d bytes give other pixels", length, name, len(content))
				break
			}
		}
	}
}

func checkDamaged(t *testing.T, content []byte) {
	t.Helper()
	header, pixels, err := decodeBytes(t.Context(), content)
	if said := fmt.Sprintf("%+v %v", header, err); strings.Contains(said, "SECRET") {
		t.Fatalf("the patient shows in %q", said)
	}
	if err == nil && pixels != nil && len(pixels) != header.Width*header.Height {
		t.Fatalf("%+v has %d pixels", header, len(pixels))
	}
}

func TestDamageShowsNoPatient(t *testing.T) {
	for name, content := range fixtures(t) {
		random := seed.New(0, name)
		for range 200 {
			damaged := slices.Clone(content)
			damaged[random.IntN(len(damaged))] = byte(random.IntN(256))
			copy(damaged[random.IntN(len(damaged)):], "SECRETID"[:8*random.IntN(2)])
			checkDamaged(t, damaged)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, content := range fixtures(f) {
		f.Add(content)
	}
	f.Add([]byte("P5 2 1 4095\n\x0f\xff\x01\x00"))
	f.Add([]byte("P2\n2 2 9\n0 1 # more\n2 9"))
	f.Fuzz(checkDamaged)
}

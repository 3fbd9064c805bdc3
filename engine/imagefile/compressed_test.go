package imagefile

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// streams lists what testdata/compress.py wrote, there or in the larger folder that CODECS names.
func streams(t testing.TB) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("CODECS"), "testdata/codecs"), "*.j*"))
	if len(paths) < 20 {
		t.Fatalf("there are only %d streams", len(paths))
	}
	return paths
}

// The 9-7 filter is in floating point, so it may round a pixel the other way. OpenJPEG
// also takes its gain of 2/K as 13318/8192, which is too low by 3.3 in 100,000 on each axis.
func TestAgainstOpenJPEGAndCharLS(t *testing.T) {
	for _, path := range streams(t) {
		_, want, err := Decode[float64](t.Context(), strings.TrimSuffix(path, filepath.Ext(path))+".pgm", nil)
		if err != nil {
			t.Fatal(err)
		}
		header, got, err := Decode[float64](t.Context(), path, nil)
		within := 0.0
		if strings.Contains(filepath.Base(path), "-97") {
			within = 1 + 6.6e-5*header.High
		}
		if err != nil || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
			worst := 0.0
			for i := range min(len(got), len(want)) {
				worst = max(worst, math.Abs(got[i]-want[i]))
			}
			t.Errorf("%s is off by up to %v of %v; %v", path, worst, header.High, err)
		}
	}
}

func TestDamagedStreams(t *testing.T) {
	for _, path := range streams(t) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		random := seed.New(0, path)
		_, whole, _ := decodeBytes(t.Context(), content)
		for range 40 {
			cut := content[:random.IntN(len(content))]
			if _, pixels, err := decodeBytes(t.Context(), cut); err == nil && !slices.Equal(pixels, whole) {
				t.Fatalf("the first %d of %s's %d bytes give other pixels", len(cut), path, len(content))
			}
			damaged := slices.Clone(content)
			damaged[random.IntN(len(damaged))] = byte(random.IntN(256))
			checkDamaged(t, damaged)
		}
	}
}

func FuzzCompressed(f *testing.F) {
	for _, path := range streams(f) {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	f.Fuzz(checkDamaged)
}

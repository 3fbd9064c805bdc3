package imagefile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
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

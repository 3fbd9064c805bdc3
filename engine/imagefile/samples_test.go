package imagefile

import (
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func TestSamplesAreUnpackedAtEveryLength(t *testing.T) {
	random := seed.New(0, "samples")
	for length := range 20 {
		stored := make([]byte, 2*length)
		for k := range stored {
			stored[k] = byte(random.Uint32())
		}
		samples := make([]uint16, length)
		layout{bytes: 2, bigEndian: true}.unpack(samples, stored)
		sampleBits{allocated: 16, stored: 10, shift: 3, sign: 512}.normalise(samples)
		for x, got := range samples {
			word := 256*int(stored[2*x]) + int(stored[2*x+1])
			if want := (word/8 + 512) % 1024; int(got) != want {
				t.Errorf("sample %d of %d is %d, want %d", x, length, got, want)
			}
		}
	}
}

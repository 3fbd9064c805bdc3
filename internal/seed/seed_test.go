package seed

import "testing"

// The first output of SplitMix64 from a state of 0 is published with the algorithm.
func TestScrambleIsSplitMix64(t *testing.T) {
	if got := scramble(0); got != 0xe220a8397b1dcdaf {
		t.Errorf("got %#x", got)
	}
}

func TestNeighbouringSeedsAndIndicesNeverCoincide(t *testing.T) {
	seen := map[uint64]bool{}
	for _, name := range []string{"a", "b"} {
		for seed := range 100 {
			for i := range 100 {
				seen[Mix(seed, name, i)], seen[Mix(seed, name, i, 0)] = true, true
			}
		}
	}
	if len(seen) != 40_000 {
		t.Errorf("%d distinct seeds", len(seen))
	}
}

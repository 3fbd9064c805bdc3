package simd

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write testdata/bits.txt again, from AVX2")

// A digest sums up results to the bit, except that all NaNs are alike.
type digest struct{ hash.Hash64 }

func (d digest) add(values ...float64) {
	for _, x := range values {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		d.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)))
	}
}

// uniform draws values between -0.5 and 0.5 by arithmetic that every processor does alike.
func uniform[T float32 | float64](random *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(float64(random.Uint64()>>11)/(1<<53)) - 0.5
	}
	return values
}

func searchBits(p Path, random *rand.Rand, d digest) {
	members := func(n int) []Members {
		all := make([]Members, n)
		for i := range all {
			all[i] = Members(uniform[float32](random, MemberLanes))
		}
		return all
	}
	const rows, inputs = 5, 3
	for _, units := range []int{0, 2} {
		margins, output := make([]Members, rows), members(inputs+1)
		if units > 0 {
			output = output[:units+1]
		}
		p.MemberMargins(margins, uniform[float32](random, rows*inputs), members(units*(inputs+1)), output)
		other, counts := members(rows), [MemberLanes]int32{}
		other[0][0], margins[1][1] = float32(math.NaN()), float32(math.NaN())
		p.CountPositive(&counts, margins, other)
		for lane, count := range counts {
			d.add(float64(count), float64(margins[lane%rows][lane]))
		}
	}
	n := shortest + random.IntN(60)
	x, y := uniform[float64](random, n), uniform[float64](random, n)
	d.add(p.Dot(x, y), float64(p.CountPairs(x, y)))
	d.add(p.ThreeDots(x, y, uniform[float64](random, n), y))
	p.AddScaled(x, 0.3, y)
	d.add(x...)
}

func rasterBits(p Path, random *rand.Rand, d digest) {
	gx, gy := uniform[float32](random, 600), uniform[float32](random, 600)
	dst := make([]float32, Lanes+random.IntN(200))
	p.Taps(dst, gx, []int32{0, 7, 7, 299}, gy[:4])
	d.add(widen(dst)...)
	p.Ring(dst, gx, gy, 150, testDiameters())
	d.add(widen(dst)...)
	p.Normalize(dst, gy, gx, 0.1)
	d.add(widen(dst)...)
}

func floodBits(p Path, random *rand.Rand, d digest) {
	const side, width = 7, 20
	grey := uniform[float32](random, side*width)
	gx := uniform[float32](random, side*width)
	gy := uniform[float32](random, side*width)
	for i := range grey {
		grey[i] += 0.5
	}
	window := make([]WindowPixel, side*side)
	for k := range window {
		v := uniform[float32](random, 3)
		window[k] = WindowPixel{Offset: int32(k/side*width + k%side), Weight: v[0] + 1, TowardX: v[1], TowardY: v[2]}
	}
	limit, joined := make([]Levels, side*(side+2)), make([]Levels, side*(side+2))
	p.Constrain(limit[side:], grey, window, &[Lanes]float32{100, 200, 300, 400, 500, 600, 700, 800})
	joined[len(joined)/2] = limit[len(joined)/2]
	for p.Spread(joined, limit, 2*side+1, 1, side, side-2) {
		d.add(1)
	}
	tallies := new(MarginTallies)
	p.Margins(tallies, joined, side, gx, gy, grey, window)
	for _, lane := range tallies {
		for _, t := range lane {
			d.add(float64(t.Inward), float64(t.Size), float64(t.Area))
		}
	}
}

// bitsOf lists a digest of each routine's results.
func bitsOf(p Path) string {
	all := map[string]func(Path, *rand.Rand, digest){"search": searchBits, "raster": rasterBits, "flood": floodBits}
	for name, routine := range routines {
		all[name] = func(p Path, random *rand.Rand, d digest) {
			d.add(routine(p, random, 1+random.IntN(13), 1+random.IntN(13), Step*(1+random.IntN(Cases/Step)))...)
		}
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		random, d := rand.New(rand.NewPCG(1, 2)), digest{fnv.New64a()}
		for range 30 {
			all[name](p, random, d)
		}
		fmt.Fprintf(&text, "%016x %s\n", d.Sum64(), name)
	}
	return text.String()
}

// The other tests hold AVX2 to plain Go. This one holds the other instruction sets to AVX2.
func TestEveryVectorPathGivesTheBitsOfAVX2(t *testing.T) {
	const recorded = "testdata/bits.txt"
	if *update {
		if err := os.WriteFile(recorded, []byte(bitsOf(AVX2)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(recorded)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range Paths()[1:] {
		if got := bitsOf(p); !slices.Equal(strings.Fields(got), strings.Fields(string(want))) {
			t.Errorf("%v gives\n%s\nand AVX2 gave\n%s", p, got, want)
		}
	}
}

package simd

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func randomTile(random *rand.Rand, lines int, scale float64) Tile {
	t := NewTile(lines)
	for i := range t {
		t[i] = float32(scale * random.NormFloat64())
	}
	return t
}

func widen(tiles ...Tile) (values []float64) {
	for _, x := range slices.Concat(tiles...) {
		values = append(values, float64(x))
	}
	return values
}

// Each routine returns whole buffers, so a stray write past the cases or lines
// that it was given shows as a difference from plain Go.
var routines = map[string]func(p Path, random *rand.Rand, a, b, n int) []float64{
	"Combine": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		dst := randomTile(random, a+2, 1)
		src := randomTile(random, b, 1)
		w := randomTile(random, 1, 0.3)
		p.Combine(dst.Slice(1, a+1), Mode(random.IntN(3)), w, a+1, src, n)
		return widen(dst)
	},
	"Products": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		dst := widen(randomTile(random, 1, 1))
		p.Products(dst[1:], b+1, randomTile(random, a, 0.2), randomTile(random, b, 0.2), n)
		return dst
	},
	"Multiply": func(p Path, random *rand.Rand, a, _, n int) []float64 {
		dst := randomTile(random, a+1, 1)
		p.Multiply(dst, randomTile(random, a, 1), randomTile(random, 1, 1), n)
		return widen(dst)
	},
	"Exp": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		dst := randomTile(random, a+1, 1)
		p.Exp(dst, randomTile(random, a, float64(b)), 2, n)
		return widen(dst)
	},
	"SumProducts": func(p Path, random *rand.Rand, a, _, n int) []float64 {
		dst := randomTile(random, 2, 1)
		p.SumProducts(dst, randomTile(random, a, 0.5), randomTile(random, a, 0.5), n)
		return widen(dst)
	},
	"Rotate": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		position, momentum := randomTile(random, a+1, 1), randomTile(random, a+1, 1)
		p.Rotate(position.Slice(0, a), momentum, randomTile(random, a, 1), 0.3, float64(b), n)
		return widen(position, momentum)
	},
	"Tanh": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		z, slopes := randomTile(random, a+1, math.Pow(3, float64(b-5))), randomTile(random, a+1, 1)
		p.Tanh(z.Slice(0, a), slopes, n)
		return widen(z, slopes)
	},
	"Hyperbola": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		z, slopes := randomTile(random, a+1, math.Pow(3, float64(b-5))), randomTile(random, a+1, 1)
		p.Hyperbola(z.Slice(0, a), slopes, n)
		return widen(z, slopes)
	},
	"LogisticLoss": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		z := randomTile(random, a+1, float64(b*b))
		signs := NewTile(a)
		loss := randomTile(random, a+1, 1)
		for i := range signs {
			signs[i] = float32(random.IntN(3) - 1)
		}
		p.LogisticLoss(z.Slice(0, a), signs, loss, n)
		return widen(z, loss)
	},
	"Softmax": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		z := randomTile(random, a+1, float64(b*b))
		p.Softmax(z.Slice(0, a), n)
		return widen(z)
	},
	"SoftmaxLoss": func(p Path, random *rand.Rand, a, b, n int) []float64 {
		z := randomTile(random, a+1, float64(b*b))
		targets := NewTile(a)
		loss := randomTile(random, 2, 1)
		for c := range n - 3 {
			targets.Line(random.IntN(a))[c] = 1
		}
		p.SoftmaxLoss(z.Slice(0, a), targets, loss, n)
		clear(loss[n-3 : n]) // the loss of padding means nothing
		return widen(z, loss)
	},
}

func TestVectorPathsMatchPlainGoAndEachOther(t *testing.T) {
	for name, routine := range routines {
		for size := range 13 * 13 {
			a := 1 + size/13
			b := 1 + size%13
			n := Step * (1 + size%(Cases/Step))
			var results [][]float64
			for _, p := range Paths() {
				results = append(results, routine(p, rand.New(rand.NewPCG(1, uint64(size))), a, b, n))
				for i, want := range results[0] {
					if got := results[len(results)-1][i]; !(math.Abs(got-want) <= 2e-6*max(1, math.Abs(want))) {
						t.Fatalf("%s on %v, sizes %d, %d and %d: value %d is %v, and %v in plain Go",
							name, p, a, b, n, i, got, want)
					}
				}
			}
			if Best() == AVX512 && !slices.Equal(results[AVX2], results[AVX512]) {
				t.Fatalf("%s, sizes %d, %d and %d: AVX2 and AVX-512 differ", name, a, b, n)
			}
		}
	}
}

func TestTanhIsThatOfPackageMath(t *testing.T) {
	for _, p := range Paths() {
		for _, scale := range []float64{0.01, 1, 4, 1e30} {
			z, slopes := randomTile(rand.New(rand.NewPCG(1, 2)), 50, scale), NewTile(50)
			before := widen(z)
			p.Tanh(z, slopes, Cases)
			for i, x := range before {
				want := math.Tanh(x)
				valueError := math.Abs(float64(z[i]) - want)
				slopeError := math.Abs(float64(slopes[i]) - (1 - want*want))
				if i%Stride < Cases && !(valueError < 5e-7 && slopeError < 1e-6) {
					t.Fatalf("%v: tanh(%v) is %v with a slope of %v; want %v", p, x, z[i], slopes[i], want)
				}
			}
		}
	}
}

// avo hands out registers 16 to 31 without a word, and only AVX-512 has them.
func TestAVX2RoutinesUseOnlyAVX2Registers(t *testing.T) {
	files, err := filepath.Glob("*.s")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no assembly: %v", err)
	}
	wide := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b|Requires:.*AVX512`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for routine := range strings.SplitSeq(string(text), "// func ") {
			if name, _, _ := strings.Cut(routine, "("); strings.HasSuffix(name, "AVX2") && wide.MatchString(routine) {
				t.Errorf("%s uses %s", name, wide.FindString(routine))
			}
		}
	}
}

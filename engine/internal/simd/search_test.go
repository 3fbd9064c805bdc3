package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomMembers(r *rand.Rand, n int) []Members {
	members := make([]Members, n)
	for i := range members {
		for lane := range members[i] {
			members[i][lane] = float32(10*r.Float64() - 5)
		}
	}
	return members
}

func TestMemberMarginsAgreeOnEveryPath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n := 1 + r.IntN(9)
		inputs := 1 + r.IntN(6)
		units := r.IntN(4)
		rows := make([]float32, n*inputs)
		for i := range rows {
			rows[i] = float32(r.NormFloat64() * math.Pow(10, float64(r.IntN(2))))
		}
		hidden, output := randomMembers(r, units*(inputs+1)), randomMembers(r, units+1)
		if units == 0 {
			output = randomMembers(r, inputs+1)
		}
		guarded, results := randomMembers(r, n+2), [][]Members{}
		for _, p := range Paths() {
			got := slices.Clone(guarded)
			p.MemberMargins(got[1:n+1], rows, hidden, output)
			if got[0] != guarded[0] || got[n+1] != guarded[n+1] {
				t.Fatalf("%v wrote outside its margins", p)
			}
			results = append(results, got)
			for i := range got {
				for lane, margin := range got[i] {
					if want := results[Plain][i][lane]; !(math.Abs(float64(margin-want)) < 1e-4) {
						t.Fatalf("%v gives %v, and plain Go %v", p, margin, want)
					}
				}
			}
			if p == AVX512 && !slices.Equal(got, results[AVX2]) {
				t.Fatal("AVX-512 and AVX2 differ")
			}
			other := randomMembers(r, len(got))
			counts, want := [MemberLanes]int32{3}, [MemberLanes]int32{3}
			p.CountPositive(&counts, got, other)
			if Plain.CountPositive(&want, got, other); counts != want {
				t.Fatalf("%v counts %v, and plain Go %v", p, counts, want)
			}
		}
	}
}

// Small whole numbers make every sum exact, so all paths must agree to the bit.
func TestDoubleRoutinesAgreeOnEveryPath(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	whole := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(r.IntN(21) - 10)
		}
		return values
	}
	for n := range 70 {
		x := whole(n + 2)
		y := whole(n + 2)
		other := whole(r.IntN(40))
		for _, p := range Paths() {
			if got, want := p.Dot(x[1:n+1], y[1:]), Plain.Dot(x[1:n+1], y[1:]); got != want {
				t.Errorf("%v: the dot product of %d is %v, want %v", p, n, got, want)
			}
			got, want := slices.Clone(x), slices.Clone(x)
			p.AddScaled(got[1:n+1], 3, y[1:])
			if Plain.AddScaled(want[1:n+1], 3, y[1:]); !slices.Equal(got, want) {
				t.Errorf("%v: AddScaled gives %v, want %v", p, got, want)
			}
			if got, want := p.CountPairs(x[1:n+1], other), Plain.CountPairs(x[1:n+1], other); got != want {
				t.Errorf("%v: %d by %d pairs count %d, want %d", p, n, len(other), got, want)
			}
		}
	}
}

func TestThreeDotsAreThreeCallsOfDot(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for n := range 70 {
		values := make([]float64, 4*n)
		for i := range values {
			values[i] = r.NormFloat64()
		}
		a := values[:n]
		b := values[n : 2*n]
		c := values[2*n : 3*n]
		y := values[3*n:]
		for _, p := range Paths() {
			if ay, by, cy := p.ThreeDots(a, b, c, y); ay != p.Dot(a, y) || by != p.Dot(b, y) || cy != p.Dot(c, y) {
				t.Errorf("%v differs at length %d", p, n)
			}
		}
	}
}

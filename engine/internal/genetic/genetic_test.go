package genetic

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

func randomPoints(r *Rand, n int, limits []int32) []Member[Point] {
	members := make([]Member[Point], n)
	for i := range members {
		for k, limit := range limits {
			members[i].Cost[k] = int32(r.IntN(int(limit) + 1))
		}
	}
	return members
}

func TestRankingMatchesTheDefinition(t *testing.T) {
	r := NewRand(1)
	for _, limits := range [][]int32{{1, 1}, {9, 30}, {200, 5}, {6, 9, 7}, {40, 40, 3}, {5, 8, 6, 3}} {
		ranking := NewRanking(limits)
		for range 20 {
			members := randomPoints(r, 1+r.IntN(150), limits)
			ranking.Rank(members)
			for i, m := range members {
				var want int32
				for _, other := range members {
					a, b := other.Cost, m.Cost
					if a != b && a[0] <= b[0] && a[1] <= b[1] && a[2] <= b[2] && a[3] <= b[3] {
						want++
					}
				}
				if at := ranking.Of[i]; ranking.Points[at] != m.Cost || ranking.Dominators[at] != want {
					t.Fatalf("%v is ranked as %v with %d dominators, want %d",
						m.Cost, ranking.Points[at], ranking.Dominators[at], want)
				}
			}
		}
	}
}

// The expected counts are Eq. 1 of Kupinski and Anastasio, summed directly.
func TestNicheCounts(t *testing.T) {
	const radius = 0.1
	for _, c := range []struct {
		members   int
		limits    []int32
		tolerance float64
	}{{3000, []int32{100, 60}, 1e-12}, {500, []int32{20, 20, 20}, 1e-12}, {30000, []int32{1000, 1000}, 0.03}} {
		members, ranking := randomPoints(NewRand(2), c.members, c.limits), NewRanking(c.limits)
		niches := NewNiches(ranking, radius)
		ranking.Rank(members)
		niches.Reset()
		for i, m := range members[:50] {
			want := 0.0
			for _, other := range members {
				square := 0.0
				for k, limit := range c.limits {
					square += math.Pow(float64(m.Cost[k]-other.Cost[k])/float64(limit), 2)
				}
				want += max(1-math.Sqrt(square)/radius, 0)
			}
			if got := niches.Count(ranking.Of[i]); math.Abs(got/want-1) > c.tolerance {
				t.Errorf("%d members: the niche count is %v, want %v", c.members, got, want)
			}
		}
	}
}

func TestTournamentPrefersRankThenSolitude(t *testing.T) {
	members := []Member[Point]{{Cost: Point{0, 50}}, {Cost: Point{0, 50}}, {Cost: Point{50, 0}}, {Cost: Point{90, 90}}}
	ranking := NewRanking([]int32{100, 100})
	niches := NewNiches(ranking, 0.1)
	ranking.Rank(members)
	niches.Reset()
	const draws = 40000
	var wins [4]float64
	for r, i := NewRand(3), 0; i < draws; i++ {
		wins[niches.Tournament(r, 2)]++
	}
	// Of the 16 ordered pairs, the lone best wins the 7 that it is in, and the dominated one only against itself.
	for i, want := range []float64{4, 4, 7, 1} {
		if math.Abs(wins[i]/draws-want/16) > 0.01 {
			t.Errorf("member %d won %.3f of the tournaments, want %.3f", i, wins[i]/draws, want/16)
		}
	}
}

func TestCrossoverSwapsOneTail(t *testing.T) {
	for _, code := range []Code{{3, 16}, {5, 1}, {2, 7}} {
		cuts, full := map[int]bool{}, uint16(1<<code.Bits-1)
		for r, i := NewRand(4), 0; i < 2000; i++ {
			a, b := make([]uint16, code.Genes), slices.Repeat([]uint16{full}, code.Genes)
			code.Cross(r, a, b)
			var tail uint64
			for g := range a {
				tail = tail<<code.Bits | uint64(a[g])
				if a[g]^b[g] != full {
					t.Fatalf("%v and %v are not complements", a, b)
				}
			}
			if tail&(tail+1) != 0 {
				t.Fatalf("%b is not one run of ones", tail)
			}
			cuts[bits.Len64(tail)] = true
		}
		if length := code.Genes * code.Bits; len(cuts) != length-1 || cuts[0] || cuts[length] {
			t.Errorf("%v was cut at %v", code, cuts)
		}
	}
}

func TestMutationFlipsEachBitAtItsRate(t *testing.T) {
	const draws = 20000
	for _, rate := range []float64{0, 0.05, 0.5, 1} {
		var flips [12]float64
		mutate := Code{3, 4}.Mutation(rate)
		for r, i := NewRand(5), 0; i < draws; i++ {
			genes := make([]uint16, 3)
			mutate(r, genes)
			for bit := range flips {
				flips[bit] += float64(genes[bit/4] >> (bit % 4) & 1)
			}
		}
		for bit, count := range flips {
			if math.Abs(count/draws-rate) > 4.5*math.Sqrt(rate*(1-rate)/draws) {
				t.Errorf("bit %d flipped at a rate of %v, want %v", bit, count/draws, rate)
			}
		}
	}
}

// countingOnes maximises the set bits. It appends each generation's total to totals.
func countingOnes(t *testing.T, totals *[]int) *Search[int] {
	code := Code{4, 16}
	ones := func(genes []uint16) (n int) {
		for _, gene := range genes {
			n += bits.OnesCount16(gene)
		}
		return n
	}
	var population []Member[int]
	return &Search[int]{
		Genes: 4, Size: 101, Generations: 60, Block: 10, Seed: 7,
		Create: func(r *Rand, _ int, genes []uint16) { code.Randomise(r, genes) },
		Select: func(r *Rand, _ int) *Member[int] {
			return &population[Tournament(r, len(population), 3, func(i, j int) bool {
				return population[i].Cost > population[j].Cost
			})]
		},
		Vary: code.Standard(0.7, 0.003),
		Evaluate: func(_ context.Context, members []*Member[int]) error {
			for _, m := range members {
				m.Cost = ones(m.Genes)
			}
			return nil
		},
		Review: func(_ int, members []Member[int]) error {
			total := 0
			for _, m := range members {
				total += m.Cost
				if m.Cost != ones(m.Genes) {
					t.Error("a member inherited the wrong cost")
				}
			}
			population = members
			*totals = append(*totals, total)
			return nil
		},
	}
}

func TestSearchClimbsAlikeOnAnyWorkers(t *testing.T) {
	var one, many []int
	if err := errors.Join(
		countingOnes(t, &one).Run(parallel.WithWorkers(t.Context(), 1)),
		countingOnes(t, &many).Run(parallel.WithWorkers(t.Context(), 13)),
	); err != nil {
		t.Fatal(err)
	}
	if len(one) != 60 || !slices.Equal(one, many) || one[59] < 101*62 {
		t.Errorf("one worker gave %v, and 13 gave %v", one, many)
	}
}

func TestWaitingWorkersAreReleased(t *testing.T) {
	failure := errors.New("failed")
	run := func(fail func(cancel func()) error) error {
		ctx, cancel := context.WithCancel(parallel.WithWorkers(t.Context(), 8))
		defer cancel()
		return inRounds(ctx, 50, 3, func(_ context.Context, round, block int) error {
			if round == 20 && block == 1 {
				return fail(cancel)
			}
			return nil
		}, func(int) error { return nil })
	}
	if err := run(func(func()) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("a failure gave %v", err)
	}
	if err := run(func(cancel func()) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	defer func() {
		if got := recover(); got != "panicked" {
			t.Errorf("a panic gave %v", got)
		}
	}()
	_ = run(func(func()) error { panic("panicked") })
}

package mrmc

import (
	"context"
	"math/bits"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// blockSize is how many negative cases are worked on at once, one in each bit of a word.
const blockSize = 64

// halves holds a count of half successes for each negative case of a block. Word
// p has bit p of every count.
type halves []uint64

// An outcome is one reader's result for a lesion: the negative cases that tie with it, and those that it beats.
type outcome struct{ tied, beaten uint64 }

// dot sums the products of two outcomes over the block, in quarters.
func (a outcome) dot(b outcome) int {
	mixed := a.tied&b.beaten | a.beaten&b.tied
	return bits.OnesCount64(a.tied&b.tied) + 2*bits.OnesCount64(mixed) + 4*bits.OnesCount64(a.beaten&b.beaten)
}

func (h halves) add(o outcome) {
	carry := h[0]&o.tied | o.beaten
	h[0] ^= o.tied
	for p := 1; p < len(h); p++ {
		h[p], carry = h[p]^carry, h[p]&carry
	}
}

// dot sums the products of two counts over the block, in quarters.
func (h halves) dot(other halves) (sum int) {
	for p, a := range h {
		for q, b := range other {
			sum += bits.OnesCount64(a&b) << (p + q)
		}
	}
	return sum
}

// A pairing numbers the negative cases and the lesions of a study. In an ROC
// study, each positive case is one lesion.
type pairing struct {
	number             []int // by case: its place among the negatives, or that of its first lesion among all lesions
	negatives, lesions int
	siblings           []siblings
}

// siblings are two lesions of one case, or the same one twice.
type siblings struct {
	first, second int
	weight        float64 // the product of theirs
}

func newPairing(g grid, class []int) *pairing {
	weights := make([][]float64, len(class))
	for _, treatment := range g {
		for _, x := range treatment {
			if x == nil {
				continue
			}
			for _, e := range x.pairs.of[1] {
				for len(weights[e.number]) <= e.lesion {
					weights[e.number] = append(weights[e.number], 0)
				}
				weights[e.number][e.lesion] = e.weight
			}
		}
	}
	p := &pairing{number: make([]int, len(class))}
	for number, own := range weights {
		if class[number] == 0 {
			p.number[number] = p.negatives
			p.negatives++
			continue
		}
		p.number[number] = p.lesions
		for i, a := range own {
			for j, b := range own {
				p.siblings = append(p.siblings, siblings{p.lesions + i, p.lesions + j, a * b})
			}
		}
		p.lesions += len(own)
	}
	return p
}

// successProducts sums, for each two treatments, the products of their successes
// on the same pair of cases: by the same reader, and by any two readers. It holds
// only one block of the pairs at a time. Each case must have one class, and a
// negative case one row.
func (g grid) successProducts(ctx context.Context, class []int) (sameReader, anyReaders matrix, err error) {
	p := newPairing(g, class)
	blocks := (p.negatives + blockSize - 1) / blockSize
	sums, err := parallel.Map(ctx, blocks, func(_ context.Context, block int) ([2]matrix, error) {
		return p.products(g, block*blockSize), nil
	})
	if err != nil {
		return nil, nil, err
	}
	sameReader = newMatrix(len(g))
	anyReaders = newMatrix(len(g))
	for _, sum := range sums {
		sameReader.add(sum[0])
		anyReaders.add(sum[1])
	}
	return sameReader, anyReaders, nil
}

// counts holds the halves of each lesion against one block.
type counts struct {
	words []uint64
	width int
}

func (c counts) of(lesion int) halves { return c.words[lesion*c.width:][:c.width] }

// products returns both sums for the block that starts at a negative case.
func (p *pairing) products(g grid, first int) [2]matrix {
	own := make([][]outcome, len(g))
	totals := make([]counts, len(g))
	width := bits.Len(uint(2 * len(g[0])))
	for t := range g {
		own[t] = make([]outcome, p.lesions)
		totals[t] = counts{make([]uint64, p.lesions*width), width}
	}
	sameReader := newMatrix(len(g))
	for r := range g[0] {
		read := false
		for t := range g {
			read = p.compare(g[t][r], first, own[t], totals[t]) || read
		}
		if !read {
			continue
		}
		sameReader.add(matrixOf(len(g), func(t, u int) (sum float64) {
			a, b := own[t], own[u]
			for _, s := range p.siblings {
				sum += s.weight * float64(a[s.first].dot(b[s.second]))
			}
			return sum / 4
		}))
	}
	anyReaders := matrixOf(len(g), func(t, u int) (sum float64) {
		for _, s := range p.siblings {
			sum += s.weight * float64(totals[t].of(s.first).dot(totals[u].of(s.second)))
		}
		return sum / 4
	})
	return [2]matrix{sameReader, anyReaders}
}

// compare sets own to a reading's successes against a block, and adds them to
// the totals. It reports whether any case of the block was read.
func (p *pairing) compare(x *reading, first int, own []outcome, totals counts) bool {
	clear(own)
	if x == nil {
		return false
	}
	type negative struct {
		score float64
		bit   uint64
	}
	block := make([]negative, 0, blockSize)
	for _, e := range x.pairs.of[0] {
		if place := uint(p.number[e.number] - first); place < blockSize {
			block = append(block, negative{e.score, 1 << place})
		}
	}
	if len(block) == 0 {
		return false
	}
	var lower, upTo uint64 // the negatives that score below a lesion, and no higher
	notLower, higher := block, block
	for _, e := range x.pairs.of[1] {
		for ; len(notLower) > 0 && notLower[0].score < e.score; notLower = notLower[1:] {
			lower |= notLower[0].bit
		}
		for ; len(higher) > 0 && higher[0].score <= e.score; higher = higher[1:] {
			upTo |= higher[0].bit
		}
		lesion := p.number[e.number] + e.lesion
		own[lesion] = outcome{tied: upTo ^ lower, beaten: lower}
		totals.of(lesion).add(own[lesion])
	}
	return true
}

// trialProducts is successProducts as if every pair that was read were a success.
func (g grid) trialProducts(ctx context.Context, cases int) (sameReader, anyReaders matrix, err error) {
	type read struct {
		treatment, reader int
		sets              [2]caseSet
	}
	sameReader = newMatrix(len(g))
	anyReaders = newMatrix(len(g))
	var reads []read
	for t, treatment := range g {
		for r, x := range treatment {
			if x == nil {
				continue
			}
			sets := [2]caseSet{newCaseSet(cases), newCaseSet(cases)}
			for class, entries := range x.pairs.of {
				for _, e := range entries {
					sets[class].add(e.number)
				}
			}
			reads = append(reads, read{t, r, sets})
		}
	}
	for _, a := range reads {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		for _, b := range reads {
			shared := float64(a.sets[0].shared(b.sets[0])) * float64(a.sets[1].shared(b.sets[1]))
			anyReaders[a.treatment][b.treatment] += shared
			if a.reader == b.reader {
				sameReader[a.treatment][b.treatment] += shared
			}
		}
	}
	return sameReader, anyReaders, nil
}

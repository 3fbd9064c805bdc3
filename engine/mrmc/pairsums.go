package mrmc

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// blockSize is how many positive cases are worked on at once. The successes of
// one block against every negative case then stay in the processor's cache.
const blockSize = 64

// successProducts sums, for each two treatments, the products of their successes
// on the same pair of cases: by the same reader, and by any two readers. It never
// holds more than one block of the pairs. Each case must have one class, and a
// negative case one row.
func (g grid) successProducts(ctx context.Context, class []int) (sameReader, anyReaders matrix, err error) {
	rank := make([]int, len(class)) // of each case within its class
	var count [2]int
	for number, c := range class {
		rank[number] = count[c]
		count[c]++
	}
	blocks := (count[1] + blockSize - 1) / blockSize
	shares := min(blocks, parallel.Workers(ctx))
	sums := make([][2]matrix, blocks)
	err = parallel.For(ctx, shares, func(ctx context.Context, share int) error {
		b := newBlock(len(g), rank, count[0], min(count[1], blockSize))
		for k := share; k < blocks && ctx.Err() == nil; k += shares {
			sums[k] = b.products(g, k*blockSize)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, nil, err
	}
	sameReader, anyReaders = newMatrix(len(g)), newMatrix(len(g))
	for _, sum := range sums {
		sameReader.add(sum[0])
		anyReaders.add(sum[1])
	}
	return sameReader, anyReaders, nil
}

// A block is the working memory for some positive cases. Its slices have one entry per treatment.
type block struct {
	rank  []int
	width int

	totals  [][]float64   // the successes of each negative against each positive case, summed over readers
	against [][][]float64 // for one reader: each negative case's successes, or nil if it has none
	storage [][]float64   // behind against, in which negatives with the same successes share a slice
	lesions []entry
}

func newBlock(treatments int, rank []int, negatives, width int) *block {
	b := &block{rank: rank, width: width, storage: make([][]float64, treatments)}
	for range treatments {
		b.totals = append(b.totals, make([]float64, negatives*width))
		b.against = append(b.against, make([][]float64, negatives))
	}
	return b
}

// products returns both sums for the block that starts at a positive case.
func (b *block) products(g grid, first int) [2]matrix {
	sameReader, anyReaders := newMatrix(len(g)), newMatrix(len(g))
	for _, total := range b.totals {
		clear(total)
	}
	for r := range g[0] {
		for t := range g {
			b.compare(t, g[t][r], first)
		}
		for t := range g {
			for u := range g[:t+1] {
				sameReader[t][u] += dotRows(b.against[t], b.against[u])
			}
		}
	}
	for t := range g {
		for u := range g[:t+1] {
			anyReaders[t][u] = floats.Dot(b.totals[t], b.totals[u])
			anyReaders[u][t] = anyReaders[t][u]
			sameReader[u][t] = sameReader[t][u]
		}
	}
	return [2]matrix{sameReader, anyReaders}
}

func dotRows(a, b [][]float64) (sum float64) {
	for i, row := range a {
		if row != nil && b[i] != nil {
			sum += floats.Dot(row, b[i])
		}
	}
	return sum
}

// compare finds one reading's successes in the block, and adds them to the totals.
// It goes down the negatives' scores, so the successes change only on passing a lesion.
func (b *block) compare(treatment int, r *reading, first int) {
	against := b.against[treatment]
	clear(against)
	if r == nil {
		return
	}
	b.lesions = b.lesions[:0]
	for _, e := range r.pairs.of[1] {
		if e.place = b.rank[e.number] - first; e.place >= 0 && e.place < b.width {
			b.lesions = append(b.lesions, e)
		}
	}
	storage := append(b.storage[treatment][:0], make([]float64, b.width)...)
	var successes []float64
	reached, passed := len(b.lesions), len(b.lesions) // the lesions from these on score at least as high, and higher
	negatives := r.pairs.of[0]
	for k := len(negatives) - 1; k >= 0; k-- {
		score := negatives[k].score
		if reached > 0 && b.lesions[reached-1].score >= score || passed > 0 && b.lesions[passed-1].score > score {
			storage = append(storage, storage[len(storage)-b.width:]...)
			successes = storage[len(storage)-b.width:]
			for ; reached > 0 && b.lesions[reached-1].score >= score; reached-- {
				successes[b.lesions[reached-1].place] += b.lesions[reached-1].weight / 2
			}
			for ; passed > 0 && b.lesions[passed-1].score > score; passed-- {
				successes[b.lesions[passed-1].place] += b.lesions[passed-1].weight / 2
			}
		}
		if successes != nil {
			i := b.rank[negatives[k].number]
			against[i] = successes
			floats.Add(b.totals[treatment][i*b.width:][:b.width], successes)
		}
	}
	b.storage[treatment] = storage
}

// trialProducts is successProducts as if every pair that was read were a success.
func (g grid) trialProducts(cases int) (sameReader, anyReaders matrix) {
	type read struct {
		treatment, reader int
		sets              [2]caseSet
	}
	sameReader, anyReaders = newMatrix(len(g)), newMatrix(len(g))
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
		for _, b := range reads {
			shared := float64(a.sets[0].shared(b.sets[0])) * float64(a.sets[1].shared(b.sets[1]))
			anyReaders[a.treatment][b.treatment] += shared
			if a.reader == b.reader {
				sameReader[a.treatment][b.treatment] += shared
			}
		}
	}
	return sameReader, anyReaders
}

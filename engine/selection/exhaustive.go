package selection

import (
	"context"

	"gonum.org/v1/gonum/stat/combin"
)

// exhaustive scores every subset of each allowed size.
func (s *search) exhaustive(ctx context.Context) error {
	batch := 4096
	total := int(s.subsets(s.width()).Int64())
	if s.fits() {
		batch = 128
	}
	for size := s.least; size <= s.most; size++ {
		var compared tally
		var leader merit
		subsets := combin.NewCombinationGenerator(s.width(), size)
		flat := make([]int, 0, batch*size)
		for more := subsets.Next(); more; {
			for flat = flat[:0]; more && len(flat) < cap(flat); more = subsets.Next() {
				flat = flat[:len(flat)+size]
				subsets.Combination(flat[len(flat)-size:])
			}
			merits, err := s.scoreEach(ctx, len(flat)/size, func(i int, buffer []int) []int {
				return append(buffer, flat[i*size:][:size]...)
			})
			if err != nil {
				return err
			}
			at := best(merits)
			if compared.n == 0 || merits[at].compare(leader) > 0 {
				leader = merits[at]
			}
			s.offer(flat[at*size:][:size], merits[at])
			compared.add(merits...)
			s.progress(s.scored, total)
		}
		s.record(Step{Count: size, Best: leader.value}, &compared)
	}
	return nil
}

package mrmc

import (
	"cmp"
	"math"
	"slices"
)

// margins describe a value that is a mean of successes: of calls, or of pairs of
// a negative and a positive row. For each of a reading's cases, they hold the
// sum over the trials in which that case takes part.
type margins struct {
	successes, trials []float64
}

// fromMargins returns a reading with its jackknife errors, given the sums over all its trials.
func fromMargins(cases []int, m *margins, successes, trials float64) *reading {
	r := &reading{value: min(successes/trials, 1), weight: trials, cases: cases, margins: m}
	r.errors = make([]float64, len(cases))
	for k := range cases {
		if left := trials - m.trials[k]; left > 1e-9 {
			r.errors[k] = (r.value*m.trials[k] - m.successes[k]) / left
		}
	}
	jackknifeErrors(r.errors)
	return r
}

// jackknifeErrors turns the values with each case left out into errors, in place.
func jackknifeErrors(without []float64) {
	centre := mean(without)
	n := float64(len(without))
	scale := math.Sqrt((n - 1) / n)
	for k, x := range without {
		without[k] = (x - centre) * scale
	}
}

// An entry is a row of a reading.
type entry struct {
	score  float64
	weight float64
	number int // of its case in the study
	place  int // of its case in the reading
	lesion int // how many rows of its case come before it
}

// pairs holds a reading's rows of each class by rising score. A pair of a
// negative and a positive row is a success if the positive scores higher, and
// half a success if they tie. It counts by the product of their weights.
type pairs struct {
	of [2][]entry
}

// readPairs returns the weighted empirical area of some rows, or nil if they lack a class.
func (l *layout) readPairs(rows []int, score func(row int) float64) *reading {
	p, positives := new(pairs), 0
	for _, i := range rows {
		positives += l.scores.Truth[i]
	}
	if positives == 0 || positives == len(rows) {
		return nil
	}
	p.of = [2][]entry{make([]entry, 0, len(rows)-positives), make([]entry, 0, positives)}
	cases := make([]int, 0, len(rows))
	var weights [2]float64
	start := 0 // of the current case's rows
	for k, i := range rows {
		if len(cases) == 0 || cases[len(cases)-1] != l.caseOf[i] {
			cases = append(cases, l.caseOf[i])
			start = k
		}
		class := l.scores.Truth[i]
		p.of[class] = append(p.of[class], entry{score(i), l.weightOf(i), l.caseOf[i], len(cases) - 1, k - start})
		weights[class] += l.weightOf(i)
	}
	for _, entries := range p.of {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.score, b.score) })
	}
	m := &margins{successes: make([]float64, len(cases)), trials: make([]float64, len(cases))}
	successes := 0.0
	for class, entries := range p.of {
		others := weights[1-class]
		for k, below := range weightsBelow(entries, p.of[1-class]) {
			e, wins := entries[k], others-below
			if class == 1 {
				wins = below
				successes += e.weight * wins
			}
			m.successes[e.place] += e.weight * wins
			m.trials[e.place] += e.weight * others
		}
	}
	if l.clustered {
		m.countOwnPairsOnce(p)
	}
	r := fromMargins(cases, m, successes, weights[0]*weights[1])
	r.pairs = p
	return r
}

// countOwnPairsOnce corrects the margins of cases that have rows of both classes.
func (m *margins) countOwnPairsOnce(p *pairs) {
	own := make([]pairs, len(m.trials))
	for class, entries := range p.of {
		for _, e := range entries {
			own[e.place].of[class] = append(own[e.place].of[class], e)
		}
	}
	for place, rows := range own {
		for k, below := range weightsBelow(rows.of[1], rows.of[0]) {
			weight := rows.of[1][k].weight
			m.successes[place] -= weight * below
			m.trials[place] -= weight * float64(len(rows.of[0])) // a negative row weighs 1
		}
	}
}

func (l *layout) scoreOf(row int) float64 { return l.scores.Value[row] }

// weightsBelow returns, for each entry, the weight of the others that score lower, and half of those that tie.
func weightsBelow(entries, others []entry) []float64 {
	weights := make([]float64, len(entries))
	var lower, upTo int
	var weightLower, weightUpTo float64
	for k, e := range entries {
		for ; lower < len(others) && others[lower].score < e.score; lower++ {
			weightLower += others[lower].weight
		}
		for ; upTo < len(others) && others[upTo].score <= e.score; upTo++ {
			weightUpTo += others[upTo].weight
		}
		weights[k] = (weightLower + weightUpTo) / 2
	}
	return weights
}

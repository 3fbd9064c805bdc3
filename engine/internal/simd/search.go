package simd

import "math"

//go:generate go run -tags avo ./gen/search -out search_gen_amd64.s

// MemberLanes is how many members of a population are evaluated at once.
const MemberLanes = 32

// Members holds one value for each of those members.
type Members [MemberLanes]float32

// MemberMargins stores each member's output, before its logistic function, for
// each row. A unit is a weight for each of its inputs and then a bias. The output
// unit reads the hidden logistic units or, if there are none, the row itself.
func (p Path) MemberMargins(dst []Members, rows []float32, hidden, output []Members) {
	if len(dst) == 0 {
		return
	}
	inputs := len(rows) / len(dst)
	units := len(hidden) / (inputs + 1)
	if inputs == 0 || len(output) != units+1 && (units > 0 || len(output) != inputs+1) {
		panic("simd: the weights do not fit the rows")
	}
	if p != Plain {
		p.memberMargins(dst, rows, inputs, hidden[:units*(inputs+1)], output)
		return
	}
	for i := range dst {
		row := rows[i*inputs:][:inputs]
		if units == 0 {
			dst[i] = weigh(output, row)
			continue
		}
		dst[i] = output[units]
		for u := range units {
			for lane, a := range weigh(hidden[u*(inputs+1):], row) {
				dst[i][lane] += output[u][lane] / (1 + float32(math.Exp(-float64(a))))
			}
		}
	}
}

func weigh(unit []Members, row []float32) Members {
	sums := unit[len(row)]
	for j, x := range row {
		for lane := range sums {
			sums[lane] += unit[j][lane] * x
		}
	}
	return sums
}

// CountPositive adds to each member's count the rows where both a and b are above zero.
func (p Path) CountPositive(counts *[MemberLanes]int32, a, b []Members) {
	b = b[:len(a)]
	if p != Plain && len(a) > 0 {
		p.countPositive(counts, a, b)
		return
	}
	for i := range a {
		for lane := range counts {
			if a[i][lane] > 0 && b[i][lane] > 0 {
				counts[lane]++
			}
		}
	}
}

// Dot returns the sum of the products of x and y, in an order that depends only on their length.
func (p Path) Dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	if p != Plain && len(x) >= shortest {
		return p.dot(x, y)
	}
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// ThreeDots gives the bits of Dot for each of a, b and c with y, in less time.
func (p Path) ThreeDots(a, b, c, y []float64) (ay, by, cy float64) {
	a = a[:len(y)]
	b = b[:len(y)]
	c = c[:len(y)]
	if p != Plain && len(y) >= shortest {
		return p.threeDots(a, b, c, y)
	}
	return p.Dot(a, y), p.Dot(b, y), p.Dot(c, y)
}

// shortest is the least length that is worth a call to a vector routine.
const shortest = 4

// AddScaled adds scale times x to dst. Equal elements give equal results.
func (p Path) AddScaled(dst []float64, scale float64, x []float64) {
	x = x[:len(dst)]
	if p != Plain && len(x) >= shortest {
		p.addScaled(dst, scale, x)
		return
	}
	for i := range dst {
		dst[i] += scale * x[i]
	}
}

// CountPairs compares every low with every high, and counts two where the high is
// above and one where they tie. It beats sorting for up to some hundreds of each.
func (p Path) CountPairs(low, high []float64) (halves int) {
	if p != Plain && len(low) > 0 && len(high) > 0 {
		// NaN compares as neither, so it can pad the last block.
		whole, rest := len(low)&^(pairBlock-1), [pairBlock]float64{}
		if whole > 0 {
			halves = p.countPairs(low[:whole], high)
		}
		if whole == len(low) {
			return halves
		}
		for i := copy(rest[:], low[whole:]); i < pairBlock; i++ {
			rest[i] = math.NaN()
		}
		return halves + p.countPairs(rest[:], high)
	}
	for _, x := range low {
		for _, y := range high {
			if y > x {
				halves++
			}
			if y >= x {
				halves++
			}
		}
	}
	return halves
}

// pairBlock is how many lows the vector routine holds in registers.
const pairBlock = 8

package jpeg2000

import "math/bits"

// A state is a context's estimate. From the top, it holds Qe in 16 bits and, in the
// three lowest bytes, the state after the less probable symbol, the state after the
// more probable one, and that symbol.
type state uint64

// states holds row i of Table C.2 at 2i and 2i+1, for the two more probable symbols.
var states = func() (all [256]state) {
	qe := []state{
		0x5601, 0x3401, 0x1801, 0x0ac1, 0x0521, 0x0221, 0x5601, 0x5401, 0x4801, 0x3801, 0x3001, 0x2401,
		0x1c01, 0x1601, 0x5601, 0x5401, 0x5101, 0x4801, 0x3801, 0x3401, 0x3001, 0x2801, 0x2401, 0x2201,
		0x1c01, 0x1801, 0x1601, 0x1401, 0x1201, 0x1101, 0x0ac1, 0x09c1, 0x08a1, 0x0521, 0x0441, 0x02a1,
		0x0221, 0x0141, 0x0111, 0x0085, 0x0049, 0x0025, 0x0015, 0x0009, 0x0005, 0x0001, 0x5601,
	}
	afterLess := []int{
		1, 6, 9, 12, 29, 33, 6, 14, 14, 14, 17, 18, 20, 21, 14, 14, 15, 16, 17, 18, 19, 19, 20, 21,
		22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 46,
	}
	jumps, switches := map[int]int{5: 38, 13: 29, 45: 45, 46: 46}, map[int]int{0: 1, 6: 1, 14: 1}
	for row := range qe {
		afterMore, jumped := jumps[row]
		if !jumped {
			afterMore = row + 1
		}
		for symbol := range 2 {
			less, more := 2*afterLess[row]+(symbol^switches[row]), 2*afterMore+symbol
			all[2*row+symbol] = qe[row]<<48 | state(less<<16|more<<8|symbol)
		}
	}
	return all
}()

// The contexts: nine for significance, five for signs, three for refinement, and two more.
const (
	firstSignContext       = 9
	firstRefinementContext = 14
	runContext             = 17
	uniformContext         = 18
)

// An mqDecoder is the arithmetic decoder of Annex C. Its registers A and C are held
// in the top 16 bits of a word, so that C can read several bytes ahead.
type mqDecoder struct {
	a, c     uint64
	ahead    int // the bits of c that are filled, below those 16
	contexts [32]state
	data     []byte
	previous byte
}

// resetContexts follows Table D.7.
func (d *mqDecoder) resetContexts() {
	for k := range d.contexts {
		d.contexts[k] = states[0]
	}
	d.contexts[0] = states[2*4]
	d.contexts[runContext] = states[2*3]
	d.contexts[uniformContext] = states[2*46]
}

func (d *mqDecoder) start(segment []byte) {
	d.a, d.c = 0x8000<<48, 0
	d.data, d.previous = segment, 0
	d.ahead = -15
	d.fill()
}

// fill is BYTEIN (C.3.4), repeated while there is room. Past the end it feeds ones.
func (d *mqDecoder) fill() {
	for d.ahead <= 40 {
		next, width := byte(0xff), 8
		if len(d.data) > 0 && (d.previous != 0xff || d.data[0] <= 0x8f) {
			if next, d.data = d.data[0], d.data[1:]; d.previous == 0xff {
				width = 7
			}
			d.previous = next
		}
		d.ahead += width
		d.c += uint64(next) << ((48 - d.ahead) & 63)
	}
}

// decode returns the next decision in a context (C.3.2). Most decisions cannot be
// foreseen, so it chooses by masks and not by branches.
func (d *mqDecoder) decode(context uint8) uint64 {
	s := &d.contexts[context&31]
	now := uint64(*s)
	qe := now &^ (1<<48 - 1)
	a := d.a - qe
	c, lower := bits.Sub64(d.c, qe, 0) // C lies in the lower part, of size Qe
	_, exchanged := bits.Sub64(a, qe, 0)
	c += qe & -lower
	a ^= (a ^ qe) & -lower
	less := lower ^ exchanged
	next := uint64(states[uint8(now>>(8+8*less))])
	*s = state(next ^ (next^now)&uint64(int64(a)>>63)) // it moves only when A must be doubled
	shift := bits.LeadingZeros64(a|1) & 63
	d.a, d.c = a<<shift, c<<shift
	if d.ahead -= shift; d.ahead < 0 {
		d.fill()
	}
	return (now ^ less) & 1
}

package jpeg2000

import (
	"image"
	"math/bits"
)

// A block is scanned in stripes four rows high, column by column (D.1). Each such
// column has one word of flags. Its low 18 bits say which coefficients are significant
// in the column and around it: six rows of three, from the row above. Shifting the word
// down by 3 for each row brings that row's neighbourhood to the lowest nine bits, and its
// other flags to the places named here.
const (
	significant = 1 << 4
	neighbours  = 0x1ff &^ significant
	visitedAt   = 22 // coded in this plane's first pass
	refinedAt   = 23
	signsAt     = 40 // the same six rows of three, for the negative ones
	everyRow    = 1 | 1<<3 | 1<<6 | 1<<9
)

// significanceContexts follows Table D.1, for subbands by high.X + 2 high.Y.
var significanceContexts = func() (tables [4][512]uint8) {
	for around := range uint(512) {
		h, v := bits.OnesCount(around&0b000_101_000), bits.OnesCount(around&0b010_000_010)
		d := bits.OnesCount(around & 0b101_000_101)
		along := func(h, v int) int {
			switch {
			case h == 2:
				return 8
			case h == 1 && v > 0:
				return 7
			case h == 1:
				return 5 + min(d, 1)
			case v > 0:
				return 2 + v
			}
			return min(d, 2)
		}
		diagonal := [...]int{min(h+v, 2), 3 + min(h+v, 2), 6 + min(h+v, 1), 8, 8}[d]
		for band, context := range [...]int{along(h, v), along(v, h), along(h, v), diagonal} {
			tables[band][around] = uint8(context)
		}
	}
	return tables
}()

// signContexts follows Tables D.2 and D.3. An index has two bits, significant and negative,
// for each of the neighbours below, right, left and above. The top bit of an entry flips the sign.
var signContexts = func() (table [256]uint8) {
	for index := range table {
		vote := func(neighbour int) int { return [...]int{0, 0, 1, -1}[index>>(2*neighbour)&3] }
		h, v := min(max(vote(1)+vote(2), -1), 1), min(max(vote(0)+vote(3), -1), 1)
		if pattern := 3*h + v; pattern < 0 {
			table[index] = uint8(firstSignContext-pattern) | 0x80
		} else {
			table[index] = uint8(firstSignContext + pattern)
		}
	}
	return table
}()

// A blockDecoder decodes one code-block after another (Annex D).
type blockDecoder struct {
	mqDecoder
	raw      bitReader
	bypassed bool
	causal   bool
	table    *[512]uint8

	size   image.Point
	stride int // of the flags, which have a border all round
	flags  [1 << 12]uint64
	// Each magnitude is doubled, and lies in the middle of what is still unknown of it.
	magnitudes [1 << 12][4]int32
}

// at is where the flags and magnitudes of a stripe's first column lie.
func (d *blockDecoder) at(stripe int) int { return (stripe+1)*d.stride + 1 }

const columnMask = 1<<12 - 1

// decodeBlock reports whether the block's segmentation symbols, if it has any, are intact.
func (d *blockDecoder) decodeBlock(b *block, style byte) bool {
	const propagation, refinement, cleanup = 0, 1, 2
	d.size, d.stride = b.area.Size(), b.area.Dx()+2
	d.causal, d.table = style&styleCausal != 0, &significanceContexts[b.band.high.X+2*b.band.high.Y]
	used := d.at((d.size.Y+3)/4+1) - 1
	clear(d.flags[:used])
	clear(d.magnitudes[:used])
	d.resetContexts()
	segment := -1
	for pass := range b.passes {
		kind, half := (pass+2)%3, int32(1)<<(b.band.planes-b.zeroPlanes-1-(pass+2)/3)
		d.bypassed = style&styleBypass != 0 && pass >= firstBypassed && kind != cleanup
		if next := segmentOf(pass, style); next != segment {
			segment, d.raw = next, bitReader{data: b.segments[next]}
			d.start(b.segments[next])
		}
		for stripe := 0; 4*stripe < d.size.Y; stripe++ {
			first, rows := d.at(stripe), min(d.size.Y-4*stripe, 4)
			switch kind {
			case propagation:
				d.propagate(first, rows, 3*half)
			case refinement:
				d.refine(first, half)
			case cleanup:
				d.cleanUp(first, rows, 3*half)
			}
		}
		const segmentationSymbol = 0b1010
		if kind == cleanup && style&styleSegmentation != 0 && d.uniform(4) != segmentationSymbol {
			// An encoder that drops the later passes may cut into this symbol too.
			return pass == b.passes-1 && half > 1
		}
		if style&styleReset != 0 {
			d.resetContexts()
		}
	}
	return true
}

func (d *blockDecoder) uniform(bits int) (value uint64) {
	for range bits {
		value = value<<1 | d.decode(uniformContext)
	}
	return value
}

// becomeSignificant decodes a coefficient's sign and tells its neighbours. shift is 3 times its
// row. It takes and returns the column's own flags.
func (d *blockDecoder) becomeSignificant(i int, flags uint64, shift uint, magnitude int32) uint64 {
	var negative uint64
	if shift &= 15; d.bypassed {
		negative = uint64(d.raw.bit())
	} else {
		own := flags >> shift
		entry := signContexts[uint8(own&0xaa|own>>(signsAt+1)&0x55)]
		negative = d.decode(entry) ^ uint64(entry>>7)
	}
	news := 1 | negative<<signsAt
	d.magnitudes[i&columnMask][rowOf(shift)] = magnitude
	d.flags[(i-1)&columnMask] |= news << 5 << shift
	d.flags[(i+1)&columnMask] |= news << 3 << shift
	if shift == 0 && !d.causal {
		d.tell(i-d.stride, news<<15)
	} else if shift == 9 {
		d.tell(i+d.stride, news)
	}
	return flags | news<<4<<shift
}

// tell flags a coefficient in three columns of another stripe.
func (d *blockDecoder) tell(i int, news uint64) {
	d.flags[(i-1)&columnMask] |= news << 2
	d.flags[i&columnMask] |= news << 1
	d.flags[(i+1)&columnMask] |= news
}

// propagate is the significance propagation pass (D.3.1) over one stripe.
func (d *blockDecoder) propagate(first, rows int, magnitude int32) {
	inBlock := uint64(everyRow) & (1<<(3*rows) - 1)
	for i := first; i < first+d.size.X; i++ {
		flags := d.flags[i&columnMask]
		if flags == 0 {
			continue
		}
		for left := inBlock &^ (flags >> 4); left != 0; left &= left - 1 {
			shift := uint(bits.TrailingZeros64(left)) & 15
			around := flags >> shift & neighbours
			if around == 0 {
				continue
			}
			var decision uint64
			if d.bypassed {
				decision = uint64(d.raw.bit())
			} else {
				decision = d.decode(d.table[around])
			}
			if flags |= 1 << visitedAt << shift; decision != 0 {
				flags = d.becomeSignificant(i, flags, shift, magnitude)
			}
		}
		d.flags[i&columnMask] = flags
	}
}

// refine is the magnitude refinement pass (D.3.3) over one stripe.
func (d *blockDecoder) refine(first int, half int32) {
	for i := first; i < first+d.size.X; i++ {
		flags := d.flags[i&columnMask]
		due := flags >> 4 &^ (flags >> visitedAt) & everyRow
		if due == 0 {
			continue
		}
		d.flags[i&columnMask] = flags | due<<refinedAt
		for ; due != 0; due &= due - 1 {
			shift := uint(bits.TrailingZeros64(due)) & 15
			var decision uint64
			if own := flags >> shift; d.bypassed {
				decision = uint64(d.raw.bit())
			} else {
				again, crowded := own>>refinedAt&1, (own&neighbours+511)>>9
				decision = d.decode(uint8(firstRefinementContext + again + (again | crowded)))
			}
			d.magnitudes[i&columnMask][rowOf(shift)] += (2*int32(decision) - 1) * half
		}
	}
}

// cleanUp is the clean-up pass (D.3.4) over one stripe.
func (d *blockDecoder) cleanUp(first, rows int, magnitude int32) {
	inBlock := uint64(everyRow) & (1<<(3*rows) - 1)
	for i := first; i < first+d.size.X; i++ {
		flags := d.flags[i&columnMask]
		left := inBlock &^ (flags>>4 | flags>>visitedAt)
		if flags == 0 && rows == 4 { // a run
			if d.decode(runContext) == 0 {
				continue
			}
			shift := 3 * uint(d.uniform(2))
			flags = d.becomeSignificant(i, flags, shift, magnitude)
			left &^= 2<<shift - 1
		}
		for ; left != 0; left &= left - 1 {
			shift := uint(bits.TrailingZeros64(left)) & 15
			if d.decode(d.table[flags>>shift&neighbours]) != 0 {
				flags = d.becomeSignificant(i, flags, shift, magnitude)
			}
		}
		d.flags[i&columnMask] = flags &^ (everyRow << visitedAt)
	}
}

// doubled writes row y of the block as signed, doubled coefficients. Those of a region of
// interest are scaled back (H.1).
func (d *blockDecoder) doubled(out []int32, y, regionShift int) {
	first, sign := d.at(y/4), uint(signsAt+4+3*(y%4))&63
	for x := range out {
		magnitude := d.magnitudes[(first+x)&columnMask][y&3]
		if regionShift > 0 && magnitude>>regionShift > 1 {
			magnitude >>= regionShift
		}
		negative := -int32(d.flags[(first+x)&columnMask] >> sign & 1)
		out[x] = magnitude ^ negative - negative
	}
}

// rowOf divides a shift of 0, 3, 6 or 9 by three.
func rowOf(shift uint) uint { return -shift & 3 }

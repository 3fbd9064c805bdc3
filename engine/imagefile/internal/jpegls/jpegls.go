// Package jpegls decodes one grey scan of JPEG-LS, lossless or near-lossless. Names
// and clause numbers are those of ITU-T T.87.
package jpegls

import (
	"errors"
	"math/bits"
)

// ErrDamaged marks parameters or coded data that no encoder writes.
var ErrDamaged = errors.New("its JPEG-LS data is damaged or truncated; copy or export the image again")

// Parameters are what the marker segments say of a scan.
type Parameters struct {
	Width, Height int
	Precision     int // in bits
	Near          int // the largest error allowed
	Interval      int // rows between restarts, or 0

	// The preset coding parameters, each 0 for its default.
	MaxValue, T1, T2, T3, Reset int
}

// fill gives the presets their defaults (C.2.4.1.1), and reports whether all is in range.
func (p *Parameters) fill() bool {
	if p.Precision < 2 || p.Precision > 16 {
		return false
	}
	if p.MaxValue == 0 {
		p.MaxValue = 1<<p.Precision - 1
	}
	least := p.Near + 1
	for k, threshold := range []*int{&p.T1, &p.T2, &p.T3} {
		basic, floor := [...]int{3, 7, 21}[k], k+2
		usual := (min(p.MaxValue, 4095)+128)/256*(basic-floor) + floor + (2*k+3)*p.Near
		if p.MaxValue < 128 {
			usual = max(floor, basic/(256/(p.MaxValue+1))+(2*k+3)*p.Near)
		}
		if usual > p.MaxValue || usual < least {
			usual = least
		}
		if *threshold == 0 {
			*threshold = usual
		}
		if *threshold < least {
			return false
		}
		least = *threshold
	}
	if p.Reset == 0 {
		p.Reset = 64
	}
	return p.MaxValue < 1<<p.Precision && p.Near <= p.MaxValue/2 && p.Reset >= 3
}

// A context gathers the errors of the samples that have like gradients around them.
type context struct {
	a int32 // the sum of their sizes
	b int32 // their sum or, at the end of a run, the number that were negative
	c int32 // the correction to the prediction
	n int32 // their number
}

const regularContexts = 365

type decoder struct {
	Parameters
	in       bitReader
	step     int32 // between the values that can be coded
	wrap     int32 // the modulus of a value
	qbpp     int   // the bits of an error
	limit    int   // the longest code
	region   []int8
	contexts [regularContexts + 2]context
	runIndex int
}

// Decode hands each row to emit, which may change it.
func Decode(p Parameters, coded []byte, emit func(row []uint16) error) error {
	if !p.fill() {
		return ErrDamaged
	}
	d := newDecoder(p, coded)
	// Each row has a sample to spare at both ends.
	above, row := make([]int32, p.Width+2), make([]int32, p.Width+2)
	out := make([]uint16, p.Width)
	for y := range p.Height {
		if p.Interval > 0 && y%p.Interval == 0 && y > 0 {
			const firstRestart = 0xd0
			if d.in.nextMarker() != firstRestart+byte((y/p.Interval-1)%8) {
				return ErrDamaged
			}
			clear(above)
			d.reset()
		}
		row[0], above[p.Width+1] = above[1], above[p.Width]
		if d.decodeRow(row, above); d.in.failed() {
			return ErrDamaged
		}
		for x, v := range row[1 : p.Width+1] {
			out[x] = uint16(v)
		}
		const end = 0xd9
		if y == p.Height-1 && d.in.nextMarker() != end {
			return ErrDamaged
		}
		if err := emit(out); err != nil {
			return err
		}
		row, above = above, row
	}
	return nil
}

func newDecoder(p Parameters, coded []byte) *decoder {
	step := 2*p.Near + 1
	span, bpp := (p.MaxValue+2*p.Near)/step+1, max(2, bits.Len(uint(p.MaxValue)))
	d := &decoder{
		Parameters: p, in: bitReader{data: coded}, step: int32(step), wrap: int32(span * step),
		qbpp: bits.Len(uint(span - 1)), limit: 2 * (bpp + max(8, bpp)), region: make([]int8, 2*p.MaxValue+1),
	}
	for gradient := 1; gradient <= p.MaxValue; gradient++ { // A.3.3
		var region int8
		for _, threshold := range [...]int{p.Near + 1, p.T1, p.T2, p.T3} {
			if gradient >= threshold {
				region++
			}
		}
		d.region[p.MaxValue+gradient], d.region[p.MaxValue-gradient] = region, -region
	}
	d.reset()
	return d
}

func (d *decoder) reset() {
	for k := range d.contexts {
		d.contexts[k] = context{a: max(2, (d.wrap/d.step+32)/64), n: 1}
	}
	d.runIndex = 0
}

func (d *decoder) decodeRow(row, above []int32) {
	region, zero := d.region, int32(d.MaxValue)
	for x := 1; x <= d.Width; x++ {
		ra, rb := row[x-1], above[x]
		rc, rd := above[x-1], above[x+1]
		q := 81*int32(region[zero+rd-rb]) + 9*int32(region[zero+rb-rc]) + int32(region[zero+rc-ra])
		if q == 0 {
			x = d.decodeRun(row, above, x)
			continue
		}
		sign := q >> 31 // -1 or 0
		c := &d.contexts[q^sign-sign]
		predicted := min(max(ra+rb-rc, min(ra, rb)), max(ra, rb)) // A.4.1
		predicted = min(max(predicted+(c.c^sign-sign), 0), zero)
		k := golombOrder(c.n, c.a)
		mapped := d.in.golomb(k, d.limit, d.qbpp)
		difference := mapped>>1 ^ -(mapped & 1)
		if k == 0 && d.Near == 0 && 2*c.b <= -c.n { // A.5.2
			difference = ^difference
		}
		c.update(difference, d.step, int32(d.Reset))
		row[x] = d.reconstruct(predicted, difference^sign-sign)
	}
}

// golombOrder returns the least k for which n<<k reaches a.
func golombOrder(n, a int32) int {
	k := max(bits.Len32(uint32(a)|1)-bits.Len32(uint32(n)|1), 0)
	return k + int(uint64(int64(n)<<(k&31)-int64(a))>>63)
}

// update follows A.6.
func (c *context) update(difference, step, reset int32) {
	a, b := c.a+max(difference, -difference), c.b+difference*step
	n := c.n
	if n == reset {
		a, b = a>>1, b>>1
		n >>= 1
	}
	n++
	if b <= -n {
		b, c.c = max(b+n, 1-n), max(c.c-1, -128)
	} else if b > 0 {
		b, c.c = min(b-n, 0), min(c.c+1, 127)
	}
	c.a, c.b = a, b
	c.n = n
}

func (d *decoder) reconstruct(predicted, difference int32) int32 {
	value := predicted + difference*d.step
	if value < -int32(d.Near) {
		value += d.wrap
	} else if value > int32(d.MaxValue+d.Near) {
		value -= d.wrap
	}
	return min(max(value, 0), int32(d.MaxValue))
}

// runOrders is the table J of A.7.1.
var runOrders = [32]int{
	0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 15,
}

// decodeRun reads a run from column x, and the sample that ends it. It returns their last column.
func (d *decoder) decodeRun(row, above []int32, x int) int {
	end := x
	for end <= d.Width && d.in.take(1) == 1 {
		if end += 1 << runOrders[d.runIndex]; end <= d.Width+1 {
			d.runIndex = min(d.runIndex+1, len(runOrders)-1)
		}
	}
	interrupted := end <= d.Width
	if interrupted {
		end += int(d.in.take(runOrders[d.runIndex]))
		d.in.damaged = d.in.damaged || end > d.Width
	}
	end = min(end, d.Width+1)
	value, run := row[x-1], row[x:end]
	for i := range run {
		run[i] = value
	}
	if interrupted && end <= d.Width {
		row[end] = d.decodeInterruption(value, above[end])
		d.runIndex = max(d.runIndex-1, 0)
	}
	return end
}

// decodeInterruption follows A.7.2.
func (d *decoder) decodeInterruption(ra, rb int32) int32 {
	kind, predicted := int32(0), rb
	if max(ra-rb, rb-ra) <= int32(d.Near) {
		kind, predicted = 1, ra
	}
	c := &d.contexts[regularContexts+kind]
	k := golombOrder(c.n, c.a+kind*(c.n>>1))
	mapped := d.in.golomb(k, d.limit-runOrders[d.runIndex]-1, d.qbpp)
	difference, odd := (mapped+kind+1)>>1, (mapped+kind)&1 == 1
	if odd == (k != 0 || 2*c.b >= c.n) {
		difference = -difference
	}
	if difference < 0 {
		c.b++
	}
	if c.a += (mapped + 1 - kind) >> 1; c.n == int32(d.Reset) {
		c.a, c.b = c.a>>1, c.b>>1
		c.n >>= 1
	}
	c.n++
	if kind == 0 && ra > rb {
		difference = -difference
	}
	return d.reconstruct(predicted, difference)
}

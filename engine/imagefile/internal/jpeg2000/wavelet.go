package jpeg2000

import (
	"context"
	"image"
	"sync"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A coefficient is whole for the reversible 5-3 filter, and real for the 9-7 one.
type coefficient interface{ int32 | float32 }

// A filter is an inverse wavelet transform in one dimension (F.3.8).
type filter[C coefficient] struct {
	// dequantise converts a row of a code-block.
	dequantise func(out []C, doubled []int32, step float32)
	// gains scale the low and the high samples first. They are 0 for none.
	gains [2]C
	// Each lifting step changes samples by their two neighbours: first the low ones, then
	// the high ones, and so on in turn.
	lifts []func(samples, before, after []C)
}

func reversibleFilter() filter[int32] {
	update := func(samples, before, after []int32) {
		before, after = before[:len(samples)], after[:len(samples)]
		for i := range samples {
			samples[i] -= (before[i] + after[i] + 2) >> 2
		}
	}
	predict := func(samples, before, after []int32) {
		before, after = before[:len(samples)], after[:len(samples)]
		for i := range samples {
			samples[i] += (before[i] + after[i]) >> 1
		}
	}
	halve := func(out, doubled []int32, _ float32) {
		for i, v := range doubled {
			out[i] = v / 2
		}
	}
	return filter[int32]{dequantise: halve, lifts: []func(samples, before, after []int32){update, predict}}
}

func irreversibleFilter() filter[float32] {
	const k = 1.230174104914001
	f := filter[float32]{gains: [2]float32{k, 1 / k}}
	for _, weight := range []float32{0.443506852043971, 0.882911075530934, -0.052980118572961, -1.586134342059924} {
		f.lifts = append(f.lifts, func(samples, before, after []float32) {
			before, after = before[:len(samples)], after[:len(samples)]
			for i := range samples {
				samples[i] -= float32(weight * (before[i] + after[i]))
			}
		})
	}
	f.dequantise = func(out []float32, doubled []int32, step float32) {
		for i, v := range doubled {
			out[i] = float32(v) * (step / 2)
		}
	}
	return f
}

// A raster holds one resolution. Until it is synthesised, its low and high rows alternate
// as they finally will, but each has all its low samples before its high ones.
type raster[C coefficient] struct {
	area   image.Rectangle
	values []C
}

func (r raster[C]) line(y int) []C { return r.values[y*r.area.Dx():][:r.area.Dx()] }

func (r raster[C]) row(out []uint16, y, precision int) int {
	if r.area.Empty() {
		return 0
	}
	half, rounding := C(int32(1)<<(precision-1)), C(1)/2
	line, most := r.line(y), int32(1)<<precision-1
	out = out[:len(line)]
	for x, v := range line {
		out[x] = uint16(min(max(int32(v+half+rounding), 0), most))
	}
	return len(line)
}

// synthesise decodes a tile's code-blocks, and builds each resolution from the one before.
func synthesise[C coefficient](ctx context.Context, t *tile, resolutions []resolution, f filter[C]) (samples, error) {
	var coarser raster[C]
	for r, res := range resolutions {
		finer := raster[C]{res.area, make([]C, res.area.Dx()*res.area.Dy())}
		err := f.decodeBlocks(ctx, t, res, finer, r == 0)
		if err == nil && r > 0 && !res.area.Empty() {
			err = f.inverse(ctx, finer, coarser)
		}
		if err != nil {
			return nil, err
		}
		coarser = finer
	}
	return coarser, nil
}

var blockDecoders = sync.Pool{New: func() any { return new(blockDecoder) }}

func (f filter[C]) decodeBlocks(ctx context.Context, t *tile, res resolution, into raster[C], coarsest bool) error {
	var blocks []*block
	for _, p := range res.precincts {
		for _, g := range p.groups {
			for k := range g.blocks {
				if g.blocks[k].passes > 0 {
					blocks = append(blocks, &g.blocks[k])
				}
			}
		}
	}
	lowColumns := shrink(res.area, 1).Dx()
	return parallel.For(ctx, len(blocks), func(_ context.Context, k int) error {
		b, d := blocks[k], blockDecoders.Get().(*blockDecoder)
		defer blockDecoders.Put(d)
		if !d.decodeBlock(b, t.style) {
			return ErrDamaged
		}
		doubled := make([]int32, b.area.Dx())
		left := b.area.Min.X - b.band.area.Min.X + b.band.high.X*lowColumns
		for y := range b.area.Dy() {
			row := b.area.Min.Y + y
			if !coarsest {
				row = 2*row + b.band.high.Y
			}
			d.doubled(doubled, y, t.regionShift)
			f.dequantise(into.line(row - res.area.Min.Y)[left:], doubled, b.band.step)
		}
		return nil
	})
}

// inverse is 2D_SR (F.3.2): the rows, and then the columns.
func (f filter[C]) inverse(ctx context.Context, finer, coarser raster[C]) error {
	const rowsAtOnce, columnsAtOnce = 64, 1024
	size, origin := finer.area.Size(), finer.area.Min
	err := parallel.For(ctx, (size.Y+rowsAtOnce-1)/rowsAtOnce, func(_ context.Context, part int) error {
		scratch := make([]C, size.X)
		for y := part * rowsAtOnce; y < min((part+1)*rowsAtOnce, size.Y); y++ {
			copy(scratch, finer.line(y))
			if row := origin.Y + y; row%2 == 0 {
				copy(scratch, coarser.line(row/2-coarser.area.Min.Y))
			}
			f.inverseRow(finer.line(y), scratch, origin.X%2)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, (size.X+columnsAtOnce-1)/columnsAtOnce, func(_ context.Context, part int) error {
		left, right := part*columnsAtOnce, min((part+1)*columnsAtOnce, size.X)
		f.inverseColumns(func(y int) []C { return finer.line(y)[left:right] }, size.Y, origin.Y%2)
		return nil
	})
}

func (f filter[C]) scale(samples []C, high int) {
	if gain := f.gains[high]; gain != 0 {
		for i := range samples {
			samples[i] *= gain
		}
	}
}

// inverseRow takes the low samples and then the high ones, which it changes. The first
// sample of the row is a high one if parity is 1.
func (f filter[C]) inverseRow(out, halves []C, parity int) {
	if len(out) == 1 {
		out[0] = halves[0] / C(1+parity)
		return
	}
	lows := (len(out) + 1 - parity) / 2
	parts := [2][]C{halves[:lows], halves[lows:]}
	f.scale(parts[0], 0)
	f.scale(parts[1], 1)
	for step, lift := range f.lifts {
		own, other := parts[step%2], parts[1-step%2]
		if step%2 == parity { // it has the first sample, whose one neighbour is mirrored
			lift(own[:1], other, other)
			own = own[1:]
		}
		inner := min(len(own), len(other)-1)
		lift(own[:inner], other, other[1:])
		lift(own[inner:], other[inner:], other[inner:])
	}
	first, second := parts[parity], parts[1-parity]
	for i, v := range second {
		out[2*i], out[2*i+1] = first[i], v
	}
	if len(first) > len(second) {
		out[len(out)-1] = first[len(first)-1]
	}
}

// inverseColumns makes one pass down the rows, with each lifting step a row behind the last.
func (f filter[C]) inverseColumns(line func(y int) []C, height, parity int) {
	if height == 1 {
		for i := range line(0) {
			line(0)[i] /= C(1 + parity)
		}
		return
	}
	mirrored := func(y int) []C { return line(min(max(y, -y), 2*(height-1)-y)) }
	for y := 0; y < height+len(f.lifts); y++ {
		if y < height {
			f.scale(line(y), (y+parity)%2)
		}
		for step, lift := range f.lifts {
			if at := y - 1 - step; at >= 0 && at < height && (at+parity)%2 == step%2 {
				lift(line(at), mirrored(at-1), mirrored(at+1))
			}
		}
	}
}

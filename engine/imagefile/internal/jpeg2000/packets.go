package jpeg2000

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"math/bits"
	"slices"
)

// The progression orders (Table A.16). With one component, the last two are the same.
const (
	orderLRCP = iota
	orderRLCP
	orderRPCL
	orderPCRL
	orderCPRL
)

// mostPlanes leaves a 32-bit coefficient its sign, and one bit below its last plane.
const mostPlanes = 30

// readPackets hands every code-block its bytes. The corner is the tile's, on the reference grid.
func (t *tile) readPackets(ctx context.Context, resolutions []resolution, corner, sampling image.Point) error {
	changes := t.changes
	if changes == nil {
		changes = []progression{{t.order, 0, t.levels + 1, t.layers}}
	}
	for _, p := range changes {
		runs, ok := t.arrange(p, resolutions, corner, sampling)
		if !ok {
			return ErrDamaged
		}
		for _, run := range runs {
			if err := t.readLayers(ctx, run, min(p.endLayer, t.layers)); err != nil {
				return err
			}
		}
	}
	const ending = 8 // bytes: the last marker, and padding
	if len(t.body) > ending {
		return ErrDamaged
	}
	return nil
}

// arrange lists the precincts in runs. Each run is read layer by layer, before the next (B.12.1).
func (t *tile) arrange(p progression, resolutions []resolution, corner, sampling image.Point) (
	runs [][]*precinct, ok bool,
) {
	for r := p.firstResolution; r < min(p.endResolution, len(resolutions)); r++ {
		var run []*precinct
		for k := range resolutions[r].precincts {
			run = append(run, &resolutions[r].precincts[k])
		}
		runs = append(runs, run)
	}
	all := slices.Concat(runs...)
	onGrid := func(p *precinct) image.Point {
		scale := sampling.Mul(1 << (t.levels - p.resolution))
		return image.Pt(max(p.corner.X*scale.X, corner.X), max(p.corner.Y*scale.Y, corner.Y))
	}
	switch p.order {
	case orderLRCP:
		return [][]*precinct{all}, true
	case orderRLCP:
		return runs, true
	case orderPCRL, orderCPRL:
		slices.SortStableFunc(all, func(a, b *precinct) int {
			return cmp.Or(cmp.Compare(onGrid(a).Y, onGrid(b).Y), cmp.Compare(onGrid(a).X, onGrid(b).X))
		})
	}
	return slices.Collect(slices.Chunk(all, 1)), p.order <= orderCPRL
}

func (t *tile) readLayers(ctx context.Context, run []*precinct, end int) error {
	first := end
	for _, p := range run {
		first = min(first, p.nextLayer)
	}
	for layer := first; layer < end; layer++ {
		for _, p := range run {
			if p.nextLayer != layer { // an earlier progression has read it
				continue
			}
			if !t.readPacket(p) {
				return ErrDamaged
			}
			p.nextLayer++
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// A contribution is some bytes of a packet's body, and the segment that they extend.
type contribution struct {
	block           *block
	segment, length int
}

// readPacket follows B.9 and B.10.
func (t *tile) readPacket(p *precinct) bool {
	const startOfPacket, startBytes, endOfHeader = "\xff\x91", 6, "\xff\x92"
	if len(t.body) >= startBytes && bytes.HasPrefix(t.body, []byte(startOfPacket)) {
		t.body = t.body[startBytes:]
	}
	source := &t.body
	if t.packed {
		source = &t.headers
	}
	in := &bitReader{data: *source}
	var contributions []contribution
	if in.bit() == 1 {
		for g := range p.groups {
			for k := 0; k < len(p.groups[g].blocks) && !in.failed; k++ {
				contributions = t.readBlockHeader(in, &p.groups[g], k, p.nextLayer, contributions)
			}
		}
	}
	*source = bytes.TrimPrefix(in.rest(), []byte(endOfHeader))
	for _, c := range contributions {
		if in.failed || c.length > len(t.body) {
			return false
		}
		if c.segment == len(c.block.segments) {
			c.block.segments = append(c.block.segments, t.body[:c.length:c.length])
		} else {
			c.block.segments[c.segment] = append(c.block.segments[c.segment], t.body[:c.length]...)
		}
		t.body = t.body[c.length:]
	}
	return !in.failed
}

func (t *tile) readBlockHeader(in *bitReader, g *blockGroup, k, layer int, list []contribution) []contribution {
	const firstLengthBits, mostLengthBits = 3, 32
	b, leaf := &g.blocks[k], image.Pt(k%g.across, k/g.across)
	if b.lengthBits == 0 {
		if g.inclusion.value(in, leaf, layer+1) > layer {
			return list
		}
		b.zeroPlanes, b.lengthBits = g.zeroPlanes.value(in, leaf, max(b.band.planes, 1)), firstLengthBits
	} else if in.bit() == 0 {
		return list
	}
	end := b.passes + in.passes()
	for b.lengthBits <= mostLengthBits && in.bit() == 1 {
		b.lengthBits++
	}
	planes := b.band.planes - b.zeroPlanes
	if planes > mostPlanes || end > 3*planes-2 || b.lengthBits > mostLengthBits {
		in.failed = true
		return list
	}
	for b.passes < end {
		segment, next := segmentOf(b.passes, t.style), b.passes+1
		for next < end && segmentOf(next, t.style) == segment {
			next++
		}
		list = append(list, contribution{b, segment, in.bits(b.lengthBits + bits.Len(uint(next-b.passes)) - 1)})
		b.passes = next
	}
	return list
}

// firstBypassed is the first coding pass that may skip the arithmetic coder.
const firstBypassed = 10

// segmentOf numbers the terminated segment that holds a pass (Tables D.8 and D.9).
func segmentOf(pass int, style byte) int {
	switch {
	case style&styleTerminate != 0:
		return pass
	case style&styleBypass == 0 || pass < firstBypassed:
		return 0
	}
	since := pass - firstBypassed
	return 1 + 2*(since/3) + since%3/2
}

// A bitReader reads packet headers and bypassed passes. A byte that follows 0xff holds
// seven bits. Past the end it fails, and gives ones.
type bitReader struct {
	data    []byte
	current byte
	left    int
	failed  bool
}

func (r *bitReader) bit() int {
	if r.left == 0 {
		r.nextByte()
	}
	r.left--
	return int(r.current>>r.left) & 1
}

func (r *bitReader) nextByte() {
	if r.left = 8; r.current == 0xff {
		r.left = 7
	}
	if len(r.data) == 0 {
		r.current, r.failed = 0xff, true
		return
	}
	r.current, r.data = r.data[0], r.data[1:]
}

func (r *bitReader) bits(n int) (value int) {
	for range n {
		value = value<<1 | r.bit()
	}
	return value
}

// rest returns what follows a header, which never ends in 0xff.
func (r *bitReader) rest() []byte {
	if r.current == 0xff {
		r.nextByte()
	}
	return r.data
}

// passes follows Table B.4: a field of all ones leads on to the next.
func (r *bitReader) passes() int {
	passes := 1
	for _, width := range [...]int{1, 1, 2, 5, 7} {
		value := r.bits(width)
		if passes += value; value != 1<<width-1 {
			break
		}
	}
	return passes
}

// A tagTree codes a grid of numbers by the least of ever larger squares (B.10.2).
type tagTree []tagLevel // from the leaves

type tagLevel struct {
	across int
	nodes  []tagNode
}

type tagNode struct {
	least int32
	known bool // its value is least
}

func newTagTree(size image.Point) (t tagTree) {
	for size.X*size.Y > 0 {
		if t = append(t, tagLevel{size.X, make([]tagNode, size.X*size.Y)}); size.X*size.Y == 1 {
			break
		}
		size = divideUp(size, image.Pt(2, 2))
	}
	return t
}

// value returns a leaf's number or, if that is not below the threshold, a bound that is not either.
func (t tagTree) value(in *bitReader, leaf image.Point, threshold int) int {
	var least int32
	for level := len(t) - 1; level >= 0; level-- {
		node := &t[level].nodes[leaf.Y>>level*t[level].across+leaf.X>>level]
		node.least = max(node.least, least)
		for !node.known && int(node.least) < threshold {
			if node.known = in.bit() == 1; !node.known {
				node.least++
			}
		}
		least = node.least
	}
	return int(least)
}

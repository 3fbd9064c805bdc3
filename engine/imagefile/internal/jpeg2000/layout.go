package jpeg2000

import (
	"image"
	"math"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// A resolution is a tile at one scale (B.5).
type resolution struct {
	area      image.Rectangle
	precincts []precinct // row by row
}

// A subband is high-pass across if high.X is 1, and down if high.Y is.
type subband struct {
	area   image.Rectangle
	high   image.Point
	planes int     // of its coefficients' magnitudes
	step   float32 // of quantisation
}

// A precinct is the code-blocks that one packet of each layer is about.
type precinct struct {
	resolution int
	corner     image.Point // in its resolution's coordinates
	groups     []blockGroup
	nextLayer  int
}

// A blockGroup is a precinct's code-blocks in one subband, row by row.
type blockGroup struct {
	blocks                []block
	across                int
	inclusion, zeroPlanes tagTree
}

// A block is a code-block, and what the packets have given it.
type block struct {
	band       *subband
	area       image.Rectangle // in its subband's coordinates
	zeroPlanes int
	lengthBits int // 0 until it is first included
	passes     int
	segments   [][]byte // each terminated on its own
}

// shrink divides by powers of two, rounding up.
func shrink(r image.Rectangle, levels int) image.Rectangle {
	up := func(v int) int { return (v + 1<<levels - 1) >> levels }
	return image.Rectangle{image.Pt(up(r.Min.X), up(r.Min.Y)), image.Pt(up(r.Max.X), up(r.Max.Y))}
}

// cells returns the numbers of the cells, with sides of 2 to the exponents, that an area touches.
func cells(area image.Rectangle, exponents image.Point) image.Rectangle {
	if area.Empty() {
		return image.Rectangle{}
	}
	x, y := exponents.X, exponents.Y
	return image.Rect(area.Min.X>>x, area.Min.Y>>y, (area.Max.X-1)>>x+1, (area.Max.Y-1)>>y+1)
}

func cell(i, j int, exponents image.Point) image.Rectangle {
	return image.Rect(i<<exponents.X, j<<exponents.Y, (i+1)<<exponents.X, (j+1)<<exponents.Y)
}

// layOut divides a tile into resolutions, precincts and code-blocks (B.5 to B.7).
func (t *tile) layOut(area image.Rectangle, precision int) ([]resolution, error) {
	const blockBytes, precinctBytes, sampleBytes = 160, 800, 6
	resolutions, precincts := make([]resolution, t.levels+1), 0
	for r := range resolutions {
		resolutions[r].area = shrink(area, t.levels-r)
		grid := cells(resolutions[r].area, t.precincts[r])
		precincts += grid.Dx() * grid.Dy()
	}
	if precincts > len(t.body)+len(t.headers) { // a packet takes at least a byte
		return nil, ErrDamaged
	}
	samples := area.Dx() * area.Dy()
	blocks := 2*samples>>(t.block.X+t.block.Y) + area.Dx() + area.Dy()
	if err := memory.Reserve(float64(sampleBytes*samples + blockBytes*blocks + precinctBytes*precincts)); err != nil {
		return nil, err
	}
	for r := range resolutions {
		bands, exponents := t.subbands(area, r, precision), t.precincts[r]
		inBand := exponents.Sub(image.Pt(min(r, 1), min(r, 1)))
		grid := cells(resolutions[r].area, exponents)
		for j := grid.Min.Y; j < grid.Max.Y; j++ {
			for i := grid.Min.X; i < grid.Max.X; i++ {
				p := precinct{resolution: r, corner: cell(i, j, exponents).Min}
				for b := range bands {
					p.groups = append(p.groups, t.blockGroup(&bands[b], cell(i, j, inBand).Intersect(bands[b].area)))
				}
				resolutions[r].precincts = append(resolutions[r].precincts, p)
			}
		}
	}
	return resolutions, nil
}

// subbands returns those of resolution r, with their quantisation (E.1).
func (t *tile) subbands(area image.Rectangle, r, precision int) []subband {
	bands, level := []subband{{high: image.Pt(1, 0)}, {high: image.Pt(0, 1)}, {high: image.Pt(1, 1)}}, t.levels-r+1
	if r == 0 {
		bands, level = make([]subband, 1), t.levels
	}
	for b := range bands {
		band := &bands[b]
		band.area = shrink(area.Sub(band.high.Mul(1<<level>>1)), level)
		code, exponent := t.steps[0], int(t.steps[0]>>11)-max(r-1, 0)
		if t.quantisation != quantisationDerived {
			code = t.steps[max(3*r-2, 0)+b]
			exponent = int(code >> 11)
		}
		band.planes = t.guardBits + exponent - 1 + t.regionShift
		band.step = float32(math.Ldexp(1+float64(code&2047)/2048, precision+band.high.X+band.high.Y-exponent))
	}
	return bands
}

func (t *tile) blockGroup(band *subband, area image.Rectangle) blockGroup {
	grid := cells(area, t.block)
	g := blockGroup{across: grid.Dx(), inclusion: newTagTree(grid.Size()), zeroPlanes: newTagTree(grid.Size())}
	g.blocks = make([]block, 0, grid.Dx()*grid.Dy())
	for j := grid.Min.Y; j < grid.Max.Y; j++ {
		for i := grid.Min.X; i < grid.Max.X; i++ {
			g.blocks = append(g.blocks, block{band: band, area: cell(i, j, t.block).Intersect(area)})
		}
	}
	return g
}

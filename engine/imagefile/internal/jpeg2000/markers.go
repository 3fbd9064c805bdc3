package jpeg2000

import (
	"encoding/binary"
	"image"
	"slices"
)

// The second bytes of the markers (Table A.2).
const (
	markerCOD = 0x52
	markerCOC = 0x53
	markerQCD = 0x5c
	markerQCC = 0x5d
	markerRGN = 0x5e
	markerPOC = 0x5f
	markerPPM = 0x60
	markerPPT = 0x61
	markerSOT = 0x90
	markerSOD = 0x93
	markerEOC = 0xd9
)

// The bits of a code-block's style (Table A.19).
const (
	styleBypass = 1 << iota
	styleReset
	styleTerminate
	styleCausal
	stylePredictable
	styleSegmentation
)

// The kinds of quantisation (Table A.28).
const (
	quantisationNone = iota
	quantisationDerived
	quantisationExpounded
)

// coding is what the main header, and then a tile's own, say of how a tile is coded.
type coding struct {
	order, layers int
	levels        int
	block         image.Point   // the exponents of a code-block's size
	precincts     []image.Point // those of a precinct's, for each resolution
	style         byte
	reversible    bool

	quantisation, guardBits int
	steps                   []uint16 // for each subband, an exponent of 5 bits and a mantissa of 11
	regionShift             int
	changes                 []progression

	// Within one header, a component's segment prevails over the default one.
	ownStyle, ownSteps, ownChanges bool
}

// A progression is an order of packets, and the bounds within which it holds.
type progression struct{ order, firstResolution, endResolution, endLayer int }

// A tile is its coding and its bytes, joined from all its parts.
type tile struct {
	coding
	body    []byte
	headers []byte // of the packets, if they are kept apart from the body
	packed  bool   // they are
	parts   int
}

// readTiles splits a codestream into its tiles (A.3).
func readTiles(stream []byte, count int) ([]tile, error) {
	const sotBytes = 12
	var main tile
	rest, err := main.readHeader(stream[2:], markerSOT)
	if err != nil || count*sotBytes > len(rest) {
		return nil, ErrDamaged
	}
	main.ownStyle, main.ownSteps = false, false
	main.ownChanges = false
	tiles := make([]tile, count)
	for len(rest) > sotBytes && rest[0] == 0xff && rest[1] == markerSOT {
		index, length := int(binary.BigEndian.Uint16(rest[4:])), int(binary.BigEndian.Uint32(rest[6:]))
		if length == 0 { // the last part, which runs to the end
			length = len(rest)
		}
		if index >= count || length < sotBytes || length > len(rest) {
			return nil, ErrDamaged
		}
		if err := tiles[index].addPart(rest[sotBytes:length], &main); err != nil {
			return nil, err
		}
		rest = rest[length:]
	}
	if slices.ContainsFunc(tiles, func(t tile) bool { return t.parts == 0 || !t.isComplete() }) {
		return nil, ErrDamaged
	}
	return tiles, nil
}

func (t *tile) addPart(part []byte, main *tile) error {
	if t.parts++; t.parts == 1 {
		t.coding = main.coding
	}
	if main.packed { // each part's headers follow their length
		if len(main.headers) < 4 || int(binary.BigEndian.Uint32(main.headers)) > len(main.headers)-4 {
			return ErrDamaged
		}
		end := 4 + int(binary.BigEndian.Uint32(main.headers))
		t.headers, t.packed = append(t.headers, main.headers[4:end]...), true
		main.headers = main.headers[end:]
	}
	if len(part) == 0 {
		return nil
	}
	body, err := t.readHeader(part, markerSOD)
	if err != nil {
		return err
	}
	if t.body == nil {
		t.body = slices.Clip(body[2:])
	} else {
		t.body = append(t.body, body[2:]...)
	}
	return nil
}

// readHeader takes in marker segments, and returns the stream from the marker that ends them.
func (t *tile) readHeader(stream []byte, last byte) ([]byte, error) {
	for len(stream) >= 2 && stream[0] == 0xff {
		marker := stream[1]
		if marker == last {
			return stream, nil
		}
		if marker >= 0x30 && marker <= 0x3f { // these have no segment
			stream = stream[2:]
			continue
		}
		if len(stream) < 4 || marker == markerEOC {
			break
		}
		end := 2 + int(binary.BigEndian.Uint16(stream[2:]))
		if end < 4 || end > len(stream) || !t.addSegment(marker, stream[4:end]) {
			break
		}
		stream = stream[end:]
	}
	return nil, ErrDamaged
}

// addSegment reports whether a segment is well formed. It passes over those that only inform.
func (t *tile) addSegment(marker byte, body []byte) bool {
	const ownPrecincts = 1
	switch {
	case marker == markerCOD && len(body) >= 5:
		t.order, t.layers = int(body[1]), int(binary.BigEndian.Uint16(body[2:]))
		return t.ownStyle || t.readStyle(body[5:], body[0]&ownPrecincts != 0)
	case marker == markerCOC && len(body) >= 2:
		t.ownStyle = true
		return t.readStyle(body[2:], body[1]&ownPrecincts != 0)
	case marker == markerQCD:
		return t.ownSteps || t.readSteps(body)
	case marker == markerQCC && len(body) >= 1:
		t.ownSteps = true
		return t.readSteps(body[1:])
	case marker == markerRGN && len(body) == 3:
		t.regionShift = int(body[2])
		return true
	case marker == markerPOC:
		return t.readChanges(body)
	case (marker == markerPPM || marker == markerPPT) && len(body) >= 1:
		t.headers, t.packed = append(t.headers, body[1:]...), true
		return true
	}
	return !slices.Contains([]byte{markerCOD, markerCOC, markerQCC, markerRGN, markerPPM, markerPPT}, marker)
}

// readStyle follows Table A.15.
func (c *coding) readStyle(body []byte, ownPrecincts bool) bool {
	const mostLevels, largestPrecinct = 32, 15
	if len(body) < 5 || body[0] > mostLevels || body[3] >= styleSegmentation<<1 || body[4] > 1 {
		return false
	}
	c.levels, c.block = int(body[0]), image.Pt(int(body[1])+2, int(body[2])+2)
	c.style, c.reversible = body[3], body[4] == 1
	c.precincts = slices.Repeat([]image.Point{{largestPrecinct, largestPrecinct}}, c.levels+1)
	for r := 0; ownPrecincts && r <= c.levels; r++ {
		if 5+r >= len(body) {
			return false
		}
		c.precincts[r] = image.Pt(int(body[5+r]&15), int(body[5+r]>>4))
		if r > 0 && min(c.precincts[r].X, c.precincts[r].Y) == 0 {
			return false
		}
	}
	return c.block.X+c.block.Y <= 12
}

// readSteps follows Table A.27.
func (c *coding) readSteps(body []byte) bool {
	if len(body) < 2 {
		return false
	}
	c.quantisation, c.guardBits = int(body[0]&31), int(body[0]>>5)
	c.steps = nil
	for rest := body[1:]; len(rest) > 0; {
		if c.quantisation == quantisationNone || len(rest) == 1 {
			c.steps, rest = append(c.steps, uint16(rest[0]>>3)<<11), rest[1:]
		} else {
			c.steps, rest = append(c.steps, binary.BigEndian.Uint16(rest)), rest[2:]
		}
	}
	return c.quantisation <= quantisationExpounded
}

// readChanges follows Table A.32.
func (c *coding) readChanges(body []byte) bool {
	const entryBytes, mostChanges = 7, 1024
	if !c.ownChanges {
		c.changes, c.ownChanges = nil, true
	}
	for ; len(body) >= entryBytes && len(c.changes) < mostChanges; body = body[entryBytes:] {
		if firstComponent := body[1]; firstComponent == 0 {
			c.changes = append(c.changes, progression{
				order: int(body[6]), firstResolution: int(body[0]), endResolution: int(body[4]),
				endLayer: int(binary.BigEndian.Uint16(body[2:])),
			})
		}
	}
	return len(body) == 0
}

func (c *coding) isComplete() bool {
	enoughSteps := len(c.steps) > 3*c.levels || c.quantisation == quantisationDerived
	return c.precincts != nil && c.layers > 0 && enoughSteps
}

package figure

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// An inkProbe is a device that only notes which of some boxes are drawn in.
type inkProbe struct {
	boxes []vg.Rectangle
	inked []bool
}

// touch notes ink all over the rectangle with corners a and b.
func (k *inkProbe) touch(a, b vg.Point) {
	for i, box := range k.boxes {
		acrossX := max(a.X, b.X) >= box.Min.X && min(a.X, b.X) <= box.Max.X
		acrossY := max(a.Y, b.Y) >= box.Min.Y && min(a.Y, b.Y) <= box.Max.Y
		if acrossX && acrossY {
			k.inked[i] = true
		}
	}
}

func (k *inkProbe) path(segments []segment, p paint) {
	var last vg.Point
	for _, s := range segments {
		switch to := s.points[0]; s.kind {
		case lineTo:
			step := to.Sub(last)
			pieces := 1 + int(math.Min(math.Abs(float64(step.X)), math.Abs(float64(step.Y)))/3)
			step = step.Scale(1 / vg.Length(pieces))
			for range pieces {
				k.touch(last, last.Add(step))
				last = last.Add(step)
			}
		case moveTo, circle:
			k.touch(to, to)
			last = to
		}
	}
	filled := func(corner vg.Point) bool { return p.width == 0 && encloses(segments, corner) }
	for i, box := range k.boxes {
		k.inked[i] = k.inked[i] || slices.ContainsFunc(corners(box), filled)
	}
}

// encloses counts the edges of closed polygons that pass over a point.
func encloses(segments []segment, p vg.Point) (inside bool) {
	var start, last vg.Point
	for _, s := range segments {
		to := s.points[0]
		switch s.kind {
		case moveTo, circle:
			start, last = to, to
		case closePath:
			to = start
		}
		if (last.X > p.X) != (to.X > p.X) && last.Y+(p.X-last.X)*(to.Y-last.Y)/(to.X-last.X) > p.Y {
			inside = !inside
		}
		last = to
	}
	return inside
}

func (k *inkProbe) text(f font.Face, at vg.Point, _ float64, text string, _ paint) {
	k.touch(at, at.Add(vg.Point{X: f.Width(text), Y: f.Font.Size}))
}

func (k *inkProbe) picture(box vg.Rectangle, picture image.Image) {
	size := picture.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			if _, _, _, alpha := picture.At(x, y).RGBA(); alpha > 0 {
				at := vg.Point{
					X: box.Min.X + box.Size().X*vg.Length(x)/vg.Length(size.X),
					Y: box.Max.Y - box.Size().Y*vg.Length(y)/vg.Length(size.Y),
				}
				k.touch(at, at)
			}
		}
	}
}

package detect

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

const bilateralThreshold = 0.3

// A silhouette gives a breast coordinates that its mirror image shares.
type silhouette struct {
	*scene
	width               plane.Plane // from the chest wall to the skin, for each coarse row
	top, nipple, bottom float64
}

func (s *scene) silhouette() silhouette {
	breast := s.anatomy.breast
	bounds, width := breast.Bounds(), plane.New(breast.H, 1)
	for _, run := range breast.Runs() {
		width.V[run.Y] += float32(run.Right - run.Left)
	}
	o := silhouette{scene: s, width: width.Blur(2), top: float64(bounds.Min.Y) - 1, bottom: float64(bounds.Max.Y)}
	var weight float64
	for y, w := range o.width.V { // the widest rows, weighed so as not to jump between ties
		share := math.Pow(float64(w)/float64(bounds.Dx()), 16)
		o.nipple, weight = o.nipple+share*float64(y), weight+share
	}
	o.nipple /= weight
	return o
}

// match returns the point of the other breast that corresponds to (x, y). It
// aligns the chest walls, the skin lines and the nipples' rows.
func (o silhouette) match(other silhouette, x, y float64) (float64, float64) {
	end, otherEnd := o.top, other.top
	if y > o.nipple {
		end, otherEnd = o.bottom, other.bottom
	}
	row := other.nipple + (y-o.nipple)*(otherEnd-other.nipple)/(end-o.nipple)
	depth := math.Abs(x-float64(o.anatomy.fromChest(0))) * other.width.Sample(row, 0) / max(o.width.Sample(y, 0), 1)
	if !other.anatomy.chestLeft {
		depth = -depth
	}
	return float64(other.anatomy.fromChest(0)) + depth, row
}

// brightness counts how many of ten thresholds each pixel passes: those that
// leave 5%, 10% and so on to 50% of the breast.
func (s *scene) brightness() plane.Plane {
	p := s.grey.Half().Blur(1 / s.coarse.mm)
	levels := p.Quantiles(s.anatomy.breast, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
	for i, v := range p.V {
		p.V[i] = 0
		for _, level := range levels {
			if float64(v) > level {
				p.V[i]++
			}
		}
	}
	return p
}

// subtract returns, on the coarse grid, the share of the ten thresholds that this
// breast passes and the other does not (after Yin and others, 1991).
func (s *scene) subtract(other *scene) plane.Plane {
	const smoothingMM = 2
	own, mirror := s.silhouette(), other.silhouette()
	difference, opposite := s.brightness(), other.brightness()
	for i, count := range difference.V {
		difference.V[i] = 0
		if s.edge.V[i] > paperInsetMM && s.muscle.V[i] > 0 {
			x, y := own.match(mirror, float64(i%difference.W), float64(i/difference.W))
			difference.V[i] = max(count-float32(opposite.Sample(x, y)), 0) / 10
		}
	}
	return difference.Blur(smoothingMM / s.coarse.mm)
}

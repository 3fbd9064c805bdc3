package main

import "math"

type point struct{ x, y float64 }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

func (p point) distance(q point) float64 { return math.Sqrt((p.x-q.x)*(p.x-q.x) + (p.y-q.y)*(p.y-q.y)) }

// clusters returns a coordinate of one centre after 10 rounds of k-means on 2,000 points.
func clusters() float64 {
	var points []point
	for i := range 2000 {
		points = append(points, point{math.Sin(float64(i)), math.Cos(float64(3 * i))})
	}
	centres := append([]point(nil), points[:8]...)
	for range 10 {
		sums := make([]point, len(centres))
		counts := make([]float64, len(centres))
		for _, p := range points {
			nearest, least := 0, math.Inf(1)
			for k, centre := range centres {
				if d := p.distance(centre); d < least {
					nearest, least = k, d
				}
			}
			sums[nearest] = sums[nearest].plus(p)
			counts[nearest]++
		}
		for k, sum := range sums {
			centres[k] = point{sum.x / counts[k], sum.y / counts[k]}
		}
	}
	return centres[0].x
}

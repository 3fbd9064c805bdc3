package ibsi

import (
	"image"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// shape measures the mesh of marching squares, whose corners lie half way between
// a pixel of the region and one outside it.
func shape(region plane.Mask, mm float64) []Feature {
	area, perimeter := mesh(region)
	area, perimeter = area*mm*mm, perimeter*mm
	major, minor := axes(region)
	hullArea, diameter := measureHull(hull(region))
	box := region.Bounds()
	return []Feature{
		{"shape_pixel_area", float64(region.Count()) * mm * mm},
		{"shape_mesh_area", area},
		{"shape_perimeter", perimeter},
		{"shape_perimeter_to_area", perimeter / area},
		{"shape_sphericity", 2 * math.Sqrt(math.Pi*area) / perimeter},
		{"shape_maximum_diameter", diameter * mm},
		{"shape_major_axis", 4 * math.Sqrt(major) * mm},
		{"shape_minor_axis", 4 * math.Sqrt(minor) * mm},
		{"shape_elongation", math.Sqrt(ratio(minor, major))},
		{"shape_extent", area / (float64(box.Dx()*box.Dy()) * mm * mm)},
		{"shape_solidity", area / (hullArea * mm * mm)},
	}
}

// mesh adds up the squares between each four pixels' centres.
func mesh(region plane.Mask) (area, perimeter float64) {
	const cut = math.Sqrt2 / 2 // across one corner
	for y := -1; y < region.H; y++ {
		for x := -1; x < region.W; x++ {
			corners := [...]bool{region.At(x, y), region.At(x+1, y), region.At(x+1, y+1), region.At(x, y+1)}
			inside := 0
			for _, in := range corners {
				if in {
					inside++
				}
			}
			if inside == 2 && corners[0] == corners[2] { // opposite corners, which stay apart
				area, perimeter = area+0.25, perimeter+2*cut
			} else {
				area += [...]float64{0, 0.125, 0.5, 0.875, 1}[inside]
				perimeter += [...]float64{0, cut, 1, cut, 0}[inside]
			}
		}
	}
	return area, perimeter
}

// axes returns the variances of the pixels' centres along their principal axes.
func axes(region plane.Mask) (major, minor float64) {
	var n, sumX, sumY, xx, xy, yy float64
	for i, in := range region.V {
		if x, y := float64(i%region.W), float64(i/region.W); in {
			n++
			sumX, sumY = sumX+x, sumY+y
			xx, yy = xx+x*x, yy+y*y
			xy += x * y
		}
	}
	xx, yy = (xx-sumX*sumX/n)/n, (yy-sumY*sumY/n)/n
	spread := math.Hypot((xx-yy)/2, (xy-sumX*sumY/n)/n)
	return (xx+yy)/2 + spread, max((xx+yy)/2-spread, 0)
}

// hull returns the convex hull of the mesh in half pixels, by Andrew's monotone chain.
func hull(region plane.Mask) []image.Point {
	var points []image.Point // by row, then column
	for y := range region.H {
		row := region.V[y*region.W:][:region.W]
		left, right := slices.Index(row, true), region.W-1
		for left >= 0 && !row[right] {
			right--
		}
		for dy := -1; dy <= 1 && left >= 0; dy++ {
			out := 1 - dy*dy
			points = append(points, image.Pt(2*left-out, 2*y+dy), image.Pt(2*right+out, 2*y+dy))
		}
	}
	slices.SortFunc(points, func(a, b image.Point) int { return (a.Y-b.Y)*4*(region.W+1) + a.X - b.X })
	var corners []image.Point
	for range 2 {
		start := len(corners)
		for _, p := range points {
			for n := len(corners); n >= start+2; n-- {
				if cross(corners[n-1].Sub(corners[n-2]), p.Sub(corners[n-2])) > 0 {
					break
				}
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(points)
	}
	return corners
}

func cross(a, b image.Point) int { return a.X*b.Y - a.Y*b.X }

func measureHull(corners []image.Point) (area, diameter float64) {
	for k, a := range corners {
		area += float64(cross(a, corners[(k+1)%len(corners)])) / 8
		for _, b := range corners[:k] {
			diameter = max(diameter, math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y))/2)
		}
	}
	return math.Abs(area), diameter
}

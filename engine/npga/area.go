package npga

import (
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// staircase returns the share of the unit square, or cube for three classes, in
// which some point is at least as accurate in every class (the hypervolume). The costs are in
// lexicographic order.
func staircase(costs []genetic.Point, counts []int) float64 {
	if len(counts) == 2 {
		var area, height int64
		for _, c := range costs {
			rise := max(int64(counts[1])-int64(c[1])-height, 0)
			area += rise * (int64(counts[0]) - int64(c[0]))
			height += rise
		}
		return float64(area) / (float64(counts[0]) * float64(counts[1]))
	}
	// Sweep the first class's errors, keeping the staircase of the other two.
	heights := make([]int32, counts[1])
	volume := 0.0
	for _, c := range costs {
		height := int32(counts[2]) - c[2]
		gained := int64(0)
		for y := int(c[1]); y < len(heights) && heights[y] < height; y++ {
			gained += int64(height - heights[y])
			heights[y] = height
		}
		volume += float64(gained) * float64(counts[0]-int(c[0]))
	}
	return volume / (float64(counts[0]) * float64(counts[1]) * float64(counts[2]))
}

// joinedArea is the signed area under the path from (0, 0) through the points to
// (1, 1). Where the path turns back it takes area away, so it has no bias.
func joinedArea(points []Point) float64 {
	var area, x, y float64
	for _, p := range points {
		area += (p.FPF - x) * (p.TPF + y) / 2
		x, y = p.FPF, p.TPF
	}
	return area + (1-x)*(1+y)/2
}

// heldOutVolume is the volume of three classes' training staircase with each corner
// moved to its member's new point. The training costs alone decide which members
// form it and how, so it takes no credit for one that is lucky on the new rows.
func heldOutVolume(costs []genetic.Point, points []Point) float64 {
	var steps []int // by rising errors in class 1, and falling errors in class 2
	var volume, area float64
	for i, c := range costs {
		first := sort.Search(len(steps), func(at int) bool { return costs[steps[at]][1] >= c[1] })
		end := first
		for end < len(steps) && costs[steps[end]][2] >= c[2] {
			end++
		}
		dominates := func(at int) bool {
			return at >= 0 && at < len(steps) && costs[steps[at]][1] <= c[1] && costs[steps[at]][2] <= c[2]
		}
		if dominates(first-1) || dominates(first) {
			continue
		}
		steps = slices.Replace(steps, first, end, i)
		before, height := area, 0.0
		area = 0
		for _, step := range steps {
			accuracy := points[step].Accuracy
			area += accuracy[1] * (accuracy[2] - height)
			height = accuracy[2]
		}
		volume += points[i].Accuracy[0] * (area - before)
	}
	return volume
}

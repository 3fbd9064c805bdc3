package main

type pixel struct{ x, y int }

// regions counts the connected regions of a 200 by 200 mask, with a set of the pixels seen.
func regions() float64 {
	const size = 200
	inside := func(p pixel) bool { return p.x >= 0 && p.y >= 0 && p.x < size && p.y < size && (p.x*p.y+p.x)%7 < 4 }
	steps := []pixel{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	seen := map[pixel]bool{}
	count := 0
	for i := range size * size {
		start := pixel{i % size, i / size}
		if !inside(start) || seen[start] {
			continue
		}
		count++
		seen[start] = true
		for queue := []pixel{start}; len(queue) > 0; queue = queue[1:] {
			for _, step := range steps {
				if next := (pixel{queue[0].x + step.x, queue[0].y + step.y}); inside(next) && !seen[next] {
					seen[next] = true
					queue = append(queue, next)
				}
			}
		}
	}
	return float64(count)
}

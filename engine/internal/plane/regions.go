package plane

// take removes the region that holds pixel start, and returns its runs.
func (m Mask) take(start int, diagonals bool) (runs []Run) {
	// takeAcross removes the runs of row y that meet the columns from left up to right.
	takeAcross := func(y, left, right int) {
		if y < 0 || y >= m.H {
			return
		}
		row := m.Row(y)
		searched := row[:min(right, m.W)]
		for x := runEnd(searched, max(left, 0), false); x < len(searched); x = runEnd(searched, x, false) {
			run := Run{y, x, runEnd(row, x, true)}
			for run.Left > 0 && row[run.Left-1] {
				run.Left--
			}
			clear(row[run.Left:run.Right])
			runs = append(runs, run)
		}
	}
	corner := 0
	if diagonals {
		corner = 1
	}
	takeAcross(start/m.W, start%m.W, start%m.W+1)
	for next := 0; next < len(runs); next++ {
		run := runs[next]
		takeAcross(run.Y-1, run.Left-corner, run.Right+corner)
		takeAcross(run.Y+1, run.Left-corner, run.Right+corner)
	}
	return runs
}

// regions lists each region's pixels, in the order of the regions' first pixels.
func (m Mask) regions(diagonals bool) (regions [][]int32) {
	left := m.Clone()
	for i := runEnd(left.V, 0, false); i < len(left.V); i = runEnd(left.V, i, false) {
		var pixels []int32
		for _, run := range left.take(i, diagonals) {
			for x := run.Left; x < run.Right; x++ {
				pixels = append(pixels, int32(run.Y*m.W+x))
			}
		}
		regions = append(regions, pixels)
	}
	return regions
}

// Regions lists the pixels of each region, joined by sides or corners.
func (m Mask) Regions() [][]int32 { return m.regions(true) }

// Largest returns the largest region, joined by sides.
func (m Mask) Largest() Mask {
	var largest []int32
	for _, region := range m.regions(false) {
		if len(region) > len(largest) {
			largest = region
		}
	}
	out := NewMask(m.W, m.H)
	for _, i := range largest {
		out.V[i] = true
	}
	return out
}

// Around returns the region, joined by sides, that holds pixel i.
func (m Mask) Around(i int) Mask {
	out := NewMask(m.W, m.H)
	for _, run := range m.Clone().take(i, false) {
		copy(out.Row(run.Y)[run.Left:run.Right], m.Row(run.Y)[run.Left:])
	}
	return out
}

// Filled adds the holes: the pixels that the mask cuts off from the raster's edge.
func (m Mask) Filled() Mask {
	holes := m.Not()
	for _, run := range holes.Runs() {
		if run.Y == 0 || run.Y == m.H-1 || run.Left == 0 || run.Right == m.W {
			holes.take(run.Y*m.W+run.Left, false)
		}
	}
	for i, in := range m.V {
		holes.V[i] = holes.V[i] || in
	}
	return holes
}

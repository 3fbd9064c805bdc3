package main

import "math"

// sobel returns the mean Sobel gradient of a 160 by 160 image of bytes.
func sobel() float64 {
	const size = 160
	pixels := make([][]uint8, size)
	for y := range pixels {
		pixels[y] = make([]uint8, size)
		for x := range pixels[y] {
			pixels[y][x] = uint8((x*x + 3*y) % 256)
		}
	}
	kernel := [3][3]float64{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}
	total := 0.0
	for y := range size {
		for x := range size {
			across, down := 0.0, 0.0
			for j := -1; j <= 1; j++ {
				for i := -1; i <= 1; i++ {
					grey := float64(pixels[min(max(y+j, 0), size-1)][min(max(x+i, 0), size-1)])
					across += kernel[j+1][i+1] * grey
					down += kernel[i+1][j+1] * grey
				}
			}
			total += math.Hypot(across, down)
		}
	}
	return total / (size * size)
}

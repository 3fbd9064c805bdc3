//go:build !amd64

package simd

// Best is Plain here, so nothing calls these.

func vectorTaps([]float32, []float32, []int32, []float32)                    {}
func diameterAVX2(_, _, _ *float32, _ *[3]int, _ *[2]float32, _ int)         {}
func constrainAVX2(*int32, *float32, *int32, *float32, int)                  {}
func spreadAVX2(_, _ *int32, _, _, _ int) int32                              { return 0 }
func marginsAVX2(_ *float32, _ *int32, _, _, _ *float32, _ *int32, _, _ int) {}

//go:build !amd64

package simd

// Without vector routines the only path is Plain, and nothing calls these.

func (Path) memberMargins([]Members, []float32, int, []Members, []Members) {}
func (Path) countPositive(*[MemberLanes]int32, []Members, []Members)       {}
func (Path) dot([]float64, []float64) float64                              { return 0 }
func (Path) threeDots(_, _, _, _ []float64) (ay, by, cy float64)           { return 0, 0, 0 }
func (Path) addScaled([]float64, float64, []float64)                       {}
func (Path) countPairs([]float64, []float64) int                           { return 0 }

//go:build !amd64

package simd

// built says whether this architecture has vector routines. Without them Best is
// Plain, and nothing calls the methods below.
const built = false

func (Path) combine(Tile, Mode, []float32, int, Tile, int)           {}
func (Path) products([]float64, int, Tile, Tile, int)                {}
func (Path) multiply(Tile, Tile, Tile, int)                          {}
func (Path) exp(Tile, Tile, float32, int)                            {}
func (Path) sumProducts(Tile, Tile, Tile, int)                       {}
func (Path) rotate(Tile, Tile, Tile, float32, float32, float32, int) {}
func (Path) tanh(Tile, Tile, int)                                    {}
func (Path) hyperbola(Tile, Tile, int)                               {}
func (Path) logisticLoss(Tile, Tile, Tile, int)                      {}
func (Path) softmax(Tile, int)                                       {}
func (Path) softmaxLoss(Tile, Tile, Tile, int)                       {}

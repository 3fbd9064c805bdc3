//go:build !amd64

package simd

// Only x86 calls these.

func widenBytesAVX2(*uint16, *byte, int)                         {}
func widenLittleAVX2(*uint16, *byte, int)                        {}
func widenBigAVX2(*uint16, *byte, int)                           {}
func fieldAVX2(_ *uint16, _, _, _ uint64, _ int)                 {}
func valuesAVX2(*float32, *uint16, *[2]float64, int)             {}
func wholeValuesAVX2(_ *float32, _ *uint16, _, _ float32, _ int) {}

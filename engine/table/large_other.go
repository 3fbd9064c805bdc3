//go:build !linux

package table

func large[T byte | float64](n int) []T { return make([]T, n) }

//go:build !linux

package table

func useLargePages[T any](*T, int) {}

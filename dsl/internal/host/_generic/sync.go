package sync

import "sync"

func OnceValue[T any](f func() T) func() T {
	var value T
	once := sync.OnceFunc(func() { value = f() })
	return func() T {
		once()
		return value
	}
}

func OnceValues[A, B any](f func() (A, B)) func() (A, B) {
	var a A
	var b B
	once := sync.OnceFunc(func() { a, b = f() })
	return func() (A, B) {
		once()
		return a, b
	}
}

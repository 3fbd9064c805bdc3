//go:build !unix

package main

import (
	"errors"
	"time"
)

func cpuTime() time.Duration {
	check(errors.New("-cpu works on Unix only"))
	return 0
}

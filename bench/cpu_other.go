//go:build !unix

package main

import (
	"errors"
	"math"
	"os"
	"time"
)

func cpuTime() time.Duration {
	check(errors.New("-cpu works on Unix only"))
	return 0
}

func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }

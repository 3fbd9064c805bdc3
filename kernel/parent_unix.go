//go:build !windows

package kernel

import (
	"os"
	"time"
)

// WatchParent calls gone once the Jupyter process that started this one has
// ended, so that a crashed server leaves no kernel running.
func WatchParent(gone func()) {
	if os.Getenv("JPY_PARENT_PID") == "" {
		return
	}
	go func(parent int) {
		for os.Getppid() == parent {
			time.Sleep(time.Second)
		}
		gone()
	}(os.Getppid())
}

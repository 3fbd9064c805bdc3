package kernel

import (
	"os"
	"strconv"
	"syscall"
)

// WatchParent calls gone once the Jupyter process that started this one has
// ended, so that a crashed server leaves no kernel running.
func WatchParent(gone func()) {
	handle, err := strconv.ParseUint(os.Getenv("JPY_PARENT_PID"), 10, 64) // on Windows, an inherited handle
	if err != nil {
		return
	}
	go func() {
		event, _ := syscall.WaitForSingleObject(syscall.Handle(handle), syscall.INFINITE)
		if event == syscall.WAIT_OBJECT_0 {
			gone()
		}
	}()
}

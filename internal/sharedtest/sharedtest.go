// Package sharedtest finds the reference data that tests read but that the
// project may not redistribute. It lives in "shared", beside the checkout.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a reference file, such as "data/roc/asah.csv". If the
// file is absent it skips the test, or fails it when CI is set.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the reference file "+path)
	}
	return path
}

// Missing skips a test that needs something absent, or fails it when CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}

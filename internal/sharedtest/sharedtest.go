// Package sharedtest holds what the tests of several packages need. Most of it finds the reference
// data that the project may not redistribute, which lives in "shared", beside the checkout.
package sharedtest

import (
	"os"
	"path/filepath"
	"testing"
)

// checkout is the nearest folder with a go.mod, at or above the one where the test starts.
var checkout = func() string {
	folder, _ := os.Getwd()
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}()

// Path returns the path of a reference file, such as "data/roc/asah.csv". If the
// file is absent it skips the test, or fails it when CI is set.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(checkout, "..", "shared", name)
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

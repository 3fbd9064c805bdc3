package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const hidingSource = `package tanks

// A Tank holds water.
//
//cadxlab:type Tank
type Tank struct{}

// Level is for cells.
func (*Tank) Level() int

// Leak is for Go.
//
//cadxlab:hide
func (*Tank) Leak() int

type Barrel struct{ *Tank }

type Sieve struct{ Tank }

func (Sieve) Leak() int

type Leaker interface {
	//cadxlab:hide
	Leak() int
}
`

func TestHideDirective(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "tanks"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "tanks", "tanks.go"), []byte(hidingSource), 0o600); err != nil {
		t.Fatal(err)
	}
	tree, err := scan(root, "tanks")
	if err != nil {
		t.Fatal(err)
	}
	entries := tree.document()
	if page := string(reference(entries)); strings.Contains(page, "Leak") || !strings.Contains(page, "Level") {
		t.Errorf("the reference should have Level but not Leak:\n%s", page)
	}
	code, err := tree.bindings(entries)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"Tank.Leak": 1, "Barrel.Leak": 1, "Leaker.Leak": 1, "Sieve.Leak": 0} {
		if got := strings.Count(string(code), name+`"`); got != want {
			t.Errorf("the bindings name %s %d times, want %d", name, got, want)
		}
	}
}

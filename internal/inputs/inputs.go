// Package inputs keeps track of the files that a session reads, for reports,
// for journals, and so that an output never replaces an input.
package inputs

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// A Ledger lists the files that were read. Its zero value is empty, and it is
// safe for concurrent use.
type Ledger struct {
	mu    sync.Mutex
	paths []string
	seen  map[string]bool
}

type ledgerKey struct{}

// WithLedger returns a context whose reads go into l.
func WithLedger(ctx context.Context, l *Ledger) context.Context {
	return context.WithValue(ctx, ledgerKey{}, l)
}

// From returns the context's ledger, or an empty one if it has none.
func From(ctx context.Context) *Ledger {
	if l, ok := ctx.Value(ledgerKey{}).(*Ledger); ok {
		return l
	}
	return new(Ledger)
}

// Open is os.Open, noted in the context's ledger. Every reader of users' files
// opens them here.
func Open(ctx context.Context, path string) (*os.File, error) {
	file, err := os.Open(path)
	if err == nil {
		From(ctx).Note(path)
	}
	return file, err
}

// ReadFile is os.ReadFile, noted in the context's ledger.
func ReadFile(ctx context.Context, path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		From(ctx).Note(path)
	}
	return content, err
}

// Note records that a file was read.
func (l *Ledger) Note(path string) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if !l.seen[path] {
		l.seen[path] = true
		l.paths = append(l.paths, path)
	}
}

// Paths returns the absolute paths read so far, sorted.
func (l *Ledger) Paths() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(slices.Values(l.paths))
}

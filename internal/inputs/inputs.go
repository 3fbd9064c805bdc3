// Package inputs keeps track of the files that a session reads, for reports,
// for journals, and so that an output never replaces an input. It can also keep
// a session's writes away from the user's files.
package inputs

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Ledger lists the files that were read. Its zero value is empty, and it is
// safe for concurrent use.
type Ledger struct {
	mu    sync.Mutex
	paths []string
	seen  map[string]bool

	watchers map[*Watcher]bool
	scratch  string          // the folder that takes all writes, or ""
	diverted map[string]bool // the absolute paths that were written or removed there
}

// A Watcher hears of each use of a file, by the path as it was given.
type Watcher struct {
	Read    func(path string) // also for a listed folder, a file that was not found, and any other Fact
	Written func(path string) // only if nothing of the earlier content stays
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
func Open(ctx context.Context, path string) (*os.File, error) { return read(ctx, path, os.Open) }

// ReadFile is os.ReadFile, noted in the context's ledger.
func ReadFile(ctx context.Context, path string) ([]byte, error) { return read(ctx, path, os.ReadFile) }

// ReadText is ReadFile for text, to which an editor may have added a byte-order mark.
func ReadText(ctx context.Context, path string) ([]byte, error) {
	text, err := ReadFile(ctx, path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return text, err
}

func read[T any](ctx context.Context, path string, open func(string) (T, error)) (T, error) {
	l := From(ctx)
	opened, err := open(l.Locate(path))
	if err == nil {
		l.Note(path)
	} else {
		l.tellRead(path)
	}
	return opened, err
}

// ReadDir is os.ReadDir. The ledger's watchers hear of it.
func ReadDir(ctx context.Context, path string) ([]os.DirEntry, error) {
	l := From(ctx)
	l.tellRead(path)
	return os.ReadDir(l.Locate(path))
}

// Glob is filepath.Glob. The ledger's watchers hear of it.
func Glob(ctx context.Context, pattern string) ([]string, error) {
	From(ctx).Tell(Matches, pattern)
	return filepath.Glob(pattern)
}

// WalkDir is filepath.WalkDir. The ledger's watchers hear of each folder.
func WalkDir(ctx context.Context, root string, visit fs.WalkDirFunc) error {
	From(ctx).Tell(Entry, root)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			From(ctx).tellRead(path)
		}
		return visit(path, entry, err)
	})
}

// Walk is filepath.Walk. The ledger's watchers hear of each folder, and of each file's Entry.
func Walk(ctx context.Context, root string, visit filepath.WalkFunc) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			From(ctx).tellRead(path)
		} else {
			From(ctx).Tell(Entry, path)
		}
		return visit(path, info, err)
	})
}

// Stat is os.Stat. The ledger's watchers hear of it.
func Stat(ctx context.Context, path string) (os.FileInfo, error) {
	l := From(ctx)
	info, err := os.Stat(l.Locate(path))
	if l.Tell(Entry, path); err == nil && !info.IsDir() { // a reader may have its content at hand already
		l.tellRead(path)
	}
	return info, err
}

// Note records that a file was read.
func (l *Ledger) Note(path string) {
	l.tellRead(path)
	path = absolute(path)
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

// Watch calls w's functions, on the goroutine that uses a file, until stop is called.
func (l *Ledger) Watch(w Watcher) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watchers == nil {
		l.watchers = map[*Watcher]bool{}
	}
	l.watchers[&w] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, &w)
	}
}

func (l *Ledger) watching() []*Watcher {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.watchers))
}

func (l *Ledger) tellRead(path string) {
	for _, w := range l.watching() {
		w.Read(path)
	}
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// Paths returns the absolute paths read so far, sorted.
func (l *Ledger) Paths() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(slices.Values(l.paths))
}

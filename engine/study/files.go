package study

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// fileHashes finds what the files that trials read hold now. It knows a file by
// the path as the trial gave it, so a study can move with its folder, and the
// same name in another folder is not mistaken for it.
type fileHashes struct {
	ctx    context.Context
	ledger *inputs.Ledger

	mu       sync.Mutex
	known    map[string]hashed
	recorded map[journal.File]bool
	written  map[string]bool
}

type hashed struct {
	info fs.FileInfo
	hash string
}

// isOf reports whether a file is the one that was hashed, and seems unchanged.
func (h hashed) isOf(info fs.FileInfo) bool {
	return os.SameFile(h.info, info) && h.info.Size() == info.Size() && h.info.ModTime().Equal(info.ModTime())
}

func newFileHashes(ctx context.Context, ledger *inputs.Ledger) *fileHashes {
	return &fileHashes{
		ctx:      ctx,
		ledger:   ledger,
		known:    map[string]hashed{},
		recorded: map[journal.File]bool{},
		written:  map[string]bool{},
	}
}

// holds reports whether a file is as recorded. If so, results now rest on it.
func (h *fileHashes) holds(f journal.File) bool {
	same := f.Hash != unreadable && h.current(f.Path) == f.Hash
	if info := h.known[f.Path].info; same && info != nil && info.Mode().IsRegular() {
		h.ledger.Note(f.Path)
	}
	return same
}

// recordTo writes down each file that is read, before its trial can finish. A
// file that the trials wrote themselves is a result, and no input.
func (h *fileHashes) recordTo(w *journal.Writer) (stop func()) {
	return h.ledger.Watch(inputs.Watcher{
		Read: func(path string) {
			h.mu.Lock()
			defer h.mu.Unlock()
			if fact, subject := inputs.Parse(path); fact != inputs.Variable && h.written[filepath.Clean(subject)] {
				return
			}
			if f := (journal.File{Path: path, Hash: h.current(path)}); !h.recorded[f] {
				h.recorded[f] = true
				_ = w.File(f) // a failure stays with the writer, and fails the trial's record
			}
		},
		Written: func(path string) {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.written[filepath.Clean(path)] = true
		},
	})
}

// fileName is what messages call a recorded file or other fact.
func fileName(f journal.File) string { return inputs.Describe(f.Path) }

// What stands for the hash of a path without content. Unreadable never matches.
const (
	absent     = "absent"
	unreadable = "unreadable"
)

// current hashes a file's content, a folder's list of names or another fact.
func (h *fileHashes) current(path string) string {
	if fact, subject := inputs.Parse(path); fact != inputs.Content {
		return h.ledger.Digest(fact, subject)
	}
	location := h.ledger.Locate(path)
	info, err := os.Stat(location)
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	} else if err != nil {
		return unreadable
	}
	if old, ok := h.known[path]; ok && old.isOf(info) {
		return old.hash
	}
	var hash string
	switch {
	case info.IsDir():
		hash, err = hashFolder(location)
	case info.Mode().IsRegular():
		hash, err = hashFile(h.ctx, location)
	default: // a pipe or a device gives something else each time
		return unreadable
	}
	if err != nil {
		return unreadable
	}
	h.known[path] = hashed{info, hash}
	return hash
}

func hashFolder(path string) (string, error) {
	entries, err := os.ReadDir(path)
	hash := sha256.New()
	for _, entry := range entries {
		fmt.Fprintf(hash, "%q", entry.Name()+entry.Type().String())
	}
	return "folder " + hex.EncodeToString(hash.Sum(nil)), err
}

func hashFile(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	hash := sha256.New()
	for ctx.Err() == nil {
		if _, err := io.CopyN(hash, file, 8<<20); errors.Is(err, io.EOF) {
			return hex.EncodeToString(hash.Sum(nil)), nil
		} else if err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

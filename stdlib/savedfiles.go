package stdlib

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// savedFiles remembers the files that a session saved, as it left them. Its zero
// value is empty.
type savedFiles struct{ byPath sync.Map }

func (s *savedFiles) note(path string) {
	if info, err := os.Stat(path); err == nil {
		s.byPath.Store(canonicalPath(path), info)
	}
}

// holds reports whether the session saved a file that nothing has changed since.
func (s *savedFiles) holds(path string) bool {
	stored, _ := s.byPath.Load(canonicalPath(path))
	then, ok := stored.(fs.FileInfo)
	now, err := os.Stat(path)
	return ok && err == nil && now.Size() == then.Size() && now.ModTime().Equal(then.ModTime())
}

func canonicalPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

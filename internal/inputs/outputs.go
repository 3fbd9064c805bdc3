package inputs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Divert sends all later writes and removals to a scratch folder. Reads see
// them there, so a script runs as usual and leaves the user's files alone.
func (l *Ledger) Divert(scratch string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scratch, l.diverted = scratch, map[string]bool{}
}

// Locate returns where a path's content is: the path itself, unless a diverted
// write has replaced or removed it or a folder above it.
func (l *Ledger) Locate(path string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.diverted) == 0 {
		return path
	}
	full := absolute(path)
	for above := full; above != filepath.Dir(above); above = filepath.Dir(above) {
		if l.diverted[above] {
			return l.mirror(full)
		}
	}
	return path
}

func (l *Ledger) mirror(full string) string {
	if strings.HasPrefix(full, l.scratch+string(filepath.Separator)) { // as File.Name gives it
		return full
	}
	return filepath.Join(l.scratch, strings.TrimPrefix(full, filepath.VolumeName(full)))
}

// Output returns the path to write in place of path, which is path itself unless
// writes are diverted. Every writer of users' files asks here.
func Output(ctx context.Context, path string) (string, error) { return From(ctx).output(path, false) }

// output diverts a path. With keep, the diverted file starts as a copy of the user's.
func (l *Ledger) output(path string, keep bool) (string, error) {
	for _, w := range l.watching() {
		if !keep {
			w.Written(path)
		}
	}
	current := l.Locate(path)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.scratch == "" {
		return path, nil
	}
	info, err := os.Stat(current)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() { // such as /dev/null
		return path, nil
	}
	exists, full := err == nil, absolute(path)
	target := l.mirror(full)
	err = os.MkdirAll(filepath.Dir(target), 0o700)
	if err == nil && keep && exists && current == path && target != full && !l.diverted[full] {
		err = duplicate(target, path, info.IsDir())
	}
	l.diverted[full] = true
	return target, err
}

func duplicate(target, source string, folder bool) error {
	if folder {
		return os.CopyFS(target, os.DirFS(source))
	}
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	to, err := os.Create(target)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}

func change(ctx context.Context, path string, keep bool, act func(target string) error) error {
	target, err := From(ctx).output(path, keep)
	if err != nil {
		return err
	}
	return act(target)
}

// OpenFile is os.OpenFile, noted if it can read and diverted if it can write.
func OpenFile(ctx context.Context, path string, flag int, mode os.FileMode) (file *os.File, err error) {
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC) == 0 {
		return read(ctx, path, func(path string) (*os.File, error) { return os.OpenFile(path, flag, mode) })
	}
	if flag&(os.O_WRONLY|os.O_TRUNC) == 0 {
		From(ctx).tellRead(path)
	}
	err = change(ctx, path, flag&os.O_TRUNC == 0 || flag&os.O_CREATE == 0, func(target string) error {
		file, err = os.OpenFile(target, flag, mode)
		return err
	})
	return file, err
}

// Create is os.Create, diverted.
func Create(ctx context.Context, path string) (*os.File, error) {
	return OpenFile(ctx, path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// WriteFile is os.WriteFile, diverted.
func WriteFile(ctx context.Context, path string, content []byte, mode os.FileMode) error {
	return change(ctx, path, false, func(target string) error { return os.WriteFile(target, content, mode) })
}

// Mkdir is os.Mkdir, diverted.
func Mkdir(ctx context.Context, path string, mode os.FileMode) error {
	return makeFolder(ctx, path, mode, os.Mkdir)
}

// MkdirAll is os.MkdirAll, diverted.
func MkdirAll(ctx context.Context, path string, mode os.FileMode) error {
	return makeFolder(ctx, path, mode, os.MkdirAll)
}

func makeFolder(ctx context.Context, path string, mode os.FileMode, mkdir func(string, os.FileMode) error) error {
	current := From(ctx).Locate(path)
	if _, err := os.Stat(current); err == nil { // nothing will change, and its files must stay in view
		return mkdir(current, mode)
	}
	return change(ctx, path, false, func(target string) error { return mkdir(target, mode) })
}

// Remove is os.Remove, diverted.
func Remove(ctx context.Context, path string) error {
	_, absent := os.Lstat(From(ctx).Locate(path))
	return change(ctx, path, false, func(target string) error {
		err := os.Remove(target)
		if target != path && absent == nil && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// RemoveAll is os.RemoveAll, diverted.
func RemoveAll(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	return change(ctx, path, false, os.RemoveAll)
}

// Rename is os.Rename, diverted.
func Rename(ctx context.Context, from, to string) error {
	From(ctx).tellRead(from)
	return change(ctx, from, true, func(source string) error {
		return change(ctx, to, false, func(target string) error { return os.Rename(source, target) })
	})
}

// Truncate is os.Truncate, diverted.
func Truncate(ctx context.Context, path string, size int64) error {
	return change(ctx, path, true, func(target string) error { return os.Truncate(target, size) })
}

package atomicfile

import (
	"errors"
	"io"
	"os"
	"testing"
)

func TestAFailedWriteLosesNothingAndAGoodOneKeepsLinksAndModes(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("real", []byte("old"), 0o640), os.Symlink("real", "link")); err != nil {
		t.Fatal(err)
	}
	check := func(want string) {
		t.Helper()
		content, _ := os.ReadFile("real")
		files, _ := os.ReadDir(".")
		info, err := os.Stat("real")
		if err != nil || string(content) != want || len(files) != 2 || info.Mode() != 0o640 {
			t.Errorf("got %q among %v (%v, %v)", content, files, info, err)
		}
	}
	err := Write("link", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, io.ErrShortWrite)
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	check("old")
	if err := WriteBytes("link", []byte("new")); err != nil {
		t.Fatal(err)
	}
	check("new")
}

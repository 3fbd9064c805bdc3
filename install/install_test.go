package install

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func readSpec(t *testing.T, dir string) (spec kernelspec) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if err := errors.Join(err, json.Unmarshal(content, &spec)); err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestRemoveUndoesWriteAndNothingElse(t *testing.T) {
	data := t.TempDir()
	other := filepath.Join(data, "kernels", "python3")
	if err := os.MkdirAll(other, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, executable := range []string{"/old/cadxlab", `/Program Files/é "x"/cadxlab`} {
		dir, err := Write(data, executable)
		if err != nil {
			t.Fatal(err)
		}
		if got := readSpec(t, dir).Argv[0]; got != executable {
			t.Errorf("Jupyter would start %q, not %q", got, executable)
		}
	}
	if _, err := Remove(data); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(data, "kernels", "*")); len(left) != 1 || left[0] != other {
		t.Errorf("left %v", left)
	}
	if _, err := Remove(data); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("removing it again: %v", err)
	}
}

func TestAKernelFromGoRunOutlivesItsBuild(t *testing.T) {
	build := filepath.Join(t.TempDir(), "go-build123")
	executable := filepath.Join(build, "cadxlab")
	if err := errors.Join(os.Mkdir(build, 0o777), os.WriteFile(executable, []byte("binary"), 0o755)); err != nil {
		t.Fatal(err)
	}
	dir, err := Write(t.TempDir(), executable)
	if err := errors.Join(err, os.RemoveAll(build)); err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile(readSpec(t, dir).Argv[0]); string(content) != "binary" {
		t.Errorf("got %q, %v", content, err)
	}
}

// The folders are those of jupyter_data_dir in jupyter_core 5.9.
func TestUserDir(t *testing.T) {
	type env = map[string]string
	for _, c := range []struct {
		system string
		env    env
		want   string
	}{
		{"linux", nil, "home/.local/share/jupyter"},
		{"linux", env{"XDG_DATA_HOME": "xdg"}, "xdg/jupyter"},
		{"darwin", env{"XDG_DATA_HOME": "xdg", "JUPYTER_PLATFORM_DIRS": "Off"}, "home/Library/Jupyter"},
		{"darwin", env{"JUPYTER_PLATFORM_DIRS": "1"}, "home/Library/Application Support/Jupyter"},
		{"windows", env{"APPDATA": "roaming"}, "roaming/jupyter"},
		{"windows", env{"LOCALAPPDATA": "local", "JUPYTER_PLATFORM_DIRS": "1"}, "local/Jupyter"},
		{"windows", nil, "home/.jupyter/data"},
	} {
		got := userDir(c.system, "home", func(name string) (string, bool) {
			value, set := c.env[name]
			return value, set
		})
		if filepath.ToSlash(got) != c.want {
			t.Errorf("%s with %v: got %s, want %s", c.system, c.env, got, c.want)
		}
	}
}

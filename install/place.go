package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// UserDir returns the current user's Jupyter data folder, as jupyter_core finds it.
func UserDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR, or choose a folder with --prefix", err)
	}
	return userDir(runtime.GOOS, home, os.LookupEnv), nil
}

func userDir(system, home string, lookup func(string) (string, bool)) string {
	env := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	value, platformDirs := lookup("JUPYTER_PLATFORM_DIRS")
	switch strings.ToLower(value) {
	case "no", "n", "false", "off", "0", "0.0":
		platformDirs = false
	}
	switch {
	case system == "darwin" && platformDirs:
		return filepath.Join(home, "Library", "Application Support", "Jupyter")
	case system == "darwin":
		return filepath.Join(home, "Library", "Jupyter")
	case system == "windows" && platformDirs:
		return filepath.Join(cmp.Or(env("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local")), "Jupyter")
	case system == "windows" && env("APPDATA") != "":
		return filepath.Join(env("APPDATA"), "jupyter")
	case system == "windows":
		return filepath.Join(cmp.Or(env("JUPYTER_CONFIG_DIR"), filepath.Join(home, ".jupyter")), "data")
	}
	return filepath.Join(cmp.Or(env("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter")
}

// PrefixDir returns the Jupyter data folder under a prefix such as /usr/local.
func PrefixDir(prefix string) (string, error) {
	return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
}

// EnvironmentDir returns the Jupyter data folder of the Python on the path,
// which is that of the active virtual or conda environment.
func EnvironmentDir(ctx context.Context) (string, error) {
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}
	const printPrefix = "import sys; sys.stdout.buffer.write(sys.prefix.encode())"
	prefix, err := exec.CommandContext(ctx, python, "-I", "-c", printPrefix).Output()
	if err != nil {
		const remedy = "activate the environment, or name its folder with --prefix"
		return "", fmt.Errorf("cannot ask Python for its prefix: %w; %s", err, remedy)
	}
	return PrefixDir(string(prefix))
}

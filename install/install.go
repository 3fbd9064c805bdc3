// Package install registers the kernel with Jupyter.
//
// Jupyter finds a kernel by its kernelspec: a folder kernels/NAME, in one of Jupyter's data folders, whose
// kernel.json holds the command that starts the kernel. [UserDir], [EnvironmentDir] and [PrefixDir] each
// return a data folder. [Write] puts the kernelspec there, and [Remove] deletes it. Neither needs Jupyter.
package install

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

// Name is the kernel's name in notebooks and on Jupyter's command lines.
const Name = "cadxlab"

//go:embed logo
var logos embed.FS

// ErrNotInstalled is Remove's error when there is nothing to remove.
var ErrNotInstalled = errors.New("the kernel is not installed")

type kernelspec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
	Protocol      string   `json:"kernel_protocol_version"`
}

// Write registers executable as the kernel in one of Jupyter's data folders,
// and returns the kernelspec's folder.
func Write(dataDir, executable string) (string, error) {
	dir := specDir(dataDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	executable, err := lasting(executable, dir)
	if err != nil {
		return "", err
	}
	if err := writeLogos(dir); err != nil {
		return "", err
	}
	spec, err := json.MarshalIndent(kernelspec{
		Argv:          []string{executable, "kernel", "{connection_file}"},
		DisplayName:   "cadxlab (Go)",
		Language:      "go",
		InterruptMode: "message",
		Protocol:      "5.3",
	}, "", "  ")
	if err != nil {
		return "", err
	}
	return dir, atomicfile.WriteBytes(filepath.Join(dir, "kernel.json"), append(spec, '\n'))
}

// Remove deletes the kernelspec from one of Jupyter's data folders, and returns
// the folder that it was in.
func Remove(dataDir string) (string, error) {
	dir := specDir(dataDir)
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w in %s", ErrNotInstalled, filepath.Dir(dir))
	}
	return dir, os.RemoveAll(dir)
}

func specDir(dataDir string) string { return filepath.Join(dataDir, "kernels", Name) }

func writeLogos(dir string) error {
	return fs.WalkDir(logos, "logo", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := logos.ReadFile(path)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(filepath.Join(dir, entry.Name()), content)
	})
}

// lasting returns a path at which executable will still be found next week.
// The go tool deletes what "go run" builds, so that is copied into dir.
func lasting(executable, dir string) (string, error) {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(executable)), "/")
	if !slices.ContainsFunc(folders, func(name string) bool { return strings.HasPrefix(name, "go-build") }) {
		return executable, nil
	}
	kept := filepath.Join(dir, filepath.Base(executable))
	err := atomicfile.Write(kept, func(w io.Writer) error {
		source, err := os.Open(executable)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, source)
		return errors.Join(err, source.Close())
	})
	if err != nil {
		return "", err
	}
	return kept, os.Chmod(kept, 0o755)
}

//go:build unix

package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

var (
	testedBinary = flag.String("cadxlab", "", "test this executable through Jupyter, not a new build")
	screenshot   = flag.String("screenshot", "", "save JupyterLab's window in this PNG file")
	reports      = flag.String("reports", "", "also check in Chromium the reports in this folder, an absolute path")
)

// TestJupyter runs the scripts in testdata/jupyter, which drive the built
// command with Jupyter's own clients. Each gets an empty home, a folder outside
// the checkout, and a path without Go.
func TestJupyter(t *testing.T) {
	python := filepath.Join(filepath.Dir(jupyterTool(t, "jupyter")), "python")
	binary := *testedBinary
	if binary == "" {
		binary = filepath.Join(t.TempDir(), "Program Files", "cadxlab")
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	for _, suite := range []struct {
		name           string
		modules, tools []string
	}{
		{"conformance", []string{"jupyter_kernel_test"}, nil},
		{"client", []string{"jupyter_client"}, nil},
		{"install", []string{"jupyter_client"}, nil},
		{"batch", []string{"nbclient", "papermill"}, nil},
		{"documents", []string{"jupytext", "nbformat"}, nil},
		{"console", []string{"jupyter_console", "pexpect"}, nil},
		{"lab", []string{"jupyterlab", "websocket"}, []string{"chromium"}},
		{"report", []string{"websocket"}, []string{"chromium", "pdftotext"}},
	} {
		t.Run(suite.name, func(t *testing.T) {
			for _, module := range suite.modules {
				probe := "import importlib.util as u; assert u.find_spec('" + module + "')"
				if exec.Command(python, "-c", probe).Run() != nil {
					sharedtest.Missing(t, "the Python module "+module)
				}
			}
			for _, tool := range suite.tools {
				jupyterTool(t, tool)
			}
			runJupyterSuite(t, python, binary, suite.name)
		})
	}
}

func jupyterTool(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		sharedtest.Missing(t, name+" (see .ci/tools)")
	}
	return path
}

func runJupyterSuite(t *testing.T, python, binary, name string) {
	scripts, err := filepath.Abs(filepath.Join("testdata", "jupyter"))
	if err != nil {
		t.Fatal(err)
	}
	// Reading the folder makes the go tool run the test again when a script changes.
	if _, err := os.ReadDir(scripts); err != nil {
		t.Fatal(err)
	}
	path := []string{filepath.Dir(python)}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(dir, "go")); err != nil {
			path = append(path, dir)
		}
	}
	chromium, _ := exec.LookPath("chromium")
	home := t.TempDir()
	env := []string{
		"HOME=" + home, "PATH=" + strings.Join(path, ":"), "LANG=C.UTF-8",
		"PYTHONPATH=" + scripts, "PYTHONDONTWRITEBYTECODE=1", "JUPYTER_PREFER_ENV_PATH=0",
		"CADXLAB=" + binary, "CHROMIUM=" + chromium, "SCREENSHOT=" + *screenshot, "REPORTS=" + *reports,
	}
	for _, argv := range [][]string{{binary, "install"}, {python, "-m", "unittest", "test_" + name}} {
		command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		command.Dir, command.Env = home, env
		output, err := command.CombinedOutput()
		if err != nil || bytes.Contains(output, []byte("(skipped=")) {
			t.Fatalf("%s: %v\n%s", strings.Join(argv, " "), err, output)
		}
		t.Logf("%s", output)
	}
}

package randprog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxBatch is how many programs Compiled takes at once.
	MaxBatch  = 1000
	runTime   = 20 * time.Second
	maxOutput = 8 << 20
)

// A Result is what a program printed, and why it failed if it did.
type Result struct {
	Output string
	Err    error
}

// Compiled builds programs as one file in dir with the go tool, and runs each.
func Compiled(ctx context.Context, dir string, programs []Program) ([]Result, error) {
	if len(programs) > MaxBatch {
		return nil, fmt.Errorf("%d programs are more than %d", len(programs), MaxBatch)
	}
	marks := repeat(len(programs), func(i int) string { return fmt.Sprintf("_P%03d", i) })
	var source bytes.Buffer
	source.WriteString(header + "import \"os\"\n" + Prelude)
	for i, p := range programs {
		fmt.Fprintf(&source, "\n//line seed%d:1\n%s", p.Seed, strings.ReplaceAll(p.Source, mark, marks[i]))
	}
	fmt.Fprintf(
		&source,
		"func main() { i, _ := strconv.Atoi(os.Args[1]); []func(){main%s}[i]() }\n",
		strings.Join(marks, ", main"),
	)
	if err := os.WriteFile(filepath.Join(dir, "programs.go"), source.Bytes(), 0o666); err != nil {
		return nil, err
	}
	// Inlining and debugging data take much of the build's time.
	build := exec.CommandContext(
		ctx,
		"go",
		"build",
		"-gcflags=-l -dwarf=false",
		"-ldflags=-s -w",
		"-o",
		"programs.exe",
		"programs.go",
	)
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, output)
	}
	results := make([]Result, len(programs))
	for i := range programs {
		results[i] = run(ctx, filepath.Join(dir, "programs.exe"), i)
		results[i].Output = strings.ReplaceAll(results[i].Output, marks[i], mark)
	}
	return results, nil
}

func run(ctx context.Context, executable string, index int) Result {
	ctx, cancel := context.WithTimeout(ctx, runTime)
	defer cancel()
	var stdout, stderr limitedText
	command := exec.CommandContext(ctx, executable, strconv.Itoa(index))
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return Result{stdout.String(), fmt.Errorf("%w: %.500s", err, stderr.String())}
	}
	return Result{Output: stdout.String()}
}

// A limitedText stops a program that prints without end, as a reduced one may.
type limitedText struct{ strings.Builder }

func (t *limitedText) Write(p []byte) (int, error) {
	if t.Len() > maxOutput {
		return 0, errors.New("too much output")
	}
	return t.Builder.Write(p)
}

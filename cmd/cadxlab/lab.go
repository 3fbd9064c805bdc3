package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	defaultLabDir = "cadxlab-notebooks"
	quickstart    = "0-quickstart.ipynb"
)

func labCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER-OPTION...]",
		Short: "Open the bundled notebooks in JupyterLab",
		Long: `Register the kernel, write the bundled notebooks into DIR, and start JupyterLab there.

DIR is ` + defaultLabDir + ` by default. A notebook that is there already is kept.`,
		Example:               "  cadxlab lab papers -- --no-browser --port 8890",
		DisableFlagsInUseLine: true,
		Args: func(command *cobra.Command, args []string) error {
			own, _ := splitAtDash(command, args)
			return cobra.MaximumNArgs(1)(command, own)
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              runLab,
	}
}

func splitAtDash(command *cobra.Command, args []string) (before, after []string) {
	if at := command.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}

func runLab(command *cobra.Command, args []string) error {
	own, options := splitAtDash(command, args)
	dir := defaultLabDir
	if len(own) > 0 {
		dir = own[0]
	}
	if err := installKernel(command, place{}); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, quickstart)); err != nil { // later, JupyterLab restores the open tabs
		options = slices.Insert(options, 0, "--LabApp.default_url=/lab/tree/"+quickstart)
	}
	if err := writeNotebooks(command, dir); err != nil {
		return err
	}
	lab := findJupyterLab(command.Context())
	if lab == nil {
		return fmt.Errorf(`JupyterLab is not on the path. Install it with one of these, then run this again:
  pip install jupyterlab
  conda install -c conda-forge jupyterlab
Without it, this writes a notebook's results as a web page:
  cadxlab run %q -o quickstart.html`, filepath.Join(dir, quickstart))
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return become(slices.Concat(lab, []string{root}, options))
}

// findJupyterLab returns the command that starts it, or nil.
func findJupyterLab(ctx context.Context) []string {
	if path, err := exec.LookPath("jupyter-lab"); err == nil {
		return []string{path}
	}
	if path, err := exec.LookPath("jupyter"); err == nil &&
		exec.CommandContext(ctx, path, "lab", "--version").Run() == nil {
		return []string{path, "lab"}
	}
	return nil
}

// become hands the terminal, its signals and the exit status to another program.
func become(argv []string) error {
	if runtime.GOOS != "windows" {
		return fmt.Errorf("cannot start %s: %w", argv[0], syscall.Exec(argv[0], argv, os.Environ()))
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C reaches the child too, which decides
	child := exec.Command(argv[0], argv[1:]...)
	child.Stdin = os.Stdin
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	err := child.Run()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return exitStatus(exit.ExitCode())
	}
	return err
}

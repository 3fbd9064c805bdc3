// Cadxlab is a Jupyter kernel and scripting language for research in
// computer-aided diagnosis.
//
//	cadxlab lab [DIR]       opens the bundled notebooks in JupyterLab
//	cadxlab run FILE        runs a notebook or a script, and can write its report
//	cadxlab submit FILE     runs a script's sweeps on a Slurm cluster
//	cadxlab install         registers the kernel with Jupyter; uninstall undoes that
//	cadxlab notebooks DIR   writes the bundled notebooks
//
// Jupyter calls the command kernel, and Slurm the commands task and collect.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/cadxlab/cadxlab/internal/memory"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/internal/version"
)

func main() {
	defer runtime.KeepAlive(memory.Ballast())
	err := rootCommand().Execute()
	var status exitStatus
	switch {
	case errors.As(err, &status):
		os.Exit(int(status))
	case err != nil:
		fmt.Fprintln(os.Stderr, "cadxlab:", err)
		os.Exit(1)
	}
}

// An exitStatus ends a command that has already reported its failure.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cadxlab",
		Short: "Notebooks and scripts, in Go, for research in computer-aided diagnosis",
		Example: `  cadxlab lab                          open the bundled papers in JupyterLab
  cadxlab run study.go -o study.html   run a script and write its report`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("cadxlab {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		installCommand(),
		kernelCommand(),
		labCommand(),
		notebooksCommand(),
		runCommand(),
		uninstallCommand(),
		submitCommand(),
		jobCommand("task", job.task),
		jobCommand("collect", job.collect),
	)
	for _, command := range root.Commands() {
		explainArguments(command)
	}
	return root
}

// usageError adds how a command is called to a mistake in its command line.
func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nFor more, run: %s --help", err, command.UseLine(), command.CommandPath())
}

func explainArguments(command *cobra.Command) {
	check := command.Args
	if check == nil {
		return
	}
	command.Args = func(command *cobra.Command, args []string) error {
		if err := check(command, args); err != nil {
			return usageError(command, err)
		}
		return nil
	}
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

// interruptedStatus is how shells report a command that Ctrl-C ended.
const interruptedStatus = 130

// runOptions are what run is told beside the file.
type runOptions struct {
	parameters, outputs []string
	settings            stdlib.Settings
}

func runCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a script or a notebook, without Jupyter",
		Long: `Run a .go script, whose cells start at lines of // %%, or an .ipynb notebook.

What cells print and show goes to standard output, and progress to standard
error. A cell that fails ends the run with status 1, and Ctrl-C with status 130;
either way, OUT is written up to that cell.`,
		Example: `  cadxlab run study.go -p reps=1000 -p sizes=160,1000 -o study.html
  cadxlab run paper.ipynb -o done.ipynb --journal trials`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"go", "ipynb"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(command *cobra.Command, args []string) error {
			return runDocument(command, args[0], options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVarP(&options.parameters, "parameter", "p", nil,
		"set a variable of the parameters cell, as `name=value`; may be repeated")
	flags.StringArrayVarP(&options.outputs, "output", "o", nil,
		"write `OUT`: a report (.html) or the notebook with its outputs (.ipynb); may be repeated")
	flags.StringVar(&options.settings.Journal, "journal", "",
		"record each finished trial of a sweep in `DIR`, and resume from there")
	cobra.CheckErr(command.MarkFlagFilename("output", "html", "ipynb"))
	cobra.CheckErr(command.MarkFlagDirname("journal"))
	return command
}

func runDocument(command *cobra.Command, path string, options runOptions) error {
	if command.Flags().Changed("journal") && options.settings.Journal == "" {
		return errors.New("--journal needs a folder")
	}
	d, err := document.Read(path)
	if err != nil {
		return err
	}
	for i, output := range options.outputs {
		if err := d.CheckOutput(output); err != nil {
			return err
		}
		if options.outputs[i], err = filepath.Abs(output); err != nil { // a cell may change folder
			return err
		}
	}
	session := stdlib.NewSession(options.settings)
	if err := d.SetParameters(session, options.parameters); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	failure := d.Run(ctx, session, document.Console{
		Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr(), Stdin: command.InOrStdin(),
		Record: len(options.outputs) > 0,
	})
	interrupted := failure != nil && ctx.Err() != nil
	for _, output := range options.outputs {
		failure = errors.Join(failure, d.Write(output))
	}
	if interrupted {
		fmt.Fprintln(command.ErrOrStderr(), "cadxlab:", failure)
		return exitStatus(interruptedStatus)
	}
	return failure
}

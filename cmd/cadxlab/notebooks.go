package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/notebooks"
)

func notebooksCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "notebooks DIR",
		Short: "Write the bundled notebooks",
		Long: `Write the bundled notebooks into DIR, which is made if need be.

A notebook that is there already is kept. Delete it to get a fresh copy.`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			return writeNotebooks(command, args[0])
		},
	}
}

func writeNotebooks(command *cobra.Command, dir string) error {
	written, kept, err := notebooks.Write(dir)
	for _, path := range written {
		fmt.Fprintln(command.OutOrStdout(), "Wrote", path)
	}
	for _, path := range kept {
		fmt.Fprintln(command.OutOrStdout(), "Kept", path, "(it exists already)")
	}
	return err
}

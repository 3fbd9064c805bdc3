package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/install"
)

func uninstallCommand() *cobra.Command {
	var where place
	command := &cobra.Command{
		Use:               "uninstall",
		Short:             "Remove the kernel from Jupyter",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			dataDir, err := where.dataDir(command.Context())
			if err != nil {
				return err
			}
			dir, err := install.Remove(dataDir)
			if errors.Is(err, install.ErrNotInstalled) {
				const remedy = `pass the flag that install was given ("jupyter kernelspec list" shows where it is)`
				return fmt.Errorf("%w; %s", err, remedy)
			} else if err != nil {
				return err
			}
			fmt.Fprintln(command.OutOrStdout(), "Removed", dir)
			return nil
		},
	}
	where.addFlags(command)
	return command
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/install"
)

func installCommand() *cobra.Command {
	var where place
	command := &cobra.Command{
		Use:   "install",
		Short: "Register the kernel with Jupyter",
		Long: `Register the kernel with Jupyter, under the name cadxlab.

Jupyter then starts this executable, so run install again if you move it.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return installKernel(command, where) },
	}
	where.addFlags(command)
	return command
}

func installKernel(command *cobra.Command, where place) error {
	dataDir, err := where.dataDir(command.Context())
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := install.Write(dataDir, executable)
	if err != nil {
		return fmt.Errorf("cannot install the kernel: %w", err)
	}
	fmt.Fprintf(command.OutOrStdout(), "Installed the %s kernel in %s\n", install.Name, dir)
	return nil
}

// A place is one of Jupyter's data folders, as flags choose it. The zero place is the user's.
type place struct {
	environment bool
	prefix      *string
}

func (p *place) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.Bool("user", false, "for the current user, or in JUPYTER_DATA_DIR if it is set (the default)")
	flags.BoolVar(&p.environment, "sys-prefix", false, "in the active Python environment")
	flags.Func("prefix", "in `DIR`/share/jupyter, such as /usr/local for every user", func(dir string) error {
		if dir == "" {
			return errors.New("it needs a folder")
		}
		p.prefix = &dir
		return nil
	})
	command.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	cobra.CheckErr(command.MarkFlagDirname("prefix"))
}

func (p *place) dataDir(ctx context.Context) (string, error) {
	switch {
	case p.environment:
		return install.EnvironmentDir(ctx)
	case p.prefix != nil:
		return install.PrefixDir(*p.prefix)
	}
	return install.UserDir()
}

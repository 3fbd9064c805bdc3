package main

import (
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/kernel"
	"github.com/cadxlab/cadxlab/kernel/earlybind"
	"github.com/cadxlab/cadxlab/stdlib"
)

func kernelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kernel CONNECTION",
		Short: "Serve a Jupyter client (Jupyter runs this itself)",
		// Some clients, such as "jupyter run", append arguments of their own.
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               runKernel,
	}
}

func runKernel(command *cobra.Command, args []string) error {
	connection, err := kernel.ReadConnection(args[0])
	if err != nil {
		return err
	}
	connection.Bound = earlybind.Sockets()
	k, err := kernel.Listen(connection, log.New(command.ErrOrStderr(), "cadxlab kernel: ", 0))
	if err != nil {
		return err
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			k.Interrupt()
		}
	}()
	ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM)
	defer stop()
	kernel.WatchParent(stop)
	return k.Serve(ctx, stdlib.NewSession(stdlib.Settings{}))
}

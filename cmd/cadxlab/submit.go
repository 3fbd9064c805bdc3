package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/cluster"
	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

func submitCommand() *cobra.Command {
	var s cluster.Submission
	var wait bool
	command := &cobra.Command{
		Use:   "submit FILE --journal DIR --tasks N [-- SBATCH-OPTION...]",
		Short: "Run a script's sweeps as Slurm job arrays",
		Long: `Submit copies a script or notebook into the journal, which must be on a folder
that the nodes share, and computes its sweeps in rounds of job arrays. Failed
and pre-empted tasks are repaired. When no trial is missing, the script runs once
for real, in the current folder. Options after -- go to sbatch.`,
		Example: "  cadxlab submit study.go --journal trials --tasks 100 -p reps=1000 -o study.html -- --time=60",
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			s.Script, s.Options = args[0], args[1:]
			return submit(command, s, wait)
		},
	}
	flags := command.Flags()
	flags.StringVar(&s.Journal, "journal", "", "the shared `folder` that records the trials")
	flags.IntVar(&s.Tasks, "tasks", 0, "the most tasks in a round")
	flags.IntVar(&s.AtOnce, "at-once", 0, "the most tasks that run together")
	flags.StringArrayVarP(&s.Parameters, "parameter", "p", nil, "set a parameter, as `name=value`; may be repeated")
	flags.StringArrayVarP(&s.Outputs, "output", "o", nil, "write the final run to `OUT`, as run does")
	flags.BoolVar(&wait, "wait", false, "wait for the end, and print what the script prints")
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return usageError(command, fmt.Errorf("%w (options for sbatch go after --)", err))
	})
	return command
}

func submit(command *cobra.Command, wanted cluster.Submission, wait bool) error {
	if wanted.Journal == "" || !command.Flags().Changed("tasks") {
		return usageError(command, errors.New("submit needs --journal and --tasks"))
	}
	d, err := document.Read(wanted.Script)
	if err == nil {
		err = prepare(d, stdlib.NewSession(stdlib.Settings{}), &wanted)
	}
	if err != nil {
		return err
	}
	var failures [4]error
	failures[0] = cluster.Check()
	wanted.Directory, failures[1] = os.Getwd()
	wanted.Executable, failures[2] = os.Executable()
	wanted.Journal, failures[3] = filepath.Abs(wanted.Journal)
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	s, err := cluster.Create(wanted)
	if err != nil {
		return err
	}
	s.Tell = func(message string) { fmt.Fprintln(command.ErrOrStderr(), message) }
	round, err := s.Submit(command.Context(), 1, s.Tasks)
	if err != nil {
		return errors.Join(err, s.Finish(cluster.Outcome{Failed: true, Message: err.Error()}))
	}

	tell := func(round cluster.Round) { fmt.Fprintln(command.ErrOrStderr(), "Submitted", round) }
	tell(round)
	if round.Tasks < s.Tasks {
		fmt.Fprintf(command.ErrOrStderr(), "The site's limits allow %d tasks, not %d; they share all the trials.\n",
			round.Tasks, s.Tasks)
	}
	fmt.Fprintln(command.ErrOrStderr(), "Logs, output.txt and, at the end, outcome.json are in", s.Folder)
	fmt.Fprintln(command.ErrOrStderr(), "To stop the study:", s.CancelCommand(round))
	if !wait {
		return nil
	}
	outcome, err := s.Wait(command.Context(), tell)
	if err != nil {
		return err
	}
	printed, _ := os.ReadFile(s.PrintedPath()) // a study that stopped early printed nothing
	if _, err = command.OutOrStdout().Write(printed); outcome.Failed {
		return errors.New(outcome.Message)
	}
	return err
}

// prepare checks a submission's outputs and sets its parameters, and runs nothing.
func prepare(d *document.Document, session *dsl.Session, s *cluster.Submission) error {
	for _, output := range s.Outputs {
		if err := d.CheckOutput(output); err != nil {
			return err
		}
	}
	return d.SetParameters(session, s.Parameters)
}

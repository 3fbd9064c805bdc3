package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Check reports whether Slurm's commands are at hand.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("sbatch is not on the PATH; submit from a Slurm cluster's login node, " +
			"or use cadxlab run --journal on this machine")
	}
	return nil
}

// noteSite records how this process reaches Slurm, for collectors that are given no environment.
func (s *Submission) noteSite() {
	if path, err := exec.LookPath("sbatch"); err == nil {
		s.Commands = filepath.Dir(path)
	}
	settings := regexp.MustCompile(`^(SBATCH_|SLURM_(CONF|CONF_SERVER|CLUSTERS)=)`)
	s.Environment = slices.DeleteFunc(os.Environ(), func(v string) bool { return !settings.MatchString(v) })
}

// slurm runs one of Slurm's commands.
func (s *Submission) slurm(ctx context.Context, input, program string, arguments ...string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		path = filepath.Join(s.Commands, program)
	}
	cmd := exec.CommandContext(ctx, path, arguments...)
	// The resources of the job that runs this would pass to the jobs that it submits.
	inJob := `SLURM_(JOB_|JOBID|ARRAY_|MEM_|CPU|GPU|TRES_|N[A-Z]*(_|=)|TASK|STEP|PROCID|LOCALID)`
	// A user's defaults would hide jobs from squeue and scancel, or change the rounds.
	defaults := `SQUEUE_|SCANCEL_|SBATCH_(WAIT|ARRAY_INX|OUTPUT|ERROR)=`
	unwanted := regexp.MustCompile(`^(` + inJob + `|` + defaults + `)`)
	cmd.Env = slices.DeleteFunc(slices.Concat(s.Environment, os.Environ()), unwanted.MatchString)
	var messages bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, bytes.TrimSpace(messages.Bytes()))
	}
	return string(printed), nil
}

// quote makes text one word of a shell command.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

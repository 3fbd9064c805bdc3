// Package cluster runs a parameter study on Slurm.
//
// [Create] copies the script and the executable into the study's journal, and returns a
// [Submission]. Its jobs later find it there with [Open].
//
// The work is done in rounds. [Submission.Submit] starts a [Round]: a job array of tasks, and a
// collector job that starts when all of them have ended, with or without success. The collector
// submits another round if trials are missing. Otherwise it records an [Outcome], for which
// [Submission.Wait] waits.
//
// This package only calls Slurm's commands, and repeats a call while Slurm is busy. The jobs
// themselves are the commands "task" and "collect" of cadxlab, and package study divides the trials.
package cluster

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

const formatVersion = 1

// A Submission is a study as it was when it was submitted.
type Submission struct {
	Version    int      `json:"version"`
	Script     string   `json:"script"`     // its path as given; Source returns its copy
	Executable string   `json:"executable"` // takes the commands "task" and "collect"
	Directory  string   `json:"directory"`  // where the script runs; this and the journal are absolute
	Journal    string   `json:"journal"`
	Parameters []string `json:"parameters"` // name=value
	Outputs    []string `json:"outputs"`    // of the final run
	Tasks      int      `json:"tasks"`      // in a round, at most
	AtOnce     int      `json:"at_once"`    // how many of them may run together; 0 for any number
	Options    []string `json:"sbatch"`

	Commands    string   `json:"commands,omitempty"`    // the folder of sbatch, where the study was submitted
	Environment []string `json:"environment,omitempty"` // Slurm's own settings there, as name=value

	Folder string               `json:"-"` // in the journal; holds the above, and each round's logs
	Tell   func(message string) `json:"-"` // hears why Submit waits; may be nil

	pause time.Duration // before the first retry
}

const planFile = "submission.json"

// Create copies the script, the executable and the settings into the journal,
// so that later edits and upgrades do not reach a study under way.
func Create(s Submission) (*Submission, error) {
	switch {
	case s.Tasks < 1:
		return nil, fmt.Errorf("--tasks is %d, but must be at least 1", s.Tasks)
	case strings.Contains(filepath.ToSlash(s.Journal), `\`):
		return nil, fmt.Errorf("Slurm cannot write logs under %s, whose name has a backslash; "+
			"choose another journal", s.Journal)
	case s.AtOnce < 0:
		return nil, fmt.Errorf("--at-once is %d, but cannot be negative", s.AtOnce)
	}
	s.Options = slices.DeleteFunc(slices.Clone(s.Options), isQuiet)
	if err := checkOptions(s.Options); err != nil {
		return nil, err
	}
	s.Version, s.pause = formatVersion, time.Second
	s.noteSite()
	name := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	s.Folder = filepath.Join(s.Journal, "submissions", name)
	script, err := os.ReadFile(s.Script)
	if err != nil {
		return nil, err
	}
	if s.Executable, err = keepExecutable(s.Journal, s.Executable); err != nil {
		return nil, fmt.Errorf("cannot copy cadxlab into the journal: %w", err)
	}
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return nil, err
	}
	if err := writeLike(s.copyPath(), script, s.Script); err != nil {
		return nil, err
	}
	return &s, s.store(planFile, s)
}

func (s *Submission) copyPath() string {
	return filepath.Join(s.Folder, "script"+filepath.Ext(s.Script))
}

// Source returns the script as it was submitted.
func (s *Submission) Source() ([]byte, error) { return os.ReadFile(s.copyPath()) }

// writeLike writes a copy that no more people can read than its original.
func writeLike(path string, content []byte, original string) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, info.Mode().Perm())
}

// keepExecutable stores one copy of each build, where every node can reach it.
func keepExecutable(journal, executable string) (string, error) {
	content, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(content)
	path := filepath.Join(journal, "executables", hex.EncodeToString(sum[:8]), "cadxlab")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	staged := path + "." + rand.Text() // it gets its name only once it can run
	if err := atomicfile.WriteBytes(staged, content); err != nil {
		return "", err
	}
	return path, errors.Join(os.Chmod(staged, 0o755), os.Rename(staged, path))
}

// Open reads the submission in a folder.
func Open(folder string) (*Submission, error) {
	s := &Submission{Folder: folder, pause: time.Second}
	if err := s.load(planFile, s); err != nil {
		return nil, err
	}
	if s.Version > formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this release reads up to %d; upgrade cadxlab",
			folder, s.Version, formatVersion)
	}
	return s, nil
}

// RoundName names a round apart from those of every other submission.
func (s *Submission) RoundName(round int) string {
	return filepath.Base(s.Folder) + "/" + roundFolder(round)
}

func roundFolder(round int) string { return fmt.Sprint("round-", round) }

func (s *Submission) store(name string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(s.Folder, name), append(content, '\n'))
}

func (s *Submission) load(name string, value any) error {
	path := filepath.Join(s.Folder, name)
	content, err := os.ReadFile(path)
	if err == nil {
		if err = json.Unmarshal(content, value); err != nil {
			err = fmt.Errorf("%s is damaged: %w", path, err)
		}
	}
	return err
}

package cluster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// checkOptions refuses the options of sbatch that rounds set or cannot work with.
func checkOptions(options []string) error {
	for i, option := range options {
		if isReserved(option) {
			return fmt.Errorf("sbatch's option %s cannot be passed on: "+
				"submit arranges the jobs and their logs itself (see its --at-once and --wait)", option)
		}
		// A stray word would be taken for the script to run.
		isValue := i > 0 && strings.HasPrefix(options[i-1], "-") && !strings.Contains(options[i-1], "=")
		if !strings.HasPrefix(option, "-") && !isValue {
			return fmt.Errorf("%q is no option of sbatch; write each as --name=value", option)
		}
	}
	return nil
}

// isReserved allows for sbatch's habits: it takes the start of a long option for
// the whole, and short options without values may be joined.
func isReserved(option string) bool {
	name, isLong := strings.CutPrefix(option, "--")
	if !isLong {
		return regexp.MustCompile(`^-[HOsv]*[adDoeWQhV]`).MatchString(option)
	}
	name, _, _ = strings.Cut(name, "=")
	reserved := strings.Fields("array dependency chdir output error wrap wait test-only quiet help usage version")
	return slices.ContainsFunc(reserved, func(whole string) bool { return strings.HasPrefix(whole, name) })
}

// isQuiet matches the option that would keep sbatch from printing a job's ID.
// Nothing else that it prints reaches the user, so leaving it out loses nothing.
func isQuiet(option string) bool { return option == "--quiet" || option == "-Q" }

// JobName is the name of the submission's jobs. Its own fits in squeue's column of eight.
func (s *Submission) JobName() string {
	name := "cx" + s.Folder[strings.LastIndex(s.Folder, "-")+1:]
	for i, option := range s.Options {
		match := regexp.MustCompile(`^(?:--job-name=?|-J)(.*)`).FindStringSubmatch(option)
		switch {
		case match == nil:
		case match[1] != "":
			name = match[1]
		case i+1 < len(s.Options):
			name = s.Options[i+1]
		}
	}
	return name
}

// CancelCommand is what a user types to stop the study.
func (s *Submission) CancelCommand(r Round) string {
	name := s.JobName()
	if !regexp.MustCompile(`^[\w.-]+$`).MatchString(name) {
		name = quote(name)
	}
	return "scancel " + strings.Join(r.about("--name="+name), " ")
}

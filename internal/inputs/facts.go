package inputs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A Fact is a kind of thing that a session can read from outside itself. Its text
// goes before the subject in the name that watchers hear, and journals store that
// name. No path can start as these do.
type Fact string

// The kinds of fact, and their subjects.
const (
	Content       Fact = ""                // a file's bytes or a folder's names, by its path
	Matches       Fact = "\x00"            // the paths that match a pattern
	Entry         Fact = "\x00\x00entry "  // a path's existence, kind, permissions and size, and a link's target
	Target        Fact = "\x00\x00target " // where a path leads once its links are followed
	Variable      Fact = "\x00\x00env "    // an environment variable
	TimeZone      Fact = "\x00\x00zone "   // a time zone's rules, by its name; "" is the local one
	WorkingFolder Fact = "\x00\x00cwd "    // no subject
	UserFolders   Fact = "\x00\x00user "   // no subject: the home, cache, configuration and temporary folders
)

// Parse splits a name that a watcher heard.
func Parse(name string) (Fact, string) {
	for _, fact := range []Fact{Entry, Target, Variable, TimeZone, WorkingFolder, UserFolders, Matches} {
		if subject, ok := strings.CutPrefix(name, string(fact)); ok {
			return fact, subject
		}
	}
	return Content, name
}

// Describe is what messages call the fact that has a name.
func Describe(name string) string {
	switch fact, subject := Parse(name); fact {
	case Variable:
		return "the environment variable " + subject
	case TimeZone:
		return strings.TrimSpace("the time zone " + subject)
	case WorkingFolder:
		return "the working folder"
	case UserFolders:
		return "the user's folders"
	default:
		return "file " + subject
	}
}

// Tell lets the watchers know that a fact is being read.
func (l *Ledger) Tell(fact Fact, subject string) { l.tellRead(string(fact) + subject) }

// Digest hashes the present state of a fact other than Content. The hash keeps a
// secret in the environment out of a journal.
func (l *Ledger) Digest(fact Fact, subject string) string {
	var state []any
	switch fact {
	case Matches:
		matches, _ := filepath.Glob(subject) // a bad pattern matches nothing
		state = append(state, matches)
	case Entry:
		location := l.Locate(subject)
		link, _ := os.Readlink(location) // "" if it is none
		state = append(state, link, entryState(os.Lstat(location)), entryState(os.Stat(location)))
	case Target:
		state = append(state, fmt.Sprint(filepath.EvalSymlinks(subject)))
	case Variable:
		value, set := os.LookupEnv(subject)
		state = append(state, value, fmt.Sprint(set))
	case TimeZone:
		zone := time.Local
		if subject != "" {
			zone, _ = time.LoadLocation(subject) // nil stands for UTC
		}
		state = append(state, ZoneRules(zone))
	case WorkingFolder:
		state = append(state, fmt.Sprint(os.Getwd()))
	case UserFolders:
		for _, folder := range []func() (string, error){os.UserHomeDir, os.UserCacheDir, os.UserConfigDir} {
			state = append(state, fmt.Sprint(folder()))
		}
		state = append(state, os.TempDir())
	}
	return fmt.Sprintf("state %x", sha256.Sum256(fmt.Appendf(nil, "%q", state)))
}

func entryState(info fs.FileInfo, err error) string {
	switch {
	case err != nil:
		return "absent"
	case info.IsDir():
		return "folder"
	}
	return fmt.Sprint(info.Mode(), info.Size())
}

// ZoneRules spells a time zone's name and its offsets from 1970 to 2040.
func ZoneRules(zone *time.Location) string {
	const lastYear = 2040
	if zone == nil {
		return "none"
	}
	rules := zone.String()
	for t := time.Unix(0, 0).In(zone); !t.IsZero() && t.Year() < lastYear; _, t = t.ZoneBounds() {
		rules += t.Format(" 2006-01-02T15:04Z07:00 MST")
	}
	return rules
}

// ExpandEnv is os.ExpandEnv. The ledger's watchers hear of each variable.
func ExpandEnv(ctx context.Context, text string) string {
	return os.Expand(text, func(name string) string {
		From(ctx).Tell(Variable, name)
		return os.Getenv(name)
	})
}

// Unrecordable is for a reader of something that is no Fact. It returns an error
// while anything watches the ledger, as a journal does.
func Unrecordable(ctx context.Context, what, remedy string) error {
	if len(From(ctx).watching()) == 0 {
		return nil
	}
	return fmt.Errorf("a trial that is recorded in a journal cannot use %s, "+
		"because the journal could not tell when that has changed; %s", what, remedy)
}

package rt

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// A journal may reuse a trial only while all that the trial read from outside the
// session is as it was. So each compiled function that can read anything there
// tells the ledger, or is refused while a journal listens.

// recording replaces the functions that package inputs has a version of.
func (r *Runtime) recording(replace map[string]any) {
	for name, function := range map[string]any{
		"os.Open": inputs.Open, "os.OpenFile": inputs.OpenFile, "os.ReadFile": inputs.ReadFile,
		"os.ReadDir": inputs.ReadDir, "os.Stat": inputs.Stat, "os.ExpandEnv": inputs.ExpandEnv,
		"os.Create": inputs.Create, "os.WriteFile": inputs.WriteFile, "os.Truncate": inputs.Truncate,
		"os.Mkdir": inputs.Mkdir, "os.MkdirAll": inputs.MkdirAll, "os.Rename": inputs.Rename,
		"os.Remove": inputs.Remove, "os.RemoveAll": inputs.RemoveAll,
		"path/filepath.Glob": inputs.Glob, "path/filepath.Walk": inputs.Walk, "path/filepath.WalkDir": inputs.WalkDir,
	} {
		replace[name] = r.withContext(reflect.ValueOf(function))
	}
	replace["os.DirFS"] = func(folder string) fs.FS { return recordedFS{r, folder, os.DirFS(folder)} }
	replace["(*os.Root).FS"] = func(root *os.Root) fs.FS { return recordedFS{r, root.Name(), root.FS()} }
}

// A reading tells a ledger what a call with these arguments is about to read.
type reading func(ledger *inputs.Ledger, args []reflect.Value)

// readings lists the functions that run as they are, once the ledger has been told.
func readings() map[string]reading {
	fixed := func(fact inputs.Fact) reading {
		return func(l *inputs.Ledger, _ []reflect.Value) { l.Tell(fact, "") }
	}
	of := func(fact inputs.Fact) reading {
		return func(l *inputs.Ledger, args []reflect.Value) { l.Tell(fact, args[0].String()) }
	}
	inRoot := func(fact inputs.Fact) reading {
		return func(l *inputs.Ledger, args []reflect.Value) {
			l.Tell(fact, filepath.Join(args[0].Interface().(*os.Root).Name(), args[1].String()))
		}
	}
	files := func(l *inputs.Ledger, args []reflect.Value) {
		for _, name := range args[len(args)-1].Interface().([]string) {
			l.Tell(inputs.Content, name)
		}
	}
	matches := func(l *inputs.Ledger, args []reflect.Value) {
		pattern := args[len(args)-1].String()
		names, _ := filepath.Glob(pattern) // the function itself reports a bad pattern
		l.Tell(inputs.Matches, pattern)
		files(l, []reflect.Value{reflect.ValueOf(names)})
	}
	return map[string]reading{
		"os.Getenv": of(inputs.Variable), "os.LookupEnv": of(inputs.Variable),
		"os.Lstat": of(inputs.Entry), "os.Readlink": of(inputs.Entry), "os.OpenRoot": of(inputs.Entry),
		"os.OpenInRoot": func(l *inputs.Ledger, args []reflect.Value) {
			l.Tell(inputs.Content, filepath.Join(args[0].String(), args[1].String()))
		},
		"(*os.Root).Open": inRoot(inputs.Content), "(*os.Root).OpenFile": inRoot(inputs.Content),
		"(*os.Root).ReadFile": inRoot(inputs.Content), "(*os.Root).OpenRoot": inRoot(inputs.Entry),
		"(*os.Root).Stat": inRoot(inputs.Entry), "(*os.Root).Lstat": inRoot(inputs.Entry),
		"(*os.Root).Readlink": inRoot(inputs.Entry), "(*os.Root).Rename": inRoot(inputs.Content),

		"path/filepath.EvalSymlinks": of(inputs.Target),
		"path/filepath.Abs":          fixed(inputs.WorkingFolder), "os.Getwd": fixed(inputs.WorkingFolder),
		"os.TempDir": fixed(inputs.UserFolders), "os.UserHomeDir": fixed(inputs.UserFolders),
		"os.UserCacheDir": fixed(inputs.UserFolders), "os.UserConfigDir": fixed(inputs.UserFolders),

		"time.LoadLocation": of(inputs.TimeZone), "(time.Time).Local": fixed(inputs.TimeZone),
		"time.Unix": fixed(inputs.TimeZone), "time.UnixMilli": fixed(inputs.TimeZone),
		"time.UnixMicro": fixed(inputs.TimeZone), "time.Parse": fixed(inputs.TimeZone),
		"(*time.Time).UnmarshalText": fixed(inputs.TimeZone), "(*time.Time).UnmarshalJSON": fixed(inputs.TimeZone),
		"(*time.Time).UnmarshalBinary": fixed(inputs.TimeZone), "(*time.Time).GobDecode": fixed(inputs.TimeZone),

		"text/template.ParseFiles": files, "(*template.Template).ParseFiles": files,
		"text/template.ParseGlob": matches, "(*template.Template).ParseGlob": matches,
	}
}

// isUnrecordable reports whether a function reads what differs between processes
// or machines, or what a journal does not record of a file.
func isUnrecordable(name string) bool {
	if receiver, method, ok := strings.Cut(name, ")."); ok {
		fromSystem := strings.Contains(receiver, "os.") || strings.Contains(receiver, "fs.")
		return fromSystem && slices.Contains([]string{"Info", "ModTime", "Sys"}, method)
	}
	return slices.Contains([]string{
		"os.Environ", "os.Executable", "os.Hostname", "os.Getpid", "os.Getppid", "os.Getpagesize",
		"os.Getuid", "os.Geteuid", "os.Getgid", "os.Getegid", "os.Getgroups",
		"os.FindProcess", "os.StartProcess", "os.NewFile", "os.SameFile", "io/fs.FormatFileInfo",
		"runtime.NumCPU", "runtime.GOMAXPROCS", "runtime.ReadMemStats",
	}, name)
}

// changesProcess reports whether a function changes what all of a session's goroutines see.
func changesProcess(name string) bool {
	return slices.Contains([]string{"os.Setenv", "os.Unsetenv", "os.Clearenv", "os.Chdir", "(*os.File).Chdir"}, name)
}

// outsideCheck returns what must be done before a compiled function is called, or nil.
func (r *Runtime) outsideCheck(f host.Func) func(args []reflect.Value) {
	switch read := r.readings()[f.Name]; {
	case read != nil:
		return func(args []reflect.Value) { read(inputs.From(r.Context()), args) }
	case isUnrecordable(f.Name) && !strings.Contains(f.Name, ")."):
		return func([]reflect.Value) { r.RefuseInJournal(f.Name, "call it before the sweep, and keep the result") }
	case isUnrecordable(f.Name):
		return func([]reflect.Value) {
			r.RefuseInJournal("a file's "+f.Label+" method", "call it before the sweep, or take a size from os.Stat")
		}
	case changesProcess(f.Name):
		return func([]reflect.Value) {
			if r.inParallel() {
				panic(refusal("this function is passed to a verb, which runs it in parallel, "+
					"so it cannot call %s, which changes the whole process; call that before the verb", f.Name))
			}
		}
	}
	return nil
}

// RefuseInJournal fails the cell if a journal is recording trials.
func (r *Runtime) RefuseInJournal(what, remedy string) {
	if err := inputs.Unrecordable(r.Context(), what, remedy); err != nil {
		panic(refusal("%v", err))
	}
}

// A recordedFS is a folder as an fs.FS, whose reads the ledger hears of.
type recordedFS struct {
	runtime *Runtime `fingerprint:"-"`
	folder  string
	files   fs.FS `fingerprint:"-"`
}

func (f recordedFS) tell(fact inputs.Fact, name string) {
	inputs.From(f.runtime.Context()).Tell(fact, filepath.Join(f.folder, filepath.FromSlash(path.Clean(name))))
}

func (f recordedFS) Open(name string) (fs.File, error) {
	f.tell(inputs.Content, name)
	return f.files.Open(name)
}

func (f recordedFS) ReadFile(name string) ([]byte, error) {
	f.tell(inputs.Content, name)
	return fs.ReadFile(f.files, name)
}

func (f recordedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	f.tell(inputs.Content, name)
	return fs.ReadDir(f.files, name)
}

func (f recordedFS) Stat(name string) (fs.FileInfo, error) {
	f.tell(inputs.Entry, name)
	return fs.Stat(f.files, name)
}

func (f recordedFS) Lstat(name string) (fs.FileInfo, error) {
	f.tell(inputs.Entry, name)
	return fs.Lstat(f.files, name)
}

func (f recordedFS) ReadLink(name string) (string, error) {
	f.tell(inputs.Entry, name)
	return fs.ReadLink(f.files, name)
}

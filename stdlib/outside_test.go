package stdlib

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// outsidePrelude makes some files, and helpers that read them by different routes.
const outsidePrelude = `
	import ("io/fs"; "runtime"; "text/template")
	os.MkdirAll("in/empty", 0o700)
	os.WriteFile("in/f", []byte("old"), 0o600)
	os.Symlink("f", "in/link")
	files := os.DirFS("in")
	root, _ := os.OpenRoot("in")
	func content(r io.Reader, err error) string { b, _ := io.ReadAll(r); return string(b) }
	func size(info fs.FileInfo, err error) int64 { return info.Size() }
	func absent(_ any, err error) bool { return err != nil }
	func page(t *template.Template, err error) string {
		var b strings.Builder
		t.Execute(&b, nil)
		return b.String()
	}
	func walked() (n int64) {
		filepath.Walk("in", func(_ string, info fs.FileInfo, _ error) error { n += info.Size(); return nil })
		return n
	}
	func appended() string {
		file, _ := os.OpenFile("in/f", os.O_WRONLY|os.O_APPEND, 0)
		file.Close()
		return content(os.Open("in/f"))
	}
	type T struct{}
	func (*T) MarshalJSON() ([]byte, error) { return []byte("1"), nil }
	values := []T{{}}`

// Each expression is a journalled trial's result. It must be reused until the
// change is made, and then be what a trial without a journal gives.
func TestAJournalReusesNoStaleTrial(t *testing.T) {
	for change, expressions := range map[string][]string{
		`os.WriteFile("in/f", []byte("newer"), 0o600)`: {
			`fs.ReadFile(files, "f")`, `content(os.DirFS("in").Open("link"))`, `size(fs.Stat(files, "f"))`,
			`content(os.OpenInRoot("in", "f"))`, `root.ReadFile("f")`, `content(root.Open("f"))`,
			`fs.ReadFile(root.FS(), "f")`, `size(root.Stat("f"))`, `size(os.Lstat("in/f"))`, `walked()`, `appended()`,
			`page(template.ParseFiles("in/f"))`, `page(template.New("f").ParseGlob("in/f*"))`,
			`page(template.ParseFS(files, "f"))`, `size([]func(string) (fs.FileInfo, error){os.Lstat}[0]("in/f"))`,
		},
		`os.Remove("in/empty")`: {
			`absent(os.Stat("in/empty"))`, `absent(os.Lstat("in/empty"))`, `absent(os.OpenRoot("in/empty"))`,
			`fs.Glob(files, "*")`, `absent(filepath.EvalSymlinks("in/empty"))`,
		},
		`os.Remove("in/link"); os.Symlink("empty", "in/link")`: {
			`os.Readlink("in/link")`, `fs.ReadLink(files, "link")`, `root.Readlink("link")`,
		},
		`os.Setenv("CADXLAB_SITE", "B")`: {
			`os.Getenv("CADXLAB_SITE")`, `os.LookupEnv("CADXLAB_SITE")`, `os.ExpandEnv("$CADXLAB_SITE")`,
			`os.Expand("$CADXLAB_SITE", os.Getenv)`,
		},
		`os.Setenv("HOME", "/elsewhere")`: {`os.UserHomeDir()`},
		`os.Chdir("in")`:                  {`os.Getwd()`, `filepath.Abs("x")`},

		`func (*T) MarshalJSON() ([]byte, error) { return []byte("2"), nil }`: {`json.Marshal(values)`},
	} {
		for _, expression := range expressions {
			t.Run(expression, func(t *testing.T) {
				run := outsideSession(t)
				journalled := fmt.Sprintf(`sweep(Grid{}, 1, trial, Study{Journal: %q}).Text("v")`, t.TempDir())
				run(`trial := func(Trial) Row {
					fmt.Print("computed ")
					return Row{"v": fmt.Sprint(` + expression + `)}
				}`)
				first := run(journalled)
				again := run(journalled)
				run(change)
				got := run(journalled)
				want := run(`sweep(Grid{}, 1, trial).Text("v")`)
				if first != "computed "+again || got != want || got == first {
					t.Errorf("got %q, %q, and after the change %q; want %q", first, again, got, want)
				}
			})
		}
	}
}

// outsideSession starts a session in a folder of files that a trial can read.
// Its function runs a cell, and returns the output or the error's text.
func outsideSession(t *testing.T) (run func(source string) string) {
	t.Chdir(t.TempDir())
	t.Setenv("CADXLAB_SITE", "A")
	t.Setenv("HOME", os.Getenv("HOME")) // so that it is restored after a cell changes it
	session := NewSession(Settings{})
	run = func(source string) string {
		out, err := dsltest.Run(t.Context(), session, "cell", source)
		if err != nil {
			return err.Error()
		}
		return out
	}
	if out := run(outsidePrelude); out != "" {
		t.Fatal(out)
	}
	return run
}

func TestWhatAJournalCannotRecordIsRefused(t *testing.T) {
	run := outsideSession(t)
	run(`open, _ := os.Open("in/f"); lines := bufio.NewReader(os.Stdin); entries, _ := os.ReadDir("in")`)
	for _, expression := range []string{
		`os.Environ()`, `os.Hostname()`, `os.Getpid()`, `runtime.NumCPU()`, `input()`, `tempFile("a")`,
		`fmt.Scan(new(int))`, `lines.ReadByte()`, `os.Stdin.Read(nil)`, `open.ReadAt(nil, 0)`, `entries[0].Info()`,
		`func() any { info, _ := os.Stat("in/f"); return info.ModTime() }()`,
	} {
		trial := `func(Trial) Row { _ = fmt.Sprint(` + expression + `); return nil }`
		got := run(`sweep(Grid{}, 1, ` + trial + `, Study{Journal: "j"})`)
		if !strings.Contains(got, "journal") || !strings.Contains(got, "before the sweep") {
			t.Errorf("%s: got %s", expression, got)
		}
	}
	if got := run(`sweep(Grid{}, 1, func(Trial) Row { return Row{"v": os.Getpid()} }).Len()`); got != "1\n" {
		t.Errorf("without a journal, got %s", got)
	}
}

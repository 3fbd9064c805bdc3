package rt_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/stdlib/imports"
)

// harmless lists the functions that touch the system but bring nothing from it
// into a trial, by package. A method is written as Type.Method.
var harmless = map[string]string{
	// They write, work on a file whose opening was recorded, or need a process, which is refused.
	"os": `Chmod Chown Chtimes CopyFS CreateTemp Expand IsExist IsNotExist IsPathSeparator IsPermission IsTimeout
		Lchown Link MkdirTemp NewSyscallError Pipe Symlink
		File.* LinkError.* PathError.* SyscallError.* Process.* ProcessState.* FileMode.*
		Root.Chmod Root.Chown Root.Chtimes Root.Close Root.Create Root.Lchown Root.Link Root.Mkdir Root.MkdirAll
		Root.Name Root.Remove Root.RemoveAll Root.Symlink Root.WriteFile`,
	// The clock is allowed, so that a trial can time itself. The others take their time zone as an argument.
	"time": `Now Since Until After Tick NewTicker NewTimer
		Date ParseInLocation LoadLocationFromTZData Time.AddDate Time.GoString Time.ZoneBounds`,
	"gonum.org/v1/plot": "Plot.Save",
	"runtime":           "GC Gosched KeepAlive Version",
}

// Every function and method that cells can import is either free of the system,
// by a reading of its package's source, or accounted for.
func TestEveryReadFromOutsideIsRecordedOrRefused(t *testing.T) {
	var paths []string
	for _, p := range imports.Packages() {
		paths = append(paths, p.Path)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]string{}
	for _, p := range loaded {
		files[p.PkgPath] = p.GoFiles
	}
	examined, accounted := 0, 0
	for _, p := range imports.Packages() {
		touches, excused := systemUsers(t, files[p.Path]), strings.Fields(harmless[p.Path])
		for key, name := range callables(p.Path, p.Load().Funcs, p.Load().Types) {
			examined++
			owner, _, _ := strings.Cut(key, ".")
			switch {
			case !touches[key] && p.Path != "os" && p.Path != "runtime":
			case rt.Accounted(name):
				accounted++
			case !slices.Contains(excused, key) && !slices.Contains(excused, owner+".*"):
				t.Errorf("%s may read from outside the session; record it, refuse it or list it as harmless", name)
			}
		}
	}
	if examined < 2000 || accounted < 50 {
		t.Errorf("only %d functions were examined, and %d found to read from outside", examined, accounted)
	}
}

// callables maps a package's functions, and its methods as Type.Method, to the names that rt knows them by.
func callables(path string, functions, types map[string]any) map[string]string {
	names := map[string]string{}
	for name := range functions {
		names[name] = path + "." + name
	}
	for name, pointer := range types {
		for _, t := range []reflect.Type{reflect.TypeOf(pointer), reflect.TypeOf(pointer).Elem()} {
			for method := range t.Methods() {
				if t.Kind() != reflect.Interface {
					names[name+"."+method.Name] = "(" + t.String() + ")." + method.Name
				}
			}
		}
	}
	return names
}

// systemUsers finds a package's functions that name a way out of the process,
// themselves or through its other plain functions.
func systemUsers(t *testing.T, files []string) map[string]bool {
	users, mentions := map[string]bool{}, map[string][]string{}
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				key := functionKey(function)
				mentions[key], users[key] = namesIn(function.Body)
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, key := range slices.Collect(maps.Keys(mentions)) {
			if !users[key] && slices.ContainsFunc(mentions[key], func(name string) bool { return users[name] }) {
				users[key], grown = true, true
			}
		}
	}
	return users
}

func functionKey(function *ast.FuncDecl) string {
	if function.Recv != nil {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + function.Name.Name
			}
		}
	}
	return function.Name.Name
}

func namesIn(body ast.Node) (names []string, usesSystem bool) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			from, ok := node.X.(*ast.Ident)
			if ok && slices.Contains([]string{"os", "syscall", "ioutil", "unix", "exec", "net"}, from.Name) {
				usesSystem = usesSystem || !strings.Contains(node.Sel.Name, "PathSeparator")
			}
			return !ok
		case *ast.Ident:
			names = append(names, node.Name)
			usesSystem = usesSystem || node.Name == "Local" || node.Name == "runtimeNow" // in package time
		}
		return true
	})
	return names, usesSystem
}

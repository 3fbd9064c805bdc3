package rt

import (
	"fmt"
	"io"
	"log"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// walked is a compiled value that the printer must walk, because it may hold a
// map that another goroutine is writing, or may contain itself.
type walked struct {
	runtime *Runtime
	value   any
}

func (w walked) Format(state fmt.State, verb rune) { w.runtime.format(viewOf(w.value), state, verb) }

// printable returns an operand in the form in which fmt prints it safely.
func (r *Runtime) printable(value any) any {
	switch value.(type) {
	case nil, boxer, reflect.Value:
		return value
	}
	t := reflect.TypeOf(value)
	if mayHold(t, reflect.Interface, 0) || honoursZero(t) || r.concurrent.Load() && mayHold(t, reflect.Map, 0) {
		return walked{r, value}
	}
	return value
}

// mayHold reports whether fmt could meet a kind of value inside one of type t.
func mayHold(t reflect.Type, kind reflect.Kind, depth int) bool {
	const deepest = 4
	switch {
	case t.Kind() == kind:
		return true
	case depth > deepest || t.NumMethod() > 0:
		return false
	case t.Kind() == reflect.Struct:
		holds := func(f reflect.StructField) bool { return mayHold(f.Type, kind, depth+1) }
		return slices.ContainsFunc(slices.Collect(t.Fields()), holds)
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map,
		t.Kind() == reflect.Pointer && depth == 0:
		return mayHold(t.Elem(), kind, depth+1)
	}
	return false
}

// operands prepares the operands of Print and Println.
func (r *Runtime) operands(args []any) []any {
	prepared := make([]any, len(args))
	for i, arg := range args {
		prepared[i] = r.printable(arg)
		if box, ok := arg.(Box); ok && box.t.Kind == reflect.String {
			prepared[i] = fmt.Sprint(box) // Print puts no space beside a string
		}
	}
	return prepared
}

// directives prepares a format and its operands where fmt would look at a Box
// itself: for %T, %p and %w, for a width, and for operands left over.
func (r *Runtime) directives(format string, args []any) (string, []any) {
	args = slices.Clone(args)
	special := false
	for i, arg := range args {
		args[i] = r.printable(arg)
		_, formats := args[i].(fmt.Formatter)
		special = special || formats
	}
	if !special {
		return format, args
	}
	var rewritten strings.Builder
	next, reordered := 0, false
	for rest := format; rest != ""; {
		text, directive, found := strings.Cut(rest, "%")
		if rewritten.WriteString(text); !found {
			break
		}
		flags := directive[:len(directive)-len(strings.TrimLeft(directive, "+-# .*[]0123456789"))]
		for i, c := range flags {
			switch c {
			case '[':
				index, _, _ := strings.Cut(flags[i+1:], "]")
				position, _ := strconv.Atoi(index) // fmt reports a bad one
				next, reordered = position-1, true
			case '*':
				r.prepare(args, next, c)
				next++
			}
		}
		verb, size := utf8.DecodeRuneInString(directive[len(flags):])
		rewritten.WriteString("%" + flags)
		if rest = directive[len(flags)+size:]; size == 0 {
			break
		}
		if verb != '%' {
			verb = r.prepare(args, next, verb)
			next++
		}
		rewritten.WriteRune(verb)
	}
	if reordered || next >= len(args) {
		return rewritten.String(), args
	}
	extra := make([]string, 0, len(args)-next)
	for _, arg := range args[next:] {
		if arg == nil {
			extra = append(extra, "<nil>")
		} else {
			extra = append(extra, r.sprintf("%T=%[1]v", arg))
		}
	}
	unused := strings.ReplaceAll(strings.Join(extra, ", "), "%", "%%")
	return rewritten.String() + "%%!(EXTRA " + unused + ")", args[:next]
}

// prepare readies one operand for its verb, and returns the verb to use.
func (r *Runtime) prepare(args []any, i int, verb rune) rune {
	if i < 0 || i >= len(args) {
		return verb
	}
	box, isBox := canonical(args[i]).(Box)
	if _, isWalked := args[i].(walked); !isBox && !isWalked {
		return verb
	}
	switch {
	case verb == 'T':
		return typeVerb
	case verb == 'p':
		return pointerVerb
	case verb == '*' && isBox:
		args[i] = box.value
	case verb == 'w' && box.t.method("Error", "func()(string)") != nil:
		args[i] = errorAdapter{box}
	}
	return verb
}

func (r *Runtime) sprintf(format string, args ...any) string {
	format, args = r.directives(format, args)
	return fmt.Sprintf(format, args...)
}

func (r *Runtime) fprintf(w io.Writer, format string, args ...any) (int, error) {
	format, args = r.directives(format, args)
	return fmt.Fprintf(r.whileCurrent(w), format, args...)
}

// whileCurrent keeps the text of a goroutine that an interrupt left behind, in
// the middle of formatting it, out of a later cell's output.
func (r *Runtime) whileCurrent(w io.Writer) io.Writer {
	if w != r.Stdout && w != r.Stderr {
		return w
	}
	return lifeWriter{r, r.life.Load(), w}
}

type lifeWriter struct {
	runtime *Runtime
	life    *life
	stream  io.Writer
}

func (w lifeWriter) Write(text []byte) (int, error) {
	if w.runtime.life.Load() != w.life {
		return len(text), nil
	}
	return w.stream.Write(text)
}

// fprint is Fprint or Fprintln. It passes a huge string to the cell's output without copying it.
func (r *Runtime) fprint(w io.Writer, line bool, args []any) (written int, err error) {
	const huge = 1 << 20
	if len(args) == 1 && (w == r.Stdout || w == r.Stderr) {
		if text, ok := args[0].(string); ok && len(text) > huge {
			if written, err = io.WriteString(w, text); err != nil {
				return written, err
			}
			args = nil
		}
	}
	print := fmt.Fprint
	if line {
		print = fmt.Fprintln
	}
	n, err := print(r.whileCurrent(w), r.operands(args)...)
	return written + n, err
}

func (r *Runtime) errorf(format string, args ...any) error {
	format, args = r.directives(format, args)
	return fmt.Errorf(format, args...)
}

// Sprint formats a value as %v does.
func (r *Runtime) Sprint(value any) string { return fmt.Sprint(r.printable(value)) }

// printing replaces the functions of fmt and log.
func (r *Runtime) printing(replace map[string]any) {
	sprint := func(args ...any) string { return fmt.Sprint(r.operands(args)...) }
	sprintln := func(args ...any) string { return fmt.Sprintln(r.operands(args)...) }
	standard := log.New(r.Stderr, "", log.LstdFlags)
	// Each form of logging, given the text.
	levels := map[string]func(*log.Logger, string){
		"Print": func(l *log.Logger, text string) { l.Print(text) },
		"Panic": func(l *log.Logger, text string) { l.Panic(text) },
		"Fatal": func(l *log.Logger, text string) {
			l.Print(text)
			panic(refusal("log.Fatal ended the cell: %s", strings.TrimSpace(text)))
		},
	}
	for suffix, text := range map[string]func(...any) string{"": sprint, "ln": sprintln} {
		replace["fmt.Sprint"+suffix] = text
		replace["fmt.Print"+suffix] = func(args ...any) (int, error) { return r.fprint(r.Stdout, suffix == "ln", args) }
		replace["fmt.Fprint"+suffix] = func(w io.Writer, args ...any) (int, error) {
			return r.fprint(w, suffix == "ln", args)
		}
		replace["fmt.Append"+suffix] = func(b []byte, args ...any) []byte { return append(b, text(args...)...) }
		for level, emit := range levels {
			replace["log."+level+suffix] = func(args ...any) { emit(standard, text(args...)) }
			replace["(*log.Logger)."+level+suffix] = func(l *log.Logger, args ...any) { emit(l, text(args...)) }
		}
	}
	replace["fmt.Sprintf"] = r.sprintf
	replace["fmt.Printf"] = func(f string, args ...any) (int, error) { return r.fprintf(r.Stdout, f, args...) }
	replace["fmt.Fprintf"] = r.fprintf
	replace["fmt.Appendf"] = func(b []byte, f string, args ...any) []byte { return append(b, r.sprintf(f, args...)...) }
	replace["fmt.Errorf"] = r.errorf
	for level, emit := range levels {
		replace["log."+level+"f"] = func(f string, args ...any) { emit(standard, r.sprintf(f, args...)) }
		replace["(*log.Logger)."+level+"f"] = func(l *log.Logger, f string, args ...any) {
			emit(l, r.sprintf(f, args...))
		}
	}
	replace["log.Default"] = func() *log.Logger { return standard }
	for _, name := range []string{"SetOutput", "SetFlags", "SetPrefix", "Flags", "Prefix", "Writer", "Output"} {
		replace["log."+name] = reflect.ValueOf(standard).MethodByName(name).Interface()
	}
}

// scanning replaces the functions of fmt that read.
func (r *Runtime) scanning(replace map[string]any) {
	targets := func(args []any) []any {
		args = slices.Clone(args)
		for i, arg := range args {
			if box, ok := arg.(Box); ok && box.t.method("Scan", "func(fmt.ScanState,int32)(error)") != nil {
				args[i] = r.adapt(box, reflect.TypeFor[fmt.Scanner]()).Interface()
			} else if ok {
				args[i] = box.value
			}
		}
		return args
	}
	for suffix, scan := range map[string]func(io.Reader, ...any) (int, error){"": fmt.Fscan, "ln": fmt.Fscanln} {
		replace["fmt.Fscan"+suffix] = func(from io.Reader, args ...any) (int, error) {
			return scan(from, targets(args)...)
		}
		replace["fmt.Scan"+suffix] = func(args ...any) (int, error) { return scan(r.Stdin, targets(args)...) }
		replace["fmt.Sscan"+suffix] = func(s string, args ...any) (int, error) {
			return scan(strings.NewReader(s), targets(args)...)
		}
	}
	replace["fmt.Fscanf"] = func(from io.Reader, f string, args ...any) (int, error) {
		return fmt.Fscanf(from, f, targets(args)...)
	}
	replace["fmt.Scanf"] = func(f string, args ...any) (int, error) { return fmt.Fscanf(r.Stdin, f, targets(args)...) }
	replace["fmt.Sscanf"] = func(s, f string, args ...any) (int, error) { return fmt.Sscanf(s, f, targets(args)...) }
}

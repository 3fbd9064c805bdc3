package lower

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/traefik/yaegi/interp"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A module is the text that one yaegi interpreter is given, and the compiled
// values that the text names. Each cell has its own, so that loading one never
// disturbs code that is running.
type module struct {
	text      strings.Builder
	symbols   map[string]reflect.Value
	typeNames map[reflect.Type]string
	zeros     map[reflect.Type]string
	constants map[any]string
	bodies    map[string]*rt.Op // of its functions, by name
	names     int
}

func newModule() *module {
	m := &module{
		symbols:   map[string]reflect.Value{},
		typeNames: map[reflect.Type]string{},
		zeros:     map[reflect.Type]string{},
		constants: map[any]string{},
		bodies:    map[string]*rt.Op{},
	}
	m.text.WriteString("package main\nimport . \"host\"\n")
	return m
}

// bodyOf returns an Op that calls one of the module's functions, once the module is loaded.
func (m *module) bodyOf(function string) rt.Op {
	body := new(rt.Op)
	m.bodies[function] = body
	return func(in []reflect.Value) []reflect.Value { return (*body)(in) }
}

func (m *module) fresh(prefix string) string {
	m.names++
	return prefix + strconv.Itoa(m.names)
}

func (m *module) symbol(prefix string, value reflect.Value) string {
	name := m.fresh(prefix)
	m.symbols[name] = value
	return name
}

func (m *module) typeName(t reflect.Type) string {
	if m.typeNames[t] == "" {
		m.typeNames[t] = m.symbol("T", reflect.Zero(reflect.PointerTo(t)))
	}
	return m.typeNames[t]
}

// constant names a typed value, since yaegi converts literals wrongly.
func (m *module) constant(value reflect.Value) string {
	key := value.Interface()
	if m.constants[key] == "" {
		m.constants[key] = m.symbol("K", reflect.ValueOf(key))
	}
	return m.constants[key]
}

func (m *module) integer(n int) string { return m.constant(reflect.ValueOf(n)) }

// isConstant reports whether yaegi would fold an operand while compiling.
func isConstant(operand string) bool { return operand[0] == 'K' }

func isVariable(operand string) bool { return token.IsIdentifier(operand) && !isConstant(operand) }

// zero names a variable that is never assigned.
func (m *module) zero(t reflect.Type) string {
	if m.zeros[t] == "" {
		m.zeros[t] = m.fresh("Z")
		fmt.Fprintf(&m.text, "var %s %s\n", m.zeros[t], m.typeName(t))
	}
	return m.zeros[t]
}

// load has yaegi compile the module.
func (m *module) load() {
	if len(m.bodies) == 0 {
		return
	}
	interpreter := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard})
	err := interpreter.Use(interp.Exports{
		"host/host":                      m.symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(rt.NumberConversion)},
	})
	if err == nil {
		_, err = interpreter.Eval(m.text.String())
	}
	if err != nil {
		panic(fmt.Errorf("%w%s", err, m.lineOf(err)))
	}
	symbols := interpreter.Symbols("main")["main"]
	for name, body := range m.bodies {
		*body = rt.OpOf(symbols[name])
	}
}

// lineOf quotes the line of the module that one of yaegi's errors starts by naming.
func (m *module) lineOf(err error) string {
	number, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), interp.DefaultSourceName+":"), ":")
	line, _ := strconv.Atoi(number) // 0 if it names none
	if lines := strings.Split(m.text.String(), "\n"); line > 0 && line <= len(lines) {
		return " in " + strconv.Quote(lines[line-1])
	}
	return ""
}

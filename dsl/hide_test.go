package dsl_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

type tank struct{}

func (*tank) Level() int { return 1 }
func (*tank) Leak() int  { return 2 }

type leaker interface{ Leak() int }

func TestHiddenMethodIsOnlyForTheLibrary(t *testing.T) {
	path := reflect.TypeFor[tank]().PkgPath()
	session := dsl.NewSession(dsl.Library{
		Types: map[string]reflect.Type{"Tank": reflect.TypeFor[tank]()},
		Verbs: map[string]any{
			"drain": func(l leaker) int { return l.Leak() },
			"seal":  func(l leaker) leaker { return l },
		},
		Hidden: []string{path + ".tank.Leak", path + ".leaker.Leak"},
	})
	got, err := dsltest.Run(t.Context(), session, "cell", "x := &Tank{}; x.Level() + drain(x)")
	if got != "3\n" {
		t.Fatalf("got %q, %v; want 3", got, err)
	}
	for _, source := range []string{
		"x.Leak()", "f := x.Leak", "(*Tank).Leak(x)", "seal(x).Leak()", "struct{ *Tank }{x}.Leak()",
		"func f() int { return x.Leak() }",
	} {
		_, err := dsltest.Run(t.Context(), session, "cell", source)
		if err == nil || !strings.Contains(err.Error(), "has no field or method Leak") {
			t.Errorf("%s: got %v, want no such method", source, err)
		}
	}
	if got := session.Complete("x.Le", 4).Matches; len(got) != 1 || got[0].Text != "Level" {
		t.Errorf("Tab offers %v, want only Level", got)
	}
	if help, err := session.Help("x.Leak"); err == nil {
		t.Errorf("there is help on a hidden method: %s", help)
	}
}

package dsl_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/engine/option"
)

type searchOptions struct {
	Rounds    int
	Seed      int
	Decay     float64 `zero:"ok"`
	Crossover float64 `zero:"honoured"`
	Hidden    int     `zero:"honoured"`
}

type searchModel struct{ Offset float64 }

type searchResult struct{ Best searchStep }

type searchStep struct{ Area float64 }

func searchSession() *dsl.Session {
	options := reflect.TypeFor[searchOptions]()
	search := func(_ searchModel, o searchOptions) (string, *searchResult) {
		return fmt.Sprint(option.Or(o.Crossover, 0.3), option.Or(o.Hidden, 5)), nil
	}
	return dsl.NewSession(dsl.Library{
		Plain: options.PkgPath(), Options: []reflect.Type{options}, Verbs: map[string]any{"search": search},
		Types: map[string]reflect.Type{
			"Search": options, "Model": reflect.TypeFor[searchModel](), "Step": reflect.TypeFor[searchStep](),
		},
		Docs: func() []dsl.Doc {
			return []dsl.Doc{{Key: options.PkgPath() + ".searchOptions.Rounds", Text: "40 by default"}}
		},
	})
}

func TestZeroThatWouldMeanTheDefaultIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		`Search{Rounds: 0}`:                                   "Search.Rounds is set to 0",
		`n := 3; Search{Rounds: n - 3}`:                       "(40 by default)",
		`o := Search{}; o.Rounds = 0`:                         "leave Rounds out",
		`o := &Search{Rounds: 1}; o.Rounds--`:                 "Search.Rounds",
		`for i := range 2 { _ = []*Search{{Rounds: 1 - i}} }`: "Search.Rounds",
		`var w struct{ Search }; w.Rounds = 0`:                "Search.Rounds",
		`Model{0}`:                                            "Model.Offset",
	} {
		_, err := dsltest.Run(t.Context(), searchSession(), "cell", source)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestTrueZerosAreKept(t *testing.T) {
	for source, want := range map[string]string{
		`Search{Rounds: 2, Seed: 0, Decay: 0}`:                          "{2 0 0 0 0}",
		`Search{Hidden: 0, Crossover: 0}`:                               "{0 0 0 0 0}",
		`s := Step{Area: 0}; s.Area = 0; s`:                             "{0}",
		`search(Model{})`:                                               "0.3 5 <nil>",
		`x := 0.0; search(Model{}, Search{Crossover: x, Hidden: 0})`:    "0 0 <nil>",
		`search(Model{}, Search{Crossover: 0.5, Hidden: -1})`:           "0.5 -1 <nil>",
		`o := Search{Hidden: 0}; n := o.Hidden; o.Hidden++; n+o.Hidden`: "1",
		`func() Search { return Search{Crossover: 0} }().Crossover`:     "0",
	} {
		got, err := dsltest.Run(t.Context(), searchSession(), "cell", source)
		if err != nil || got != want+"\n" {
			t.Errorf("%s: got %q, %v; want %s", source, got, err, want)
		}
	}
}

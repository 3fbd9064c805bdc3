// Package stdlib holds the verbs that cells call, and how each result is shown.
//
// [NewSession] returns a session with every verb in scope. Most verbs are functions of the engine,
// which bindings_gen.go binds by their directives. The verbs here need the session, as sweep and
// save do, or take several types, as plot and compare do.
//
// The other files each serve one kind of result. A function with the directive "show" makes its
// page, one with "plot" its chart, and one with "save" its file. handlers.go finds them by type.
package stdlib

import (
	"sync"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/imports"
	"github.com/cadxlab/cadxlab/stdlib/internal/guide"
)

//go:generate go run ./internal/bind

// verbs is the receiver of the verbs that need the session. There is one a session.
type verbs struct {
	session  *dsl.Session
	settings Settings
	sweeps   sweeps
	saved    savedFiles
	temp     tempFolder
}

// NewSession returns a session with every verb in scope.
func NewSession(settings Settings) *dsl.Session {
	v := &verbs{settings: settings}
	docs := sync.OnceValue(docs)
	v.session = dsl.NewSession(dsl.Library{
		Packages: imports.Packages(), Adapters: imports.Adapters(),
		Verbs: boundVerbs(v), Types: boundTypes(), Options: optionTypes(), Methods: boundMethods(),
		Hidden: hiddenMethods(),
		Plain:  "github.com/cadxlab/cadxlab/",
		Docs:   docs, Render: render, Assistant: guide.New(docs),
	})
	return v.session
}

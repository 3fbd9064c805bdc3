// Package stdlib holds the verbs that cells call, and how each result is shown.
package stdlib

import "github.com/cadxlab/cadxlab/dsl"

//go:generate go run ./internal/bind

// verbs is the receiver of every verb. There is one a session.
type verbs struct {
	session  *dsl.Session
	settings Settings
	sweeps   sweeps
}

// NewSession returns a session with every verb in scope.
func NewSession(settings Settings) *dsl.Session {
	v := &verbs{settings: settings, session: new(dsl.Session)}
	return v.session
}

package stdlib

import (
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

func TestScripts(t *testing.T) {
	dsltest.Scripts(t, "testdata/*.go", func() *dsl.Session { return NewSession(Settings{}) })
}

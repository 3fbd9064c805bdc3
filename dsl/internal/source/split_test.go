package source

import (
	"go/token"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	const cell = "package main\nimport \"fmt\"; var a = 1\nfunc (t T) m() {}\nfunc() {}()\n" +
		"var b int\nfor i := 0; i < 1; i++ {}\n\ttype T int"
	pieces, err := Split(cell, 3)
	var kinds []token.Token
	for _, p := range pieces {
		kinds = append(kinds, p.Kind)
	}
	want := []token.Token{token.IMPORT, token.VAR, token.FUNC, token.TYPE, token.LBRACE}
	if err != nil || !slices.Equal(kinds, want) {
		t.Fatalf("got %v and %v", kinds, err)
	}
	if last := pieces[3]; last.Line != 7 || last.Column != 2 || last.Text != "type T int" {
		t.Errorf("got %+v", last)
	}
}

// FuzzSplit checks that the pieces put back together give the cell, less any package clause.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"x := 1\nfunc f() {}\nvar y = `}`", "type (a int; b int) /* ; */ ; f(\n)", "func (", "}", "var x = x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pieces, err := Split(text, 1)
		if err != nil || strings.Contains(text, "package") {
			return
		}
		joined := []byte(pieces[len(pieces)-1].Text)
		for _, p := range pieces {
			if p.Kind != token.LBRACE {
				copy(joined[Offset(text, token.Position{Line: p.Line, Column: p.Column}):], p.Text)
			}
			if file, err := p.Parse(token.NewFileSet()); err == nil && len(file.Decls) != 1 {
				t.Errorf("a piece has %d declarations", len(file.Decls))
			}
		}
		if string(joined) != text {
			t.Errorf("the pieces give %q", joined)
		}
	})
}

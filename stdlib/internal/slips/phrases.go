package slips

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// A phrase gives our counterpart of some functions of Python and R.
type phrase struct {
	names string // separated by spaces
	ours  string // a verb or a method, or else a sentence
	// Forms are ways to rewrite a call, separated by " | ". $1 is the first argument or the receiver, and $*
	// the remaining arguments. If an argument is a column of a table, $t1 is the table and $c1 the column's name.
	// $l1 is an argument that must not be a whole table, and $o1 the named arguments without their braces.
	// A form must use every argument, so that no correction loses part of what was asked for.
	forms string
}

func phraseFor(name string) (phrase, bool) {
	for _, p := range phrases {
		if slices.Contains(strings.Fields(p.names), name) {
			return p, true
		}
	}
	return phrase{}, false
}

// ForeignNames lists the names that verbs and methods have in Python and R, by our name.
func ForeignNames() map[string][]string {
	names := map[string][]string{}
	for _, p := range phrases {
		names[p.ours] = append(names[p.ours], strings.Fields(p.names)...)
	}
	return names
}

// reason says what stands for a foreign name.
func (p phrase) reason(name string) string {
	ours := p.ours[strings.LastIndexByte(p.ours, '.')+1:]
	switch {
	case strings.Contains(p.ours, " "):
		return p.ours
	case strings.EqualFold(ours, name):
		return ""
	}
	return fmt.Sprintf("%s does the work of %s.", ours, name)
}

// hint is the reason, and how our counterpart is called.
func (p phrase) hint(manual *cell.Manual, name string) string {
	if doc := manual.Doc(p.ours); doc.Name != "" {
		return strings.TrimSpace(p.reason(name) + " " + usage(doc))
	}
	return p.reason(name)
}

// translate offers each form of a foreign name that suits its arguments.
func (s *slip) translate(call ast.Expr, name string, arguments []ast.Expr) {
	p, ok := phraseFor(name)
	if !ok {
		return
	}
	s.hints = append(s.hints, p.hint(s.Manual, name))
	for form := range strings.SplitSeq(p.forms, " | ") {
		if form == leaveOut {
			s.replace(call, "", p.reason(name))
		} else if text := s.fill(form, arguments); text != "" {
			s.replace(call, text, p.reason(name))
		}
	}
}

// fill puts arguments into a form. It returns "" if they do not suit it.
func (s *slip) fill(form string, arguments []ast.Expr) string {
	used, suits := 0, true
	text := regexp.MustCompile(`\$[tclo]?\d\.?`).ReplaceAllStringFunc(form, func(mark string) string {
		mark, dotted := strings.CutSuffix(mark, ".")
		number := int(mark[len(mark)-1] - '0')
		if used = max(used, number); number > len(arguments) {
			suits = false
			return ""
		}
		e := arguments[number-1]
		if mark[1] == 'o' {
			named, ok := strings.CutPrefix(s.Source(e), someOptions+"{")
			suits = suits && ok
			return strings.TrimSuffix(named, "}")
		}
		if mark[1] == 'l' && s.isTable(e) {
			suits = false
		}
		if table, name, ok := s.columnOf(e); mark[1] == 't' || mark[1] == 'c' {
			if suits = suits && ok; !ok || mark[1] == 'c' {
				return strconv.Quote(name)
			}
			e = table
		}
		if dotted {
			return s.receiver(e) + "."
		}
		return s.Source(e)
	})
	if !suits || used < len(arguments) && !strings.Contains(form, "$*") {
		return ""
	}
	rest := strings.Join(s.sources(arguments[used:]), ", ")
	if rest == "" {
		text = strings.Replace(text, ", $*", "", 1)
	}
	return strings.Replace(text, "$*", rest, 1)
}

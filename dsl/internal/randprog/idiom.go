package randprog

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"
)

var (
	//go:embed idioms.txt
	idiomText string
	//go:embed library.txt
	libraryText string
	//go:embed corners.txt
	cornerText string
	//go:embed hazards.txt
	hazardText string

	idioms  = sync.OnceValue(func() []txtar.File { return templates(idiomText, libraryText, cornerText) })
	hazards = sync.OnceValue(func() []txtar.File { return templates(hazardText) })
	hole    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\w+`) })
)

func templates(archives ...string) (files []txtar.File) {
	for _, archive := range archives {
		files = append(files, txtar.Parse([]byte(archive)).Files...)
	}
	return files
}

func (g *generator) idiom() string { return g.fill(pick(g, idioms())) }

// hazard writes a block in which one operation may panic.
func (g *generator) hazard() string { return g.fill(pick(g, hazards())) }

// fill writes a template as a block. idioms.txt describes the holes.
func (g *generator) fill(template txtar.File) string {
	defer g.nested()()
	g.weight *= 3
	body := strings.ReplaceAll(string(template.Data), "§", mark)
	if declarations, rest, found := strings.Cut(body, "----\n"); found {
		if body = rest; !g.declared[template.Name] {
			g.declared[template.Name] = true
			g.emit("%s", declarations)
		}
	}
	types := map[string]*typ{
		"T": g.typeWhere((*typ).plain),
		"K": g.typeWhere((*typ).keyable),
		"O": g.typeWhere(func(t *typ) bool { return t.is(intKind, stringKind) }),
		"I": g.typeWhere(func(t *typ) bool { return t.is(intKind) && !t.parameter }),
		"D": intType(),
		"S": stringType(),
		"B": boolType(),
	}
	return "{\n" + hole().ReplaceAllStringFunc(body, func(hole string) string {
		switch name := hole[1:]; {
		case name == "tag":
			return g.tag()
		case name == "n":
			return fmt.Sprint(1 + g.IntN(4))
		case name == "small":
			return "(" + g.expression(intType(), 1) + " % 5)"
		case name == "body":
			return "func() {\n" + g.inline(1) + "\n}()"
		case types[name] != nil:
			return types[name].name
		default:
			return "(" + g.expression(types[strings.ToUpper(name)], 1) + ")"
		}
	}) + "}"
}

package document

import (
	"errors"
	"slices"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/parameters"
)

// SetParameters writes values, each given as name=value, into the cells tagged
// "parameters". It runs nothing and leaves the session as it was. Values that
// papermill injected into the notebook count too, unless these override them.
func (d *Document) SetParameters(session parameters.Previewer, arguments []string) error {
	given, err := parameters.Parse(arguments)
	if err != nil {
		return err
	}
	injected, err := d.injectedSettings(given)
	if err != nil {
		return err
	}
	settings := append(injected, given...)
	if d.arguments = append(d.arguments, arguments...); len(settings) == 0 {
		return nil
	}
	return d.apply(session, settings)
}

// injectedSettings reads papermill's cells, and drops any that would show a value
// that is no longer true.
func (d *Document) injectedSettings(given []parameters.Setting) (all []parameters.Setting, err error) {
	d.Cells = slices.DeleteFunc(d.Cells, func(c *Cell) bool {
		if c.Type != Code || !parameters.Injected(c.Source) {
			return false
		}
		settings, problem := parameters.ParseInjected(c.Source)
		all, err = append(all, settings...), errors.Join(err, problem)
		return slices.ContainsFunc(settings, func(s parameters.Setting) bool {
			return slices.ContainsFunc(given, func(g parameters.Setting) bool { return g.Name == s.Name })
		})
	})
	return all, err
}

func (d *Document) apply(session parameters.Previewer, settings []parameters.Setting) error {
	cells, code := d.program()
	var tagged []int
	for i, c := range cells {
		if c.tagged("parameters") {
			tagged = append(tagged, i)
		}
	}
	rewritten, declared, err := parameters.Apply(session, code, tagged, settings)
	if failure, ok := err.(*dsl.Error); ok { //nolint:errorlint // a wrapped one has its own wording
		return d.locate(failure, cells, code)
	} else if err != nil {
		return err
	}
	for i, c := range cells {
		c.Source = rewritten[i].Source
	}
	d.parameters = declared
	return nil
}

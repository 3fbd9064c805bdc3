package stdlib

import (
	"context"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// help describes a verb, type, method or variable, or searches the help for words.
// With nothing, it shows a first example and lists the verbs by task.
//
//	help(roc)
//	help("read csv")
//
//cadxlab:verb help
func (v *verbs) help(topic ...string) error {
	text, err := v.session.Help(strings.Join(topic, "."))
	if err == nil {
		v.session.Frontend().Show(dsl.Display{Text: text})
	}
	return err
}

// input asks the user for a line of text.
//
//	ask := func() string { return input("Which site? ") }
//
//cadxlab:verb input
func (v *verbs) input(ctx context.Context, prompt ...string) (string, error) {
	if err := inputs.Unrecordable(ctx, "the user's answers", "ask before the sweep"); err != nil {
		return "", err
	}
	return v.session.Frontend().Input(ctx, strings.Join(prompt, " "))
}

// clearOutput clears what the cell has printed and shown. With true, it waits
// for the next output, so that an animation does not flicker.
//
//	fmt.Println("working")
//	clearOutput()
//
//cadxlab:verb clearOutput
func (v *verbs) clearOutput(wait ...bool) {
	v.session.Frontend().Clear(len(wait) > 0 && wait[0])
}

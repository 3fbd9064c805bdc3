package mammogram

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// ErrAmbiguous marks a name that fits more than one image.
var ErrAmbiguous = errors.New("give its folder too")

// Finder returns a function that finds an image by name as tables write it: with
// or without its extension and folders, and in any letter case.
//
//cadxlab:hide
func (f *Films) Finder() func(name string) (int, error) { return finder(f.Names()) }

func finder(names []string) func(string) (int, error) {
	exact, byBase := map[string]int{}, map[string][]int{}
	for i, name := range names {
		base := strings.ToLower(path.Base(name))
		exact[name], byBase[base] = i, append(byBase[base], i)
	}
	return func(written string) (int, error) {
		if i, ok := exact[written]; ok {
			return i, nil
		}
		name := withoutExtension(path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")))
		if i, ok := exact[name]; ok {
			return i, nil
		}
		var fits []int
		lower := "/" + strings.ToLower(name)
		for _, i := range byBase[path.Base(lower)] {
			known := "/" + strings.ToLower(names[i])
			if strings.HasSuffix(known, lower) || strings.HasSuffix(lower, known) {
				fits = append(fits, i)
			}
		}
		switch len(fits) {
		case 0:
			return 0, suggest.Unknown("image", name, names)
		case 1:
			return fits[0], nil
		}
		return 0, fmt.Errorf("%q could be %s or %s: %w", written, names[fits[0]], names[fits[1]], ErrAmbiguous)
	}
}

func withoutExtension(name string) string {
	if imagefile.HasImageName(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

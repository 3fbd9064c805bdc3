package stdlib

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cadxlab/cadxlab/internal/inputs"
)

// tempFolder is a session's temporary folder, which is made when first needed.
type tempFolder struct {
	once sync.Once
	path string
	err  error
}

// tempFile returns the path of a file in a temporary folder of the session's own,
// so that writing it can replace none of your files. The same name gives the same
// path until the session ends. To keep a file, give a path of your own instead.
//
//	save(tempFile("values.csv"), linspace(0, 1, 5))
//	tempFile("values.csv")
//
//cadxlab:verb tempFile
func (v *verbs) tempFile(ctx context.Context, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is not the name of a file within a folder; give one such as \"values.csv\"", name)
	}
	if err := inputs.Unrecordable(ctx, "tempFile", "call it before the sweep"); err != nil {
		return "", err
	}
	folder := &v.temp
	folder.once.Do(func() { folder.path, folder.err = os.MkdirTemp("", "cadxlab-") })
	return filepath.Join(folder.path, name), folder.err
}

package stdlib

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/engine/bann"
)

//cadxlab:save
func saveNetwork(_ context.Context, path string, n *bann.Network) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return errors.New("a network is saved as JSON; end the name in .json")
	}
	return bann.Save(path, n)
}

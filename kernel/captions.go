package kernel

import (
	"context"
	"encoding/json"

	"github.com/cadxlab/cadxlab/dsl"
)

// cellMetadata is what JupyterLab says of the cell that it asks to run.
type cellMetadata struct {
	ID      string   `json:"cellId"`
	Deleted []string `json:"deletedCells"` // since its last request
}

// runNumbered runs a cell, and keeps the numbers of all the notebook's figures and tables right.
func (k *Kernel) runNumbered(ctx context.Context, cell dsl.Cell, out *output) (*dsl.Display, error) {
	if out.silent {
		return k.run(ctx, cell, out)
	}
	var metadata cellMetadata
	_ = json.Unmarshal(out.request.metadata, &metadata) // the protocol leaves metadata open, so any other is no fault
	result, err := k.run(k.captions.Begin(ctx, metadata.ID, metadata.Deleted...), cell, out)
	if result != nil && result.ID != "" { // JupyterLab can update a display, but not a cell's result
		out.Show(*result)
		result = nil
	}
	for _, display := range k.captions.Renumbered() {
		out.Update(display)
	}
	return result, err
}

package table_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cadxlab/cadxlab/engine/table"
)

func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "lesions.csv")
	_ = os.WriteFile(path, []byte("patient;size;pathology\n007;12,5;benign\n012;21;malignant\n"), 0o600)

	lesions, _ := table.Load(context.Background(), path, table.Options{Truth: "pathology", Case: "patient"})
	patients, _ := lesions.Text("patient")
	fmt.Println(patients, lesions.Names(), lesions.Rows(), lesions.Truth())
	// Output: [007 012] [size] [[12.5] [21]] [0 1]
}

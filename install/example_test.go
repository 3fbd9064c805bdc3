package install_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/cadxlab/cadxlab/install"
)

func Example() {
	// A real installation uses install.UserDir().
	dataDir, err := os.MkdirTemp("", "jupyter")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dataDir) }()

	if _, err := install.Write(dataDir, "/usr/local/bin/cadxlab"); err != nil {
		log.Fatal(err)
	}
	_, err = os.Stat(filepath.Join(dataDir, "kernels", install.Name, "kernel.json"))
	fmt.Println("installed:", err == nil)
	// Output: installed: true
}

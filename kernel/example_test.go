package kernel_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/kernel"
)

// A kernel serves a session until Jupyter asks it to shut down or, as here, until its context ends.
func Example() {
	folder, err := os.MkdirTemp("", "kernel")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	// Under Jupyter, kernel.ReadConnection gives these values.
	k, err := kernel.Listen(kernel.Connection{
		Transport: "ipc", IP: filepath.Join(folder, "socket"),
		Shell: 1, Control: 2, IOPub: 3, Stdin: 4, Heartbeat: 5,
		Scheme: "hmac-sha256", Key: "the key of the connection file",
	}, log.Default())
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	fmt.Println("ended with the error", k.Serve(ctx, dsl.NewSession(dsl.Library{})))
	// Output: ended with the error <nil>
}

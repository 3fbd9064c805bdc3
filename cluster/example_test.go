package cluster_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/cadxlab/cadxlab/cluster"
)

// A submission keeps the script as it was, so an edit does not change a study that is running.
// On a cluster, Submit would then start the first round.
func Example() {
	folder, err := os.MkdirTemp("", "study")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	script := filepath.Join(folder, "study.go")
	executable := filepath.Join(folder, "cadxlab")
	check(os.WriteFile(script, []byte("reps := 1000"), 0o600))
	check(os.WriteFile(executable, nil, 0o700))

	created, err := cluster.Create(cluster.Submission{
		Script:     script,
		Executable: executable,
		Journal:    filepath.Join(folder, "trials"),
		Tasks:      200,
		Options:    []string{"--time=2:00:00"},
	})
	check(err)
	check(os.WriteFile(script, []byte("reps := 3"), 0o600))

	inJob, err := cluster.Open(created.Folder)
	check(err)
	source, err := inJob.Source()
	check(err)
	fmt.Printf("%d tasks run %q\n", inJob.Tasks, source)
	// Output: 200 tasks run "reps := 1000"
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

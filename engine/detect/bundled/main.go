// Command bundled trains the detectors that ship with cadxlab, on phantoms alone.
// Run it from the repository's root, after any change to the features:
//
//	go run ./engine/detect/bundled
package main

import (
	"context"
	"log"
	"path/filepath"

	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/phantom"
)

// phantomSeed is one that users are unlikely to test on.
const phantomSeed = 20_000_923

func main() {
	for method, images := range map[string]int{"band": 600, "paper": 300} {
		if err := train(context.Background(), method, images); err != nil {
			log.Fatal(err)
		}
	}
}

func train(ctx context.Context, method string, images int) error {
	films, err := phantom.New(context.Background(), images, phantomSeed, phantom.Options{})
	if err != nil {
		return err
	}
	d, err := detect.Train(ctx, films, detect.Training{Method: method})
	if err != nil {
		return err
	}
	return detect.Save(filepath.Join("engine", "detect", "bundled", method+".json"), d)
}

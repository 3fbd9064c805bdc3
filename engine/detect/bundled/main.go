// Command bundled trains the detectors that ship with cadxlab. Run it from the
// repository's root, after any change to the features:
//
//	go run ./engine/detect/bundled FOLDER
//
// The folder holds the masses of CBIS-DDSM's training set, as "images" and "truth.csv".
// docs/detection.md describes that copy.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./engine/detect/bundled FOLDER")
	}
	if err := train(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func train(ctx context.Context, folder string) error {
	truth := mammogram.Options{Truth: filepath.Join(folder, "truth.csv")}
	films, err := mammogram.Load(ctx, filepath.Join(folder, "images"), truth)
	if err != nil {
		return err
	}
	// One changed copy adds over a point of sensitivity on images that are processed otherwise.
	// Three made no clear difference.
	if err := save(ctx, films, detect.Training{Method: "band", Augment: 1}); err != nil {
		return err
	}
	// The paper's five features need far fewer masses.
	quarter, _, err := films.Split(0.25, 0)
	if err != nil {
		return err
	}
	return save(ctx, quarter, detect.Training{Method: "paper"})
}

func save(ctx context.Context, films *mammogram.Films, options detect.Training) error {
	d, err := detect.Train(ctx, films, options)
	if err != nil {
		return err
	}
	return detect.Save(filepath.Join("engine", "detect", "bundled", options.Method+".json"), d)
}

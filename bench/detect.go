package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/phantom"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
)

func detectWorkloads() []Workload {
	return []Workload{
		{
			Name: "detect/whole", About: "read a mammogram with pixels of 0.2 mm, and detect masses",
			Files: func(b *B) {
				check(must(phantom.New(b.Ctx, 1, 4, phantom.Options{PixelMM: 0.2})).Export(b.Ctx, "study"))
			},
			Go: func(b *B) {
				films := must(mammogram.Load(b.Ctx, "study/images", mammogram.Options{Truth: "study/truth.csv"}))
				b.Time(func() { must(detect.Detect(b.Ctx, films, detect.Options{})) })
			},
			Setup: `films := loadImages("study/images", Images{Truth: "study/truth.csv"})`,
			Cell:  "detect(films).Len()",
			Peers: []Peer{Python("detect.py", "rgi")},
		},
		{Name: "detect/phantoms", About: "sensitivity on 200 phantoms", Long: true, Go: func(b *B) {
			sensitivityStudy(b, must(phantom.New(b.Ctx, 200, 1, phantom.Options{})))
		}},
		{Name: "detect/cbis", About: "five folds of the CBIS-DDSM masses in $CBIS", Long: true, Go: cbisStudy},
		{Name: "detect/mias", About: "sensitivity on the mini-MIAS images in $MIAS", Long: true, Go: miasStudy},
	}
}

// dataFolder returns the folder that an environment variable names.
func dataFolder(variable, content string) string {
	folder := os.Getenv(variable)
	if !filepath.IsAbs(folder) {
		check(fmt.Errorf("set %s to the absolute path of a folder with %s", variable, content))
	}
	return folder
}

func loadMIAS(b *B) (films *mammogram.Films, folder string) {
	folder = dataFolder("MIAS", "mini-MIAS images and their Info.txt")
	return must(mammogram.Load(b.Ctx, folder, mammogram.Options{Truth: filepath.Join(folder, "Info.txt")})), folder
}

func loadCBIS(b *B) *mammogram.Films {
	folder := dataFolder("CBIS", "images and truth.csv")
	truth := mammogram.Options{Truth: filepath.Join(folder, "truth.csv")}
	return must(mammogram.Load(b.Ctx, filepath.Join(folder, "images"), truth))
}

// sensitivityHeader starts a table of sensitivityRows.
func sensitivityHeader(b *B, films *mammogram.Films) {
	b.Printf("\n%d images of %d patients, with %d masses.", films.Len(), films.Patients(), films.Masses())
	b.Printf("Sensitivity by lesion, with its 95%% interval, at so many false marks per image:\n")
	b.Printf("| marks | 0.5 | 1 | 2 | 4 |\n|---|---|---|---|---|")
}

func sensitivityRow(b *B, name string, marks *mammogram.Marks) {
	curve := must(froc.New(b.Ctx, marks, froc.Options{}))
	cells := []string{name}
	for _, at := range []float64{0.5, 1, 2, 4} {
		e := must(curve.At(b.Ctx, at))
		cells = append(cells, fmt.Sprintf("%.1f%% (%.0f-%.0f)", 100*e.Value, 100*e.Low, 100*e.High))
	}
	b.Printf("| %s |", strings.Join(cells, " | "))
}

func fiveFolds(b *B, films *mammogram.Films, method string) *mammogram.Marks {
	trainer := func(ctx context.Context, f *mammogram.Films) (*detect.Detector, error) {
		return detect.Train(ctx, f, detect.Training{Method: method})
	}
	return must(detect.Cross(b.Ctx, films, trainer, validate.CV{Folds: 5}))
}

func firstStage(b *B, films *mammogram.Films, method string) *mammogram.Marks {
	return must(detect.FindCandidates(b.Ctx, films, detect.Options{Method: method})).AllMarks()
}

// sensitivityStudy prints each method's sensitivity, and each segmentation's overlap with the truth.
func sensitivityStudy(b *B, films *mammogram.Films) {
	sensitivityHeader(b, films)
	for _, method := range []string{"band", "paper"} {
		sensitivityRow(b, method+", candidates", firstStage(b, films, method))
		bundled := must(detect.Detect(b.Ctx, films, detect.Options{Method: method}))
		sensitivityRow(b, method+", bundled detector", bundled)
		sensitivityRow(b, method+", five folds by patient", fiveFolds(b, films, method))
	}
	sensitivityRow(b, "bilateral, candidates", firstStage(b, must(films.Paired()), "bilateral"))
	b.Printf("\n| segmentation | mean overlap | lesions above 0.3 |\n|---|---|---|")
	for _, method := range []string{"growing", "rgi", "probabilistic"} {
		table := must(detect.SegmentLesions(b.Ctx, films, detect.Segmentation{Method: method}))
		good := must(table.Between("overlap", 0.3, 1))
		b.Printf("| %s | %.2f | %d of %d |", method, must(table.Mean("overlap")), good.Len(), table.Len())
	}
}

// cbisStudy cross-validates detection, and then the diagnosis of the true masses.
func cbisStudy(b *B) {
	films := loadCBIS(b)
	sensitivityHeader(b, films)
	sensitivityRow(b, "five folds by patient", fiveFolds(b, films, "band"))
	network := must(classifiers.Trainer("bann", classifiers.Settings{}))
	lesions := must(detect.Measure(b.Ctx, films, detect.Measurement{}))
	scores := must(validate.CrossValidate(b.Ctx, lesions, network, validate.CV{Folds: 5}))
	b.Printf("\nMalignant against benign: AUC %.3f", must(roc.NewContext(b.Ctx, scores, roc.Options{})).AUC)
}

// miasStudy also scores the numba filter, on the images that have masses.
func miasStudy(b *B) {
	films, folder := loadMIAS(b)
	sensitivityStudy(b, films)
	films = must(films.WithMasses())
	output(b.run.command(filepath.Join(peersFolder(), "py/bin/python"), "-B", b.Path("bench/peers/detect.py"),
		"marks", "folder="+folder, "names="+strings.Join(films.Names(), ","), "out=peer.csv"))
	sensitivityHeader(b, films)
	sensitivityRow(b, "band, candidates", firstStage(b, films, "band"))
	peer := must(froc.LoadMarks(b.Ctx, "peer.csv", films, froc.MarkTable{Origin: "top-left"}))
	sensitivityRow(b, "numba filter", peer)
}

func init() { register(detectWorkloads) }

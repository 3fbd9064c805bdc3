package main

import (
	"context"
	"errors"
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
	candidates := func(method string) func(*B, *mammogram.Films) {
		return func(b *B, f *mammogram.Films) { must(detect.FindCandidates(b.Ctx, f, detect.Options{Method: method})) }
	}
	whole := func(b *B, f *mammogram.Films) { must(detect.Detect(b.Ctx, f, detect.Options{})) }
	return []Workload{
		filmWorkload("detect/candidates", "first stage and all features", 0.2, 20, "candidates(films).Len()",
			candidates("band")),
		filmWorkload("detect/paper", "the paper's first stage and 40 features", 0.2, 20, `candidates(films, Detection{Method: "paper"}).Len()`, candidates("paper")),
		filmWorkload("detect/whole", "all of detect", 0.2, 10, "detect(films).Len()", whole),
		filmWorkload("detect/large", "all of detect", 0.05, 0, "detect(films).Len()", whole),
		{Name: "detect/phantoms", About: "sensitivity on 200 phantoms", Long: true, Go: func(b *B) {
			sensitivityStudy(b, must(phantom.New(b.Ctx, 200, 1, phantom.Options{})))
		}},
		{Name: "detect/cbis", About: "five folds of the CBIS-DDSM masses in $CBIS", Long: true, Go: cbisStudy},
		{Name: "detect/mias", About: "sensitivity on the mini-MIAS images in $MIAS, beside the numba filter", Long: true, Go: miasStudy},
	}
}

// filmWorkload times a job on one PNG file, reading included. With a target, the
// peer filters the same image.
func filmWorkload(name, about string, pixelMM, target float64, cell string, job func(*B, *mammogram.Films)) Workload {
	w := Workload{
		Name: name, About: fmt.Sprintf("%s, one image of %v mm pixels", about, pixelMM), Target: target,
		Files: func(b *B) { exportStudy(b, 1, pixelMM) },
		Go: func(b *B) {
			films := readStudy(b)
			b.Time(func() { job(b, films) })
		},
		Setup: "films := " + loadStudy, Cell: cell,
	}
	if target > 0 {
		w.Peers = []Peer{Python("detect.py", "rgi", "n=5")}
	}
	return w
}

// sensitivityStudy prints each method's sensitivity, and returns the default's
// candidates and cross-validated marks.
func sensitivityStudy(b *B, films *mammogram.Films) (found, crossed *mammogram.Marks) {
	b.Printf("%d images of %d patients, with %d masses. Sensitivity by lesion, with its 95%% interval, at so many false marks an image:\n", films.Len(), films.Patients(), films.Masses())
	b.Printf("| marks | 0.5 | 1 | 2 | 4 | 16 |\n|---|---|---|---|---|---|")
	row := func(name string, marks *mammogram.Marks) *mammogram.Marks {
		curve, cells := must(froc.New(b.Ctx, marks, froc.Options{})), []string{name}
		for _, at := range []float64{0.5, 1, 2, 4, 16} {
			if e := must(curve.At(b.Ctx, at)); marks.Cap == 0 || at < float64(marks.Cap) {
				cells = append(cells, fmt.Sprintf("%.0f%% (%.0f-%.0f)", 100*e.Value, 100*e.Low, 100*e.High))
			} else {
				cells = append(cells, "")
			}
		}
		b.Printf("| %s |", strings.Join(cells, " | "))
		return marks
	}
	for _, method := range []string{"paper", "band"} {
		trainer := func(ctx context.Context, f *mammogram.Films) (*detect.Detector, error) {
			return detect.Train(ctx, f, detect.Training{Method: method})
		}
		found = row(method+", candidates", must(detect.FindCandidates(b.Ctx, films, detect.Options{Method: method})).AllMarks())
		row(method+", bundled detector", must(detect.Detect(b.Ctx, films, detect.Options{Method: method})))
		crossed = row(method+", five folds by patient", must(detect.Cross(b.Ctx, films, trainer, validate.CV{Folds: 5})))
	}
	row("bilateral, candidates", must(detect.FindCandidates(b.Ctx, must(films.Paired()), detect.Options{Method: "bilateral"})).AllMarks())
	b.Printf("\n| segmentation | mean overlap | lesions above 0.3 |\n|---|---|---|")
	for _, method := range []string{"growing", "rgi", "probabilistic"} {
		table := must(detect.SegmentLesions(b.Ctx, films, detect.Segmentation{Method: method}))
		b.Printf("| %s | %.2f | %d of %d |", method, must(table.Mean("overlap")), must(table.Between("overlap", 0.3, 1)).Len(), table.Len())
	}
	return found, crossed
}

// cbisStudy cross-validates detection, and then the diagnosis of the true masses.
func cbisStudy(b *B) {
	folder := os.Getenv("CBIS")
	if !filepath.IsAbs(folder) {
		check(errors.New("set CBIS to the absolute path of a folder with images and truth.csv"))
	}
	truth := mammogram.Options{Truth: filepath.Join(folder, "truth.csv")}
	films := must(mammogram.Load(b.Ctx, filepath.Join(folder, "images"), truth))
	trainer := func(ctx context.Context, f *mammogram.Films) (*detect.Detector, error) {
		return detect.Train(ctx, f, detect.Training{})
	}
	folds := validate.CV{Folds: 5}
	curve := must(froc.New(b.Ctx, must(detect.Cross(b.Ctx, films, trainer, folds)), froc.Options{}))
	for _, at := range []float64{0.5, 1, 2} {
		e := must(curve.At(b.Ctx, at))
		b.Printf("At %v false marks per image: %.1f%% (%.0f-%.0f)", at, 100*e.Value, 100*e.Low, 100*e.High)
	}
	network := must(classifiers.Trainer("bann", classifiers.Settings{}))
	lesions := must(detect.Measure(b.Ctx, films, detect.Measurement{}))
	scores := must(validate.CrossValidate(b.Ctx, lesions, network, folds))
	b.Printf("Malignant against benign: AUC %.3f", must(roc.NewContext(b.Ctx, scores, roc.Options{})).AUC)
}

func miasStudy(b *B) {
	folder := os.Getenv("MIAS")
	if !filepath.IsAbs(folder) {
		check(errors.New("set MIAS to the absolute path of a folder of mini-MIAS images with their Info.txt"))
	}
	films := must(mammogram.Load(b.Ctx, folder, mammogram.Options{Truth: filepath.Join(folder, "Info.txt")}))
	found, crossed := sensitivityStudy(b, films)
	withMasses := must(films.WithMasses())
	output(b.run.command(filepath.Join(peersFolder(), "py/bin/python"), "-B", b.Path("bench/peers/detect.py"),
		"marks", "folder="+folder, "names="+strings.Join(withMasses.Names(), ","), "out=peer.csv"))
	b.Printf("\nOn the %d images with masses:\n", withMasses.Len())
	b.Printf("| marks | false marks an image | ours | numba filter | paired gain (95%% interval) |\n|---|---|---|---|---|")
	for _, c := range []struct {
		name  string
		marks *mammogram.Marks
		at    float64
	}{{"candidates", found, 16}, {"candidates", found, 2}, {"five folds by patient", crossed, 2}} {
		peer := must(froc.LoadMarks(b.Ctx, "peer.csv", withMasses, froc.MarkTable{Origin: "top-left", MaxMarks: c.marks.Cap}))
		ours, theirs := must(froc.New(b.Ctx, must(c.marks.Select(withMasses.Names()...)), froc.Options{})), must(froc.New(b.Ctx, peer, froc.Options{}))
		gain := must(froc.Compare(b.Ctx, ours, theirs, roc.Comparison{At: c.at}))
		b.Printf("| %s | %v | %.0f%% | %.0f%% | %.0f (%.0f to %.0f) |", c.name, c.at, 100*must(ours.Sensitivity(c.at)), 100*must(theirs.Sensitivity(c.at)), 100*gain.Difference, 100*gain.Low, 100*gain.High)
	}
}

func init() { register(detectWorkloads) }

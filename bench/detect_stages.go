package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/phantom"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const loadStudy = `loadImages("study/images", Images{Truth: "study/truth.csv"})`

func exportStudy(b *B, images int, pixelMM float64) {
	check(os.RemoveAll("study"))
	check(must(phantom.New(b.Ctx, images, 4, phantom.Options{PixelMM: pixelMM})).Export(b.Ctx, "study"))
}

func readStudy(b *B) *mammogram.Films {
	return must(mammogram.Load(b.Ctx, "study/images", mammogram.Options{Truth: "study/truth.csv"}))
}

// onFilms is a job on a folder of n images with pixels of 0.4 mm, reading included.
func onFilms(name, about, cell string, use func(*B, *mammogram.Films)) job {
	return job{
		name: name, about: about, sizes: []int{8, 30}, setup: "films := " + loadStudy, cell: cell,
		files: func(b *B, n int) { exportStudy(b, n, 0.4) },
		prepare: func(b *B, _ int) func() {
			films := readStudy(b)
			return func() { use(b, films) }
		},
	}
}

// onImages is a job on a pair of breasts in memory, with n pixels to a millimetre.
func onImages(name, about, cell string, use func(b *B, image, other *mammogram.Image), peers ...Peer) (list []Workload) {
	j := job{
		name: name, about: about + ", %d pixels a millimetre", sizes: []int{5, 20}, cell: cell, peers: peers,
		setup: "films := " + loadStudy + "\nimage := films.At(0)",
		files: func(b *B, n int) { exportStudy(b, 2, 1/float64(n)) },
		prepare: func(b *B, _ int) func() {
			films := readStudy(b)
			image, other := must(films.At(b.Ctx, 0)), must(films.At(b.Ctx, 1))
			return func() { use(b, image, other) }
		},
	}
	if strings.Contains(cell, "other") {
		j.setup += "\nother := films.At(1)"
	}
	list = sized(j)
	list[1].tenfold = nil // no detector has pixels that small
	return list
}

func imageStageWorkloads() []Workload {
	list := onImages("detect/breast", "outline a breast", "breast := segmentBreast(image)",
		func(b *B, image, _ *mammogram.Image) { must(detect.SegmentBreast(b.Ctx, image)) }, Python("detect.py", "outline"))
	list = append(list, onImages("detect/filter", "the paper's filter", `filtered := rgiFilter(image, Detection{Method: "paper"})`,
		func(b *B, image, _ *mammogram.Image) {
			must(detect.Filter(b.Ctx, image, detect.Options{Method: "paper"}))
		}, Python("detect.py", "rgi"))...)
	list = append(list, onImages("detect/lesion", "outline a lesion", "segment := segmentLesion(image, 40*n, 110*n)",
		func(b *B, image, _ *mammogram.Image) {
			must(detect.SegmentLesion(b.Ctx, image, 40/image.PixelMM, 110/image.PixelMM, detect.Segmentation{}))
		})...)
	list = append(list, onImages("detect/subtract", "align and subtract two breasts", "difference := subtractBreasts(image, other)",
		func(b *B, image, other *mammogram.Image) {
			must(detect.Subtract(b.Ctx, image, other, detect.Options{}))
		})...)
	return append(list, onImages("detect/new-image", "films from pixels", "filmsOf(newImage(image.Width, image.PixelMM, image.Pixels)).Len()",
		func(_ *B, image, _ *mammogram.Image) {
			must(mammogram.FilmsOf(must(mammogram.NewImage(image.Width, image.PixelMM, image.Pixels))))
		})...)
}

func filmStageWorkloads() []Workload {
	train := func(ctx context.Context, f *mammogram.Films) (*detect.Detector, error) {
		return detect.Train(ctx, f, detect.Training{})
	}
	return sized(
		onFilms("detect/folder", "all of detect, on %d images", "detect(films).Len()",
			func(b *B, f *mammogram.Films) { must(detect.Detect(b.Ctx, f, detect.Options{})) }),
		onFilms("detect/train", "train a detector on %d images", "detector := trainDetector(films)",
			func(b *B, f *mammogram.Films) { must(train(b.Ctx, f)) }),
		onFilms("detect/cross", "two folds of %d images", "crossDetect(films, func(f *Films) *Detector { return trainDetector(f) }, CV{Folds: 2}).Len()",
			func(b *B, f *mammogram.Films) { must(detect.Cross(b.Ctx, f, train, validate.CV{Folds: 2})) }),
		onFilms("detect/lesions", "outline the lesions of %d images", "segmentLesions(films).Len()",
			func(b *B, f *mammogram.Films) { must(detect.SegmentLesions(b.Ctx, f, detect.Segmentation{})) }),
		onFilms("detect/thresholds", "six cuts of the paper's filter on %d images", "sweepThreshold(films, []float64{0.6, 0.74, 0.9}, []float64{0, 4}).Len()",
			func(b *B, f *mammogram.Films) {
				must(detect.SweepThreshold(b.Ctx, f, []float64{0.6, 0.74, 0.9}, []float64{0, 4}))
			}),
		job{
			name: "detect/phantom", about: "draw %d phantoms", sizes: []int{2, 20},
			prepare: func(b *B, n int) func() {
				return func() {
					films := must(phantom.New(b.Ctx, n, 1, phantom.Options{}))
					for i := range n {
						must(films.At(b.Ctx, i))
					}
				}
			},
			cell: "films := phantoms(n, 1)\nfor i := range n { films.At(i) }",
		}, job{
			name: "detect/load", about: "read a detector",
			files: func(b *B, _ int) {
				check(detect.Save("detector.json", must(train(b.Ctx, must(phantom.New(b.Ctx, 8, 1, phantom.Options{}))))))
			},
			prepare: func(b *B, _ int) func() { return func() { must(detect.Load(b.Ctx, "detector.json")) } },
			cell:    `detector := loadDetector("detector.json")`,
		}, job{
			name: "load/images", about: "the headers and truth of %d images", sizes: []int{10, 300},
			files:   func(b *B, n int) { exportStudy(b, n, 1) },
			prepare: func(b *B, _ int) func() { return func() { readStudy(b) } },
			cell:    loadStudy + ".Len()", peers: []Peer{Python("files.py", "headers")},
		}, job{
			name: "load/marks", about: "%d marks on 30 images", sizes: []int{300, 100_000}, files: writeMarks,
			prepare: func(b *B, _ int) func() {
				films := readStudy(b)
				return func() { must(froc.LoadMarks(b.Ctx, "marks.csv", films, froc.MarkTable{Origin: "top-left"})) }
			},
			setup: "films := " + loadStudy, cell: `loadMarks("marks.csv", films, MarkTable{Origin: "top-left"}).Len()`,
			peers: []Peer{Python("files.py", "marks")},
		})
}

func writeMarks(b *B, n int) {
	exportStudy(b, 30, 1)
	films, random, table := readStudy(b).List(), seed.New(1, "marks"), []byte("image,x,y,score\n")
	for i := range n {
		film := films[i*len(films)/n]
		table = fmt.Appendf(table, "%s,%d,%d,%.6f\n", film.Name, random.IntN(film.Width), random.IntN(film.Height), random.Float64())
	}
	check(os.WriteFile("marks.csv", table, 0o600))
}

func init() { register(imageStageWorkloads, filmStageWorkloads) }

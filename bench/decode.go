package main

import (
	"fmt"
	"path/filepath"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

func decodeWorkloads() []Workload {
	list := []Workload{decodeWorkload("wavelets.j2k")}
	for _, path := range []string{"runs.jls", "grey.png", "lzw.tif", "plain.dcm", "rle.dcm", "lossless.dcm"} {
		w := decodeWorkload(path)
		w.Long = true
		list = append(list, w)
	}
	return list
}

func decodeWorkload(path string) Workload {
	return Workload{
		Name: "decode/" + path, About: "decode an image of 1,914 by 2,294 pixels",
		Files: func(b *B) {
			python := filepath.Join(peersFolder(), "py/bin/python")
			output(b.run.command(python, "-B", b.Path("bench/peers/images.py"), "write", "path="+path))
		},
		Go: func(b *B) {
			var pixels []float32
			b.Time(func() {
				var err error
				_, pixels, err = imagefile.Decode(b.Ctx, path, pixels)
				check(err)
			})
			sum := 0.0
			for _, p := range pixels {
				sum += float64(p)
			}
			b.Report("mean", sum/float64(len(pixels)))
		},
		Cell:  fmt.Sprintf("loadImages(%q, Images{PixelMM: 0.1}).At(0).Width", path),
		Peers: []Peer{Python("images.py", "image", "path="+path)},
	}
}

func init() { register(decodeWorkloads) }

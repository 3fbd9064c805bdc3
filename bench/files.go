package main

import (
	"fmt"
	"path/filepath"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

func fileWorkloads() []Workload {
	var workloads []Workload
	for _, name := range []string{"grey.pgm", "grey.png", "plain.tif", "lzw.tif", "lossy.jpg", "plain.dcm", "rle.dcm", "lossless.dcm",
		"wavelets.j2k", "runs.jls"} {
		workloads = append(workloads, imageWorkload(name))
	}
	return workloads
}

func imageWorkload(path string) Workload {
	return Workload{
		Name: "decode/" + path, About: "a 1914 by 2294 image to float32 (in a cell: float64)",
		Files: func(b *B) {
			output(b.run.command(filepath.Join(peersFolder(), "py/bin/python"), "-B", b.Path("bench/peers/files.py"), "write", "path="+path))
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
		Peers: []Peer{Python("files.py", "image", "path="+path)},
	}
}

func init() { register(fileWorkloads) }

package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func fileWorkloads() []Workload {
	workloads := []Workload{
		loadWorkload("small", "small.csv", 500, 6, 0), usual(1_000_000, func(n int) Workload { return loadWorkload("million", "big.csv", n, 6, 0) }),
		loadWorkload("digits", "digits.csv", 100_000, -1, 0), loadWorkload("text", "text.csv", 100_000, 3, 10),
		asExcelSavesIt(loadWorkload("semicolons", "excel.csv", 1_000_000, 6, 0)),
		loadWorkload("gzip", "packed.csv.gz", 50_000, 6, 0), usual(5000, func(n int) Workload { return loadWorkload("xlsx", "book.xlsx", n, 6, 0) }),
	}
	for _, name := range []string{"grey.pgm", "grey.png", "plain.tif", "lzw.tif", "lossy.jpg", "plain.dcm", "rle.dcm", "lossless.dcm",
		"wavelets.j2k", "runs.jls"} {
		workloads = append(workloads, imageWorkload(name))
	}
	return workloads
}

const tableColumns = 40

// loadWorkload loads numbers with so many decimals, or all their digits for -1, and some columns of text.
func loadWorkload(name, path string, rows, decimals, texts int) Workload {
	return Workload{
		Name: "load/" + name, About: fmt.Sprintf("%s: %d rows of %d columns, %d of them text", path, rows, tableColumns, texts),
		Files: func(b *B) {
			if strings.HasSuffix(path, ".xlsx") {
				writeLabelled(b, path, must(simulate.Sample(b.Ctx, simulate.Features{Total: tableColumns - 1}, rows, 1)))
				return
			}
			writeCSV(path, rows, decimals, texts)
		},
		Go:    func(b *B) { b.Time(func() { must(table.Load(b.Ctx, path, table.Options{Truth: "truth"})) }) },
		Cell:  fmt.Sprintf(`load(%q, Table{Truth: "truth"}).Len()`, path),
		Peers: []Peer{Python("files.py", "table", "path="+path)},
	}
}

// asExcelSavesIt gives a table a byte-order mark, semicolons, decimal commas and CRLF.
func asExcelSavesIt(w Workload) Workload {
	write := w.Files
	w.About += ", with a byte-order mark, semicolons, decimal commas and CRLF"
	w.Files = func(b *B) {
		write(b)
		text := strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(string(must(os.ReadFile("excel.csv"))))
		check(os.WriteFile("excel.csv", []byte("\uFEFF"+text), 0o600))
	}
	return w
}

func writeCSV(path string, rows, decimals, texts int) {
	file := must(os.Create(path))
	defer func() { check(file.Close()) }()
	var sink io.Writer = file
	if strings.HasSuffix(path, ".gz") {
		packed := gzip.NewWriter(file)
		defer func() { check(packed.Close()) }()
		sink = packed
	}
	w, random := bufio.NewWriterSize(sink, 1<<20), seed.New(1, "table")
	var line []byte
	for j := range tableColumns - 1 {
		line = fmt.Appendf(line, "f%d,", j)
	}
	must(w.Write(append(line, "truth\n"...)))
	for i := range rows {
		line = line[:0]
		for j := range tableColumns - 1 {
			if j < texts {
				line = append(line, []string{"round", "oval", "irregular"}[random.IntN(3)]...)
			} else {
				line = strconv.AppendFloat(line, random.NormFloat64(), 'f', decimals, 64)
			}
			line = append(line, ',')
		}
		must(w.Write(append(line, byte('0'+i%2), '\n')))
	}
	check(w.Flush())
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

package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// writeStudy writes n lesions of n/2 patients, and the patients, each in random order.
// A patient has a number and a code, either of which can be the key.
func writeStudy(b *B, n int) {
	random := seed.New(1, "study tables")
	patientColumns := func(numbers []int) []frame.Column {
		codes := make([]string, len(numbers))
		for i, number := range numbers {
			codes[i] = fmt.Sprintf("P%07d", number)
		}
		return []frame.Column{frame.Ints("number", numbers), frame.Text("code", codes)}
	}
	drawn := func(name string, rows int, draw func() float64) frame.Column {
		values := make([]float64, rows)
		for i := range values {
			values[i] = draw()
		}
		return frame.Numbers(name, values)
	}
	measured := func() float64 { return math.Round(1e4*random.NormFloat64()) / 1e4 }
	owners, sites := random.Perm(n), make([]string, n)
	for i := range owners {
		owners[i] /= 2
		sites[i] = fmt.Sprint("site ", random.IntN(40))
	}
	lesions := append(patientColumns(owners), frame.Text("site", sites),
		drawn("scanner", n, func() float64 { return float64(random.IntN(1000)) }),
		drawn("r1", n, measured), drawn("r2", n, measured), drawn("r3", n, measured))
	patients := append(patientColumns(random.Perm(n/2)), drawn("age", n/2, measured), drawn("weight", n/2, measured))
	for _, name := range []string{"lesions.csv", "lesions.parquet"} {
		check(table.Save(b.Ctx, name, must(frame.New(lesions...))))
	}
	check(table.Save(b.Ctx, "patients.csv", must(frame.New(patients...))))
}

// wideFeatures is the number of features in a wide table.
const wideFeatures = 39

// writeWide writes a CSV of features and a truth. Its numbers have so many decimals, or all their digits for -1.
func writeWide(path string, rows, decimals int) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	for j := range wideFeatures {
		fmt.Fprintf(w, "f%d,", j)
	}
	fmt.Fprintln(w, "truth")
	random := seed.New(1, "table")
	var line []byte
	for i := range rows {
		line = line[:0]
		for range wideFeatures {
			line = append(strconv.AppendFloat(line, random.NormFloat64(), 'f', decimals, 64), ',')
		}
		fmt.Fprintf(w, "%s%d\n", line, i%2)
	}
	check(w.Flush())
	check(file.Close())
}

// resaveAsExcelDoes gives a CSV a byte-order mark, semicolons, decimal commas and CRLF.
func resaveAsExcelDoes(path string) {
	text := strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(string(must(os.ReadFile(path))))
	check(os.WriteFile(path, []byte("\uFEFF"+text), 0o600))
}

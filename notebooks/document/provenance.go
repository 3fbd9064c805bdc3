package document

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cadxlab/cadxlab/internal/version"
)

// provenance ends the report with what a reader needs to repeat it.
func (r *report) provenance(d *Document) {
	command := []string{"cadxlab", "run", shellWord(shortPath(d.path))}
	for _, argument := range d.arguments {
		command = append(command, "-p", shellWord(argument))
	}
	build := fmt.Sprintf("%s (%s, %s/%s)", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	r.WriteString("<footer>\n<h2>How to repeat this</h2>\n")
	fmt.Fprintf(r, "<p>Made by cadxlab %s with:</p>\n", html.EscapeString(build))
	fmt.Fprintf(r, "<pre>%s</pre>\n", html.EscapeString(strings.Join(command, " ")))
	var rows [][2]string
	for _, p := range d.parameters {
		rows = append(rows, [2]string{p.Name, cmp.Or(p.Value, "its zero value")})
	}
	r.pairs("Parameter", "Value", rows)
	rows = [][2]string{{shortPath(d.path), fmt.Sprintf("%x", d.hash)}}
	for _, path := range d.inputs.Paths() {
		if hash := fileHash(path); hash != "" {
			rows = append(rows, [2]string{shortPath(path), hash})
		}
	}
	const listed = 20
	r.pairs("Input file", "SHA-256", rows[:min(len(rows), listed)])
	if len(rows) > listed {
		fmt.Fprintf(r, "<details><summary>%d more input files</summary>\n", len(rows)-listed)
		r.pairs("Input file", "SHA-256", rows[listed:])
		r.WriteString("</details>\n")
	}
	r.WriteString("</footer>\n")
}

func (r *report) pairs(left, right string, rows [][2]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(r, "<table><thead><tr><th>%s</th><th>%s</th></tr></thead><tbody>\n", left, right)
	for _, row := range rows {
		name, value := html.EscapeString(row[0]), html.EscapeString(row[1])
		fmt.Fprintf(r, "<tr><td>%s</td><td><code>%s</code></td></tr>\n", name, value)
	}
	r.WriteString("</tbody></table>\n")
}

// shortPath names a file from the working folder, or by its last two parts if it
// lies elsewhere, so that a shared report does not give away a user's folders.
func shortPath(path string) string {
	if !filepath.IsAbs(path) {
		return filepath.ToSlash(path)
	}
	if folder, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return "…/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}

// fileHash returns a file's SHA-256 or why there is none, and "" for a folder or a device.
func fileHash(path string) string {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return ""
	}
	hash := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		_, err = io.Copy(hash, file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Sprint("unreadable at the end of the run: ", errors.Unwrap(err))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " \t\n\"'`$\\|&;<>()[]{}*?!#~") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// Release builds an archive for each platform, and their checksums. Run it in
// the repository's root:
//
//	go run ./install/release v1.0.0
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

const (
	command         = "./cmd/cadxlab"
	versionVariable = "github.com/cadxlab/cadxlab/internal/version.release"
)

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the `folder` to write to")
	const all = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
	platforms := flag.String("platforms", all, "what to build for")
	flag.Parse()
	if flag.NArg() != 1 || !regexp.MustCompile(`^v\d[\w.+-]*$`).MatchString(flag.Arg(0)) {
		log.Fatal("usage: go run ./install/release [-o FOLDER] [-platforms OS/ARCH,...] v1.2.3")
	}
	if err := release(*out, flag.Arg(0), strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(out, version string, platforms []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		name, archive, err := target{system, processor}.archive(version)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := atomicfile.WriteBytes(filepath.Join(out, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return atomicfile.WriteBytes(filepath.Join(out, "SHA256SUMS"), checksums.Bytes())
}

type target struct{ system, processor string }

func (t target) archive(version string) (name string, content []byte, err error) {
	executable := "cadxlab"
	extension, pack := ".tar.gz", tarball
	if t.system == "windows" {
		executable = "cadxlab.exe"
		extension, pack = ".zip", zipped
	}
	binary, buildErr := t.build(version)
	notices, noticesErr := t.notices()
	if err := errors.Join(buildErr, noticesErr); err != nil {
		return "", nil, err
	}
	files := []file{{executable, 0o755, binary}, {"THIRD-PARTY-NOTICES", 0o644, notices}}
	for _, name := range []string{"README.md", "LICENSE", "CITATION.cff"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return "", nil, err
		}
		files = append(files, file{name, 0o644, text})
	}
	folder := strings.Join([]string{"cadxlab", version, t.system, t.processor}, "_")
	var archive bytes.Buffer
	err = pack(&archive, folder, files)
	return folder + extension, archive.Bytes(), err
}

func (t target) build(version string) (binary []byte, err error) {
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	path := filepath.Join(scratch, "cadxlab")
	linkerFlags := "-ldflags=-s -w -X " + versionVariable + "=" + version
	if _, err := t.goTool("build", "-trimpath", linkerFlags, "-o", path, command); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// goTool targets the oldest processors, so that one archive runs on all. The
// vector code is chosen at run time.
func (t target) goTool(args ...string) ([]byte, error) {
	tool := exec.Command("go", args...)
	tool.Env = append(os.Environ(),
		"CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.processor, "GOAMD64=v1", "GOARM64=v8.0")
	tool.Stderr = os.Stderr
	return tool.Output()
}

// notices gathers the licences of Go and of each linked module, which must go
// with a binary.
func (t target) notices() ([]byte, error) {
	const nameAndFolder = "{{if .Standard}}Go\t{{.Root}}" +
		"{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}"
	listed, err := t.goTool("list", "-deps", "-f", nameAndFolder, command)
	if err != nil {
		return nil, err
	}
	isNotice := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
	var notices bytes.Buffer
	seen := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if seen[module] {
			continue
		}
		seen[module] = true
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !isNotice.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "==== %s: %s\n\n%s\n", module, entry.Name(), text)
		}
	}
	return notices.Bytes(), nil
}

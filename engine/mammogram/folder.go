package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// listFiles returns the files under root, or root itself if it is one. It passes
// over hidden files, and over skip if that is a file or a subfolder.
func listFiles(ctx context.Context, root, skip string) (files []*file, isFolder bool, err error) {
	if root, err = filepath.Abs(root); err != nil {
		return nil, false, err
	}
	info, err := inputs.Stat(ctx, root)
	if err != nil {
		return nil, false, err
	}
	if !info.IsDir() {
		return []*file{{Film: Film{Name: withoutExtension(filepath.Base(root))}, path: root}}, false, nil
	}
	var passed []os.FileInfo // so that a link cannot lead into a folder twice
	if skipped, err := os.Stat(inputs.From(ctx).Locate(skip)); err == nil {
		passed = append(passed, skipped)
	}
	passed = append(passed, info)
	var walk func(folder string) error
	walk = func(folder string) error {
		entries, err := inputs.ReadDir(ctx, filepath.Join(root, folder))
		for _, e := range entries {
			name := path.Join(folder, e.Name())
			if err != nil || strings.HasPrefix(e.Name(), ".") || e.Name() == "__MACOSX" || e.Name() == "DICOMDIR" {
				continue
			}
			info, broken := inputs.Stat(ctx, filepath.Join(root, name))
			switch {
			case slices.ContainsFunc(passed, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			case broken != nil || info.Mode().IsRegular(): // reading a broken link will name it
				files = append(files, &file{Film: Film{Name: withoutExtension(name)}, path: filepath.Join(root, name)})
			case info.IsDir():
				passed = append(passed, info)
				err = walk(name)
			}
		}
		return cmp.Or(err, ctx.Err())
	}
	err = walk("")
	return files, true, err
}

func (l *loader) list(ctx context.Context, root string) error {
	files, isFolder, err := listFiles(ctx, root, l.Truth)
	if err != nil {
		return fmt.Errorf("cannot read the images: %w", err)
	}
	l.files, l.Subset = files, l.Subset || !isFolder
	folder, _ := filepath.Abs(root) // listFiles has done the same
	if !isFolder {
		folder = filepath.Dir(folder)
	}
	l.folderScope = digest(folder)
	if isFolder && sameFile(root, l.Truth) {
		l.files = slices.DeleteFunc(l.files, func(f *file) bool { return maskSuffix().MatchString(f.Name) })
	}
	find := l.finder()
	for _, name := range l.Exclude {
		i, err := find(name)
		if err != nil {
			return fmt.Errorf("in Exclude: %w", err)
		}
		l.files[i].leftOut = "it is named in Exclude"
	}
	var others []string
	if l.files, others, err = readHeaders(ctx, l.files, isFolder); err != nil {
		return err
	}
	if len(l.files) == 0 {
		return fmt.Errorf("%s holds no PGM, PNG, TIFF, JPEG or DICOM image", root)
	}
	if others != nil {
		l.note("These files are not images, and are set aside: %s.", Some(others))
	}
	paths := map[string]string{}
	for _, f := range l.files {
		if other, taken := paths[f.Name]; taken {
			return fmt.Errorf("%s and %s would both be named %q; keep one, or rename it", other, f.path, f.Name)
		}
		paths[f.Name] = f.path
		f.Width, f.Height = f.header.Width, f.header.Height
		f.PixelMM = cmp.Or(l.PixelMM, f.header.PixelMM)
		f.Side, f.View = f.header.Laterality, f.header.View
		f.Orientation = f.header.Orientation
	}
	return nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // nil matches nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// readHeaders sorts files into images and others. It names every file that
// should be an image but cannot be read.
func readHeaders(ctx context.Context, files []*file, othersAllowed bool) (images []*file, others []string, err error) {
	task := parallel.Begin(ctx, "reading headers", len(files))
	defer task.End()
	faults, err := parallel.Map(ctx, len(files), func(ctx context.Context, i int) (fault, err error) {
		defer task.Advance(1)
		if files[i].leftOut == "" {
			files[i].header, fault = imagefile.ReadHeader(ctx, files[i].path)
		}
		return fault, nil
	})
	if err != nil {
		return nil, nil, err
	}
	var broken []error
	for i, f := range files {
		switch {
		case faults[i] == nil:
			images = append(images, f)
		case othersAllowed && errors.Is(faults[i], imagefile.ErrOtherObject),
			othersAllowed && errors.Is(faults[i], imagefile.ErrNotImage) && !looksLikeImage(f.path):
			others = append(others, f.Name)
		default:
			broken = append(broken, faults[i])
		}
	}
	return images, others, JoinFaults(broken)
}

// JoinFaults makes one error of those of several images, or nil of none.
func JoinFaults(faults []error) error {
	const listed = 20
	faults = slices.DeleteFunc(faults, func(err error) bool { return err == nil })
	if len(faults) < 2 {
		return errors.Join(faults...)
	}
	return fmt.Errorf("%d images cannot be used; mend them, or name them in Images{Exclude}:\n%w",
		len(faults), errors.Join(faults[:min(len(faults), listed)]...))
}

func looksLikeImage(path string) bool {
	unread := []string{".bmp", ".gif", ".webp", ".ljpeg", ".heic", ".avif", ".nii", ".mha", ".nrrd", ".ppm", ".raw"}
	return imagefile.HasImageName(path) || slices.Contains(unread, strings.ToLower(filepath.Ext(path)))
}

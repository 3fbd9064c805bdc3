package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options say how to read a set of images.
//
//cadxlab:options Images
type Options struct {
	// Truth is MIAS's Info.txt, a table of circles or boxes, a COCO file, a folder
	// of YOLO labels or a folder of masks.
	Truth string
	// Classes are the kinds of finding to find. A mark on any other is neither a hit nor
	// false. By default, all count but those named as calcifications, asymmetries and the like.
	Classes []string
	// PixelMM is a pixel's width. It is needed unless DICOM headers or the truth
	// give it, and it overrides them.
	PixelMM float64
	// Origin is the corner that a truth table counts from: "top-left" or "bottom-left".
	Origin string
	// Box says what x and y are in a truth table of x, y, width and height:
	// "corner" or "centre". There is no default.
	Box string
	// Layout says how a truth table is written, where the file leaves that open.
	Layout table.Layout
	// Subset allows truth for images that are not in the folder.
	Subset bool
	// Patient is a regular expression that picks the patient out of an image's
	// name, as its first group or else its whole match.
	Patient string
	// Exclude names images to leave out, such as damaged ones.
	Exclude []string
	// Curve is the digitiser's characteristic curve.
	Curve Curve
}

// Load reads the headers of the images in a folder and its subfolders, or of one
// file: PGM, PNG, TIFF, JPEG, JPEG-LS, JPEG 2000 or DICOM. Pixels are read when they are
// needed. An image that cannot be read is an error, and other files are listed in Notes.
//
//	folder := tempFile("study")
//	phantoms(2, 1).Export(folder)
//	loadImages(folder+"/images", Images{Truth: folder + "/truth.csv"})
//
//cadxlab:verb loadImages
func Load(ctx context.Context, path string, options Options) (*Films, error) {
	l := &loader{Options: options, classes: newClassChoice(options.Classes)}
	if err := l.check(); err != nil {
		return nil, err
	}
	if err := l.list(ctx, path); err != nil {
		return nil, err
	}
	if err := l.readTruth(ctx); err != nil {
		return nil, err
	}
	return l.finish()
}

type loader struct {
	Options
	patient *regexp.Regexp
	files   []*file
	notes   []string
	classes *classChoice

	catalogue               catalogue
	folderScope, truthScope uint64 // as in origin
}

// A file is an image on its way to becoming a film.
type file struct {
	Film
	path    string
	id      cocoID
	header  imagefile.Header
	leftOut string // why, if it is
}

func (l *loader) check() (err error) {
	if l.PixelMM != 0 {
		if err := checkPixelMM(l.PixelMM); err != nil {
			return err
		}
	}
	if l.Patient != "" {
		if l.patient, err = regexp.Compile(l.Patient); err != nil {
			return fmt.Errorf("the Patient option must be a regular expression: %w", err)
		}
	}
	if l.Origin, err = suggest.Choose("Origin", l.Origin, "top-left", "bottom-left"); err != nil {
		return err
	}
	if l.Box != "" {
		if l.Box, err = suggest.Choose("Box", l.Box, "corner", "centre", "center"); err != nil {
			return err
		}
	}
	return l.Curve.check()
}

func (l *loader) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *loader) finder() func(string) (int, error) {
	names := make([]string, len(l.files))
	for i, f := range l.files {
		names[i] = f.Name
	}
	return finder(names)
}

func (l *loader) readTruth(ctx context.Context) error {
	if l.Truth == "" {
		return nil
	}
	info, err := inputs.Stat(ctx, l.Truth)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read Truth: %w", err)
	case info.IsDir() || imagefile.HasImageName(l.Truth):
		return l.readFolder(ctx)
	case strings.EqualFold(filepath.Ext(l.Truth), ".json"):
		return l.readCOCOTruth(ctx)
	}
	if isMIAS, err := l.readMIAS(ctx); isMIAS || err != nil {
		return err
	}
	return l.readTable(ctx)
}

// readFolder reads masks or, if there are none, YOLO's labels.
func (l *loader) readFolder(ctx context.Context) error {
	files, isFolder, err := listFiles(ctx, l.Truth, "")
	if err != nil {
		return fmt.Errorf("cannot read Truth: %w", err)
	}
	isImage := map[string]bool{}
	for _, f := range l.files {
		isImage[f.path] = true
	}
	files = slices.DeleteFunc(files, func(f *file) bool { return isImage[f.path] })
	hasMasks := slices.ContainsFunc(files, func(f *file) bool { return imagefile.HasImageName(f.path) })
	if labels := labelFiles(files); len(labels) > 0 && !hasMasks {
		return l.readYOLOTruth(ctx, labels)
	}
	return l.readMasks(ctx, files, isFolder)
}

// noteUnlisted names the images for which the truth has no row or file.
func (l *loader) noteUnlisted(listed map[int]bool, what string) {
	var unlisted []string
	for i, f := range l.files {
		if !listed[i] && f.leftOut == "" {
			unlisted = append(unlisted, f.Name)
		}
	}
	if unlisted != nil {
		l.note("These images have no %s in %s, and count as normal: %s.", what, l.Truth, Some(unlisted))
	}
}

func (l *loader) finish() (*Films, error) {
	l.dropCopies()
	films := &Films{hasTruth: l.Truth != "", catalogue: l.catalogue, classes: slices.Clone(l.Classes)}
	var kept []*file
	for i, f := range l.files {
		if f.id = cmp.Or(f.id, cocoID(strconv.Itoa(i+1))); f.leftOut == "" {
			kept = append(kept, f)
		} else {
			films.leftOut = append(films.leftOut, LeftOut{f.Name, f.leftOut})
		}
	}
	if len(kept) == 0 {
		first := films.leftOut[0]
		return nil, fmt.Errorf("every image is left out, such as %s: %s", first.Name, first.Reason)
	}
	if err := cmp.Or(l.noteClasses(), l.sizePixels(kept), l.namePatients(kept)); err != nil {
		return nil, err
	}
	curve := l.Curve.clone()
	for _, f := range kept {
		source := onDisk{f.path, f.Width, f.Height, curve}
		films.entries = append(films.entries, entry{Film: f.Film, id: f.id, source: source})
	}
	films.notes = l.notes
	return films, nil
}

// sizePixels checks the pixels' widths, and gives a height to those that are not square.
func (l *loader) sizePixels(files []*file) error {
	const nearlySquare = 0.001
	var overridden []string
	for _, f := range files {
		if f.PixelMM == 0 {
			return fmt.Errorf("%s does not say how large its pixels are; give their side in millimetres, "+
				"as in Images{PixelMM: 0.1}", f.path)
		}
		if math.Abs(f.header.Aspect-1) > nearlySquare {
			f.PixelHeightMM = f.PixelMM * f.header.Aspect
		}
		width, height := f.PixelSize()
		if err := cmp.Or(checkPixelMM(width), checkPixelMM(height)); err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		if f.header.PixelMM != 0 && f.header.PixelMM != f.PixelMM {
			overridden = append(overridden, f.Name)
		}
	}
	if len(overridden) > 0 {
		l.note("The pixel size that you gave replaces another in the header of %s.", Some(overridden))
	}
	return nil
}

var errBlank = errors.New("the image is blank: all its pixels are equal; remove it, or name it in Images{Exclude}")

// onDisk is the source of pixels that are in a file.
type onDisk struct {
	path          string
	width, height int
	curve         Curve
}

func (d onDisk) Rows(ctx context.Context, visit func([]float32)) error {
	unchanged := func(h imagefile.Header) error {
		if h.Width != d.width || h.Height != d.height {
			return errors.New("its size has changed since it was loaded; load the images again")
		}
		return nil
	}
	var first float32
	started, varied := false, false
	err := imagefile.Scan(ctx, d.path, unchanged, func(row []float32) {
		if !started {
			first, started = row[0], true
		}
		varied = varied || slices.ContainsFunc(row, func(v float32) bool { return v != first })
		d.curve.apply(row)
		visit(row)
	})
	if err == nil && !varied {
		return fmt.Errorf("%s: %w", d.path, errBlank)
	}
	return err
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const listed = 8
	if len(names) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:listed], ", "), len(names)-listed)
	}
	return strings.Join(names, ", ")
}

package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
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
	// Truth is MIAS's Info.txt, a table of circles or boxes, or a folder of masks.
	Truth string
	// PixelMM is a pixel's side. It is needed unless DICOM headers or the truth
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
// file: PGM, PNG, TIFF, JPEG or DICOM. Pixels are read when they are needed. An
// image that cannot be read is an error, and other files are listed in Notes.
//
//	phantoms(2, 1).Export("study")
//	loadImages("study/images", Images{Truth: "study/truth.csv"})
//
//cadxlab:verb loadImages
func Load(ctx context.Context, path string, options Options) (*Films, error) {
	l := &loader{Options: options}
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
}

// A file is an image on its way to becoming a film.
type file struct {
	Film
	path    string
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
	if err != nil {
		return fmt.Errorf("cannot read Truth: %w", err)
	}
	if info.IsDir() || imagefile.HasImageName(l.Truth) {
		return l.readMasks(ctx)
	}
	if isMIAS, err := l.readMIAS(ctx); isMIAS || err != nil {
		return err
	}
	return l.readTable(ctx)
}

func (l *loader) finish() (*Films, error) {
	films := &Films{hasTruth: l.Truth != ""}
	dicomPatients, curve := map[imagefile.Patient]string{}, l.Curve.clone()
	var alone, overridden []string
	for _, f := range l.files {
		if f.leftOut != "" {
			films.leftOut = append(films.leftOut, LeftOut{f.Name, f.leftOut})
			continue
		}
		if f.PixelMM == 0 {
			return nil, fmt.Errorf("%s does not say how large its pixels are; give their side in millimetres, as in Images{PixelMM: 0.1}", f.path)
		}
		if err := checkPixelMM(f.PixelMM); err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		if f.header.PixelMM != 0 && f.header.PixelMM != f.PixelMM {
			overridden = append(overridden, f.Name)
		}
		if err := l.namePatient(f, dicomPatients); err != nil {
			return nil, err
		}
		if f.Patient == "" {
			f.Patient, alone = f.Name, append(alone, f.Name)
		}
		films.entries = append(films.entries, entry{Film: f.Film, source: onDisk{f.path, f.Width, f.Height, curve}})
	}
	if len(films.entries) == 0 {
		return nil, fmt.Errorf("every image is left out, such as %s: %s", films.leftOut[0].Name, films.leftOut[0].Reason)
	}
	if len(alone) > 0 && len(films.entries) > 1 {
		l.note("No patient is known for %s, so each counts as its own patient in splits and intervals. Set Patient if that is wrong.", some(alone))
	}
	if len(overridden) > 0 {
		l.note("The pixel size that you gave replaces another in the header of %s.", some(overridden))
	}
	films.notes = l.notes
	return films, nil
}

func (l *loader) namePatient(f *file, numbered map[imagefile.Patient]string) error {
	switch id := f.header.Patient; {
	case l.patient != nil:
		match := l.patient.FindStringSubmatch(f.Name)
		if match == nil || match[min(1, len(match)-1)] == "" {
			return fmt.Errorf("the Patient option %q finds nothing in the name %q", l.Patient, f.Name)
		}
		f.Patient = match[min(1, len(match)-1)]
	case f.Patient == "" && id != imagefile.Patient{}:
		numbered[id] = cmp.Or(numbered[id], fmt.Sprintf("patient %d", len(numbered)+1))
		f.Patient = numbered[id]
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

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const listed = 8
	if len(names) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:listed], ", "), len(names)-listed)
	}
	return strings.Join(names, ", ")
}

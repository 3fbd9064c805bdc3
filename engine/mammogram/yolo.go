package mammogram

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cadxlab/cadxlab/internal/inputs"
)

// labelFiles keeps the files that may be YOLO's labels, and names each as its image.
func labelFiles(files []*file) (labels []*file) {
	for _, f := range files {
		base := strings.ToLower(path.Base(f.Name))
		isList := slices.Contains([]string{"classes.txt", "labels.txt", "train.txt", "val.txt", "test.txt"}, base)
		isProse := strings.HasPrefix(base, "readme") || strings.HasPrefix(base, "licen")
		if path.Ext(base) == ".txt" && !isList && !isProse {
			labels = append(labels, &file{Film: Film{Name: f.Name[:len(f.Name)-len(".txt")]}, path: f.path})
		}
	}
	return labels
}

// yoloClasses looks for the classes' names beside the labels and in the two folders
// above, as in "labels/train". Without them, a class is named by its number.
func yoloClasses(ctx context.Context, folder string) ([]cocoCategory, error) {
	for _, up := range []string{".", "..", "../.."} {
		for _, name := range []string{"classes.txt", "obj.names", "data.yaml", "dataset.yaml", "data.yml"} {
			list := filepath.Join(folder, up, name)
			if _, err := inputs.Stat(ctx, list); err != nil {
				continue
			}
			text, err := inputs.ReadText(ctx, list)
			if err != nil {
				return nil, err
			}
			categories, err := parseClasses(text, strings.HasPrefix(name, "data"))
			if err != nil {
				return nil, fmt.Errorf("cannot read the classes' names in %s: %w", list, err)
			}
			return categories, nil
		}
	}
	return nil, nil
}

func parseClasses(text []byte, isYAML bool) (categories []cocoCategory, err error) {
	names := strings.Split(strings.TrimSpace(string(text)), "\n")
	if isYAML {
		var numbered struct{ Names map[int]string }
		if yaml.Unmarshal(text, &numbered) == nil {
			for number, name := range numbered.Names {
				categories = append(categories, cocoCategory{cocoID(strconv.Itoa(number)), name})
			}
			slices.SortFunc(categories, func(a, b cocoCategory) int { return compareIDs(a.ID, b.ID) })
			return categories, nil
		}
		var listed struct{ Names []string }
		err = yaml.Unmarshal(text, &listed)
		names = listed.Names
	}
	for number, name := range names {
		categories = append(categories, cocoCategory{cocoID(strconv.Itoa(number)), strings.TrimSpace(name)})
	}
	return categories, err
}

// readLabels reads one image's file. Each line is a class, then a box's centre and
// size or a polygon's corners, as fractions of the image, and then any confidence.
func readLabels(ctx context.Context, path string, film Film, categories []cocoCategory) ([]annotation, error) {
	text, err := inputs.ReadText(ctx, path)
	if err != nil {
		return nil, err
	}
	var annotations []annotation
	for n, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		if fields := strings.Fields(line); len(fields) > 0 {
			a, err := parseLabel(fields, film, categories)
			if a.where = fmt.Sprintf("%s, line %d", path, n+1); err != nil {
				return nil, fmt.Errorf("%s: %w", a.where, err)
			}
			annotations = append(annotations, a)
		}
	}
	return annotations, nil
}

func parseLabel(fields []string, film Film, categories []cocoCategory) (a annotation, err error) {
	const boxNumbers, margin = 4, 0.05
	numbers := make([]float64, len(fields))
	for k, field := range fields {
		if numbers[k], err = strconv.ParseFloat(field, 64); err != nil || math.IsNaN(numbers[k]) {
			return a, fmt.Errorf("%q is not a number; a YOLO label is a class's number, x, y, width and height", field)
		}
	}
	class, numbers := numbers[0], numbers[1:]
	if len(numbers) < boxNumbers || class < 0 || class != math.Trunc(class) {
		return a, errors.New("a YOLO label is a class's number, then x, y, width and height")
	}
	a.class = className(categories, cocoID(strconv.Itoa(int(class))))
	if last := len(numbers) - 1; last%2 == 0 {
		a.score, numbers = &numbers[last], numbers[:last]
	}
	if slices.Min(numbers) < -margin || slices.Max(numbers) > 1+margin {
		return a, errors.New("YOLO's positions and sizes are fractions of the image, from 0 to 1, not pixels")
	}
	w, h := float64(film.Width), float64(film.Height)
	if len(numbers) == boxNumbers {
		a.box = boxAt((numbers[0]-numbers[2]/2)*w, (numbers[1]-numbers[3]/2)*h, numbers[2]*w, numbers[3]*h)
	} else {
		a.polygon = polygonOf(numbers, w, h)
		a.box = BoxAround(a.polygon)
	}
	return a, nil
}

func (l *loader) readYOLOTruth(ctx context.Context, labels []*file) (err error) {
	if l.catalogue.categories, err = yoloClasses(ctx, l.Truth); err != nil {
		return err
	}
	for _, category := range l.catalogue.categories {
		l.classes.declare(category.Name)
	}
	find, listed := l.finder(), map[int]bool{}
	for _, label := range labels {
		i, err := find(label.Name)
		if err != nil && l.Subset && !errors.Is(err, ErrAmbiguous) {
			continue
		}
		if err != nil {
			return fmt.Errorf("%s fits no one image (set Subset to pass over such labels): %w", label.path, err)
		}
		listed[i] = true
		annotations, err := readLabels(ctx, label.path, l.files[i].Film, l.catalogue.categories)
		if err != nil {
			return err
		}
		if k := slices.IndexFunc(annotations, func(a annotation) bool { return a.score != nil }); k >= 0 {
			return fmt.Errorf("%s ends in a confidence, so it is a mark and not truth; read it with loadMarks",
				annotations[k].where)
		}
		if err := l.addAnnotations(l.files[i], annotations); err != nil {
			return err
		}
	}
	if len(listed) == 0 {
		return l.errNoneFits(labels[0].Name)
	}
	l.noteUnlisted(listed, "file")
	return nil
}

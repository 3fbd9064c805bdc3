package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Results are the options of reading another detector's marks.
type Results struct {
	Classes    []string // to keep; by default, those that the films' truth takes as lesions
	SkipOthers bool     // leave out marks on images that are not among the films
	MaxMarks   int      // keep this many of each image's most suspicious marks, or all if 0
}

// A Collector gathers marks that name their images.
type Collector struct {
	Results
	films    *Films
	find     func(name string) (int, error)
	known    map[string]int
	classes  *classChoice
	byImage  [][]Mark
	stranger string // a name that is of none of the films
	matched  bool
}

// NewCollector starts with no marks on any of the films.
func NewCollector(films *Films, options Results) *Collector {
	names := films.Names()
	for _, left := range films.leftOut {
		names = append(names, left.Name)
	}
	c := &Collector{
		Results: options, films: films, find: finder(names), known: map[string]int{},
		classes: newClassChoice(options.Classes), byImage: make([][]Mark, films.Len()),
	}
	for _, category := range films.catalogue.categories {
		c.classes.declare(category.Name)
	}
	return c
}

// Image finds a film by name. It returns -1 for an image whose marks are passed over.
func (c *Collector) Image(name string) (int, error) {
	if i, known := c.known[name]; known {
		return i, nil
	}
	i, err := c.find(name)
	if err != nil && (!c.SkipOthers || errors.Is(err, ErrAmbiguous)) {
		return 0, fmt.Errorf("is not one of the films (%w); to leave out other images, set SkipOthers", err)
	}
	if err != nil || i >= c.films.Len() {
		i, c.stranger = -1, name
	}
	c.known[name], c.matched = i, c.matched || i >= 0
	return i, nil
}

// Grow makes room for more marks on image i.
func (c *Collector) Grow(i, marks int) { c.byImage[i] = slices.Grow(c.byImage[i], marks) }

// Add puts a mark on image i, if its class is wanted.
func (c *Collector) Add(i int, mark Mark) {
	if mark.Kind == "" && len(c.Classes) == 0 {
		c.byImage[i] = append(c.byImage[i], mark)
		return
	}
	if len(c.classes.chosen) == 0 && len(c.films.classes) > 0 && c.films.hasClass(mark.Kind) {
		c.classes.chosen = c.films.classes
	}
	if c.classes.takes(mark.Kind) {
		c.byImage[i] = append(c.byImage[i], mark)
	}
}

// hasClass reports whether the truth names a class.
func (f *Films) hasClass(class string) bool {
	return slices.ContainsFunc(f.catalogue.categories, func(c cocoCategory) bool { return c.Name == class })
}

// Marks returns what was gathered, named after its file.
func (c *Collector) Marks(path string) (*Marks, error) {
	if c.stranger != "" && !c.matched {
		return nil, fmt.Errorf("%s: no mark is on any of the films; it has %q where they have names like %q",
			path, c.stranger, c.films.entries[0].Name)
	}
	if err := c.classes.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	marks, err := NewMarks(c.films, c.byImage, c.MaxMarks)
	if err != nil {
		return nil, err
	}
	marks.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if others := c.classes.list(false); others != nil {
		note := fmt.Sprintf("Marks of these classes are left out: %s. Classes chooses those to keep.", Some(others))
		marks.Notes = []string{note}
	}
	return marks, nil
}

func (c *Collector) addAnnotation(i int, a annotation) error {
	film := c.films.entries[i].Film
	centre := a.box.Centre()
	switch {
	case a.score == nil:
		return fmt.Errorf("%s has no score, so it is truth and not a mark; YOLO writes scores with save_conf", a.where)
	case !(Box{-1, -1, float64(film.Width), float64(film.Height)}).Contains(centre.X, centre.Y):
		return fmt.Errorf("%s is outside %s, which is %d by %d pixels; positions are in the image's own pixels",
			a.where, film.Name, film.Width, film.Height)
	case a.box.Right < a.box.Left || a.box.Bottom < a.box.Top:
		return fmt.Errorf("%s has a negative width or height", a.where)
	}
	c.Add(i, a.mark())
	return nil
}

// ReadYOLO reads a folder of YOLO's predictions, with one file for each image that has any.
func ReadYOLO(ctx context.Context, folder string, films *Films, options Results) (*Marks, error) {
	files, _, err := listFiles(ctx, folder, "")
	if err != nil {
		return nil, err
	}
	labels := labelFiles(files)
	if len(labels) == 0 {
		return nil, fmt.Errorf("%s holds no YOLO labels, which are .txt files named as their images", folder)
	}
	categories := films.catalogue.categories
	if len(categories) == 0 || films.catalogue.images != nil { // COCO's numbers need not be YOLO's
		if categories, err = yoloClasses(ctx, folder); err != nil {
			return nil, err
		}
	}
	c := NewCollector(films, options)
	for _, label := range labels {
		i, err := c.Image(label.Name)
		if err != nil {
			return nil, fmt.Errorf("%s %w", label.path, err)
		}
		if i < 0 {
			continue
		}
		annotations, err := readLabels(ctx, label.path, films.entries[i].Film, categories)
		for k := 0; k < len(annotations) && err == nil; k++ {
			err = c.addAnnotation(i, annotations[k])
		}
		if err != nil {
			return nil, err
		}
	}
	return c.Marks(filepath.Clean(folder))
}

// ReadCOCO reads COCO's results, or marks that SaveCOCO wrote.
func ReadCOCO(ctx context.Context, path string, films *Films, options Results) (*Marks, error) {
	file, _, err := readCOCO(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(file.Annotations) > 0 && file.Annotations[0].Own != nil && file.Annotations[0].Own.Set != nil {
		return restoreMarks(path, file.Annotations, films, options)
	}
	listed := catalogue{file.Images, file.Categories}
	if listed.images == nil {
		listed.images = films.catalogue.images
	}
	if listed.categories == nil {
		listed.categories = films.catalogue.categories
	}
	images := map[cocoID]cocoImage{}
	for _, image := range listed.images {
		images[image.ID] = image
	}
	c := NewCollector(films, options)
	for k, object := range file.Annotations {
		where := fmt.Sprintf("%s, result %d", path, k+1)
		image := images[object.Image]
		i, err := c.Image(cmp.Or(image.FileName, string(object.Image)))
		if err != nil && listed.images == nil {
			err = fmt.Errorf("%w. If it is a number from a COCO file, give that file to loadImages as Truth", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the image_id %s %w", where, object.Image, err)
		}
		if i < 0 {
			continue
		}
		a, err := object.annotation(where, className(listed.categories, object.Category), films.entries[i].Film)
		if err = cmp.Or(image.checkSize(films.entries[i].Film), err); err == nil {
			err = c.addAnnotation(i, a)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return c.Marks(path)
}

// compareIDs orders numbers by value, and other IDs as text.
func compareIDs(a, b cocoID) int {
	x, errX := strconv.Atoi(string(a))
	y, errY := strconv.Atoi(string(b))
	if errX != nil || errY != nil {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(x, y)
}

// InCOCOOrder returns the films' positions in the order of their COCO IDs.
//
//cadxlab:hide
func (f *Films) InCOCOOrder() []int {
	order := make([]int, f.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compareIDs(f.entries[i].id, f.entries[j].id) })
	return order
}

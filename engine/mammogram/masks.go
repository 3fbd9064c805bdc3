package mammogram

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// maskSuffix matches what a mask's name may add to its image's.
func maskSuffix() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[-_. ](mask|gt|seg|roi|truth|label|lesion|mass)[-_ ]?\d*$`)
}

func (l *loader) readMasks(ctx context.Context) error {
	masks, isFolder, err := listFiles(ctx, l.Truth, "")
	if err != nil {
		return fmt.Errorf("cannot read the masks: %w", err)
	}
	suffix := maskSuffix()
	masks = slices.DeleteFunc(masks, func(m *file) bool {
		return slices.ContainsFunc(l.files, func(f *file) bool { return f.path == m.path })
	})
	if masks, _, err = readHeaders(ctx, masks, isFolder); err != nil {
		return err
	}
	if len(masks) == 0 {
		return fmt.Errorf("%s holds no mask; name each as its image, or add _mask to that name", l.Truth)
	}
	find, numbered := l.finder(), regexp.MustCompile(`[-_]\d+$`)
	for _, mask := range masks {
		i, err := find(mask.Name)
		for _, ending := range []*regexp.Regexp{suffix, numbered} {
			if err != nil && !errors.Is(err, ErrAmbiguous) {
				i, err = find(ending.ReplaceAllString(mask.Name, ""))
			}
		}
		switch {
		case err != nil && !isFolder && len(l.files) == 1:
			i = 0
		case err != nil && l.Subset && !errors.Is(err, ErrAmbiguous):
			continue
		case err != nil:
			return fmt.Errorf("the mask %s fits no one image (set Subset to pass over such masks): %w", mask.path, err)
		}
		if err := l.files[i].addMask(ctx, mask); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) addMask(ctx context.Context, mask *file) error {
	if f.leftOut != "" {
		return nil
	}
	if mask.header.Width != f.Width || mask.header.Height != f.Height {
		return fmt.Errorf("the mask %s is %d by %d pixels, but its image is %d by %d", mask.path, mask.header.Width, mask.header.Height, f.Width, f.Height)
	}
	background := float32(0)
	if mask.header.Format == "JPEG" { // its losses leave ripples around every edge
		background = float32(mask.header.High / 2)
	}
	marked := plane.Mask{W: f.Width, H: f.Height, V: make([]bool, 0, f.Width*f.Height)}
	err := imagefile.Scan(ctx, mask.path, func(imagefile.Header) error { return nil }, func(row []float32) {
		for _, v := range row {
			marked.V = append(marked.V, v > background)
		}
	})
	if err != nil {
		return err
	}
	if 2*marked.Count() > len(marked.V) {
		return fmt.Errorf("the mask %s marks more than half of its image; its background must be 0", mask.path)
	}
	for _, pixels := range marked.Regions() {
		slices.Sort(pixels)
		var region Region
		for _, i := range pixels {
			region.add(int(i)/f.Width, int(i)%f.Width, int(i)%f.Width+1)
		}
		if err := f.add(LesionOf(region), false); err != nil {
			return fmt.Errorf("%s: %w", mask.path, err)
		}
	}
	return nil
}

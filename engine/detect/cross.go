package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Trainer makes a detector from training images. It may run in parallel.
//
//cadxlab:type DetectorTrainer
type Trainer func(ctx context.Context, films *mammogram.Films) (*Detector, error)

// Cross deals the patients into folds, ten by default, and marks each fold with a
// detector that was trained on the others. An image's candidates are found once,
// whatever the number of folds. It gives at most five marks per image. It refuses a
// detector that has seen a held-out patient.
//
//	crossDetect(phantoms(8, 1), func(f *Films) *Detector { return trainDetector(f) }, CV{Folds: 2})
//
//cadxlab:verb crossDetect
func Cross(
	ctx context.Context, films *mammogram.Films, trainer Trainer, options validate.CV,
) (*mammogram.Marks, error) {
	if err := checkTrainable(films); err != nil {
		return nil, err
	}
	if trainer == nil {
		return nil, errors.New("the trainer is nil; pass func(f *Films) *Detector { return trainDetector(f) }")
	}
	if options.By != "" {
		return nil, errors.New("images have no columns for By; their folds are always by patient")
	}
	if options.Repeats != 0 && options.Repeats != 1 {
		return nil, errors.New("marks cannot be pooled over Repeats; call crossDetect once for each Seed instead")
	}
	count := cmp.Or(options.Folds, min(10, films.Patients()))
	folds, err := films.Cases().Folds(count, options.Seed)
	if err != nil {
		return nil, err
	}
	task := parallel.Begin(ctx, "cross-validating detection", count)
	defer task.End()
	shared, byImage := films.Remembering(), make([][]mammogram.Mark, films.Len())
	notes, leaked := make([][]string, count), make([]bool, count)
	err = parallel.For(ctx, count, func(ctx context.Context, fold int) error {
		defer task.Advance(1)
		outside, inside := data.Partition(folds, fold)
		marks, err := markHeldOut(ctx, trainer, shared.Subset(outside), shared.Subset(inside))
		if err == nil && marks.Seen != nil && !options.Apparent {
			err = fmt.Errorf("the detector has seen the patients of %d of the held-out images, such as %s, so %w. "+
				"Train it only on the films that the trainer is given. "+
				"If you do, one image or person is there as two patients",
				len(marks.Seen), marks.Seen[0], data.ErrLeak)
		}
		if err != nil {
			return fmt.Errorf("fold %d of %d: %w", fold+1, count, err)
		}
		notes[fold], leaked[fold] = marks.Notes, marks.Seen != nil
		for k, i := range inside {
			byImage[i] = marks.ByImage[k]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	marks, err := mammogram.NewMarks(films, byImage, defaultMaxMarks)
	if err != nil {
		return nil, err
	}
	if marks.Notes = validate.CountNotes(notes); slices.Contains(leaked, true) {
		marks.Seen = films.Names()
	}
	return marks, nil
}

func markHeldOut(ctx context.Context, trainer Trainer, training, held *mammogram.Films) (*mammogram.Marks, error) {
	d, err := trainer(ctx, training)
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, err
	}
	return Detect(ctx, held, Options{Detector: d})
}

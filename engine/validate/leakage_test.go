package validate

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// bare passes on only the numbers of another classifier, as one of a user's own may.
type bare struct{ data.Classifier }

func (b bare) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	s, err := b.Classifier.Score(ctx, d)
	return data.Scores{Value: s.Value}, err
}

func TestLeaksAreRefusedUnlessAskedFor(t *testing.T) {
	d := must(data.New(drawn(1, 60, 30, 8, 0)))
	chosen := d.Chosen([]string{"x3", "x7"})
	onAll := func(ctx context.Context, _ *data.Dataset) (data.Classifier, error) { return discriminant(ctx, d) }
	for name, test := range map[string]struct {
		d       *data.Dataset
		trainer data.Trainer
	}{
		"trained on all": {d, onAll},
		"chosen before":  {must(d.Select(chosen...)), discriminant},
		"chosen outside": {d, func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
			return discriminant(ctx, must(d.Select(chosen...)))
		}},
	} {
		wrapped := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
			c, err := test.trainer(ctx, d)
			return bare{c}, err
		}
		for _, trainer := range []data.Trainer{test.trainer, wrapped} {
			if _, err := CrossValidate(t.Context(), test.d, trainer, CV{}); !errors.Is(err, data.ErrLeak) {
				t.Errorf("%s: cross-validation gave %v", name, err)
			}
			_, err := PermutationTest(t.Context(), test.d, trainer, Permutation{Count: 1})
			if !errors.Is(err, data.ErrLeak) {
				t.Errorf("%s: the permutation test gave %v", name, err)
			}
		}
		if c := curveOf(t, test.d, test.trainer, CV{Apparent: true}); !c.Apparent {
			t.Errorf("%s: %v is not apparent", name, c)
		}
	}
	if c := curveOf(t, d, discriminant, CV{Apparent: true}); c.Apparent {
		t.Errorf("with no leak, got %v", c)
	}
}

func curveOf(t *testing.T, d *data.Dataset, trainer data.Trainer, options CV) *roc.Curve {
	return must(roc.NewContext(t.Context(), must(CrossValidate(t.Context(), d, trainer, options)), roc.Options{}))
}

func TestTheFoldsNotesReachEveryResult(t *testing.T) {
	d := must(data.New(drawn(1, 60, 30, 1, 1)))
	noting := func(_ context.Context, train *data.Dataset) (data.Classifier, error) {
		return scorer(func(d *data.Dataset) data.Scores {
			s := must(d.Scores("x1"))
			if first := train.Parts().Row[0]; first == 0 {
				s.Notes = []string{"R-hat is 1.3."}
			}
			return s
		}), nil
	}
	c := curveOf(t, d, noting, CV{Folds: 5})
	results := [][]string{
		c.Notes,
		must(c.Binormal(t.Context())).Notes,
		must(c.Bootstrap(t.Context(), 100, 1)).Notes,
		must(roc.AverageTPF(c, c)).Notes,
		must(roc.Compare(t.Context(), curveOf(t, d, discriminant, CV{}), c, roc.Comparison{})).Notes,
	}
	for k, notes := range results {
		if !slices.Contains(notes, "In 4 of 5 folds: R-hat is 1.3.") {
			t.Errorf("result %d has the notes %q", k, notes)
		}
	}
	got := CountNotes([][]string{{"R-hat is 1.3.", "x1 is constant."}, {"R-hat is 1.25.", "x2 is constant."}, nil})
	want := []string{
		"In 2 of 3 folds: R-hat is 1.3.", "In 1 of 3 folds: x1 is constant.",
		"In 1 of 3 folds: x2 is constant.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

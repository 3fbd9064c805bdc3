package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestResultsAndFailuresDoNotDependOnWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		ctx := WithWorkers(t.Context(), workers)
		squares, err := Map(ctx, 5, func(_ context.Context, i int) (int, error) { return i * i, nil })
		if err != nil || !slices.Equal(squares, []int{0, 1, 4, 9, 16}) {
			t.Errorf("%d workers: %v, %v", workers, squares, err)
		}
		err = For(ctx, 1000, func(_ context.Context, i int) error {
			if i >= 3 {
				time.Sleep(time.Duration(10-i) * time.Millisecond)
				return fmt.Errorf("at %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "at 3" {
			t.Errorf("%d workers: %v", workers, err)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != 0 {
			t.Errorf("recovered %v", got)
		}
	}()
	t.Error(For(WithWorkers(t.Context(), 4), 100, func(_ context.Context, i int) error { panic(i) }))
}

func TestCancellingStopsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := For(ctx, 1<<40, func(context.Context, int) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOnlyTheOutermostLongTaskIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reports []Progress
		ctx := WithProgress(t.Context(), func(p Progress) { reports = append(reports, p) })
		Begin(ctx, "quick", 1).End()
		outer := Begin(ctx, "outer", 4)
		inner := Begin(ctx, "inner", 9)
		inner.Advance(9)
		inner.End()
		outer.Advance(1)
		time.Sleep(reportEvery + time.Millisecond)
		outer.End()
		want := []Progress{{"outer", 1, 4, reportEvery, false}, {"outer", 1, 4, reportEvery + time.Millisecond, true}}
		if !slices.Equal(reports, want) || reports[0].Remaining() != 3*reportEvery {
			t.Errorf("got %+v", reports)
		}
	})
}

package feed

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/threatlist"
)

const (
	// rebuildTime is the time of the daily rebuild, after midnight UTC.
	rebuildTime = 4*time.Hour + 30*time.Minute
	// The wait after a failed rebuild doubles between these. A changed list ends it.
	firstRetry, lastRetry = 5 * time.Second, time.Hour
	// quickSeconds is the length of a rebuild that is not worth shortening.
	quickSeconds = 10
	pollEvery    = time.Second
)

var (
	errOutage = errors.New("the resolver does not answer, so names keep their last state")
	errEmpty  = errors.New("no listed name resolves, which points to a filtering resolver; any earlier feed stays")
)

// Summary counts the names of one rebuild.
type Summary struct {
	Listed, Resolving int
	// Unanswered names got neither an address nor a denial, and kept their last state.
	Unanswered int
}

// Progress is called for each of total names once it is looked up, from several goroutines.
type Progress func(total int)

// Run rebuilds the feed each day, at once if that was missed, and whenever a
// list changes, until ctx ends. Among nodes that share a store only one does.
func (f *Feed) Run(ctx context.Context) {
	var failedLists string
	var retryAt time.Time
	wait := firstRetry
	for {
		lists, err := f.cfg.Lists.Installed(ctx)
		versions := versionsOf(lists)
		if versions != failedLists || time.Now().After(retryAt) {
			if err == nil && f.obstacle(lists) == nil {
				err = f.rebuildIfDue(ctx, lists)
			}
			if err != nil && ctx.Err() == nil {
				f.cfg.Logger.Warn("phishing feed not fully rebuilt", "error", err)
				failedLists, retryAt, wait = versions, time.Now().Add(wait), min(2*wait, lastRetry)
			} else {
				wait = firstRetry
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
		}
	}
}

func (f *Feed) rebuildIfDue(ctx context.Context, lists []threatlist.Installed) error {
	db, err := f.cfg.Store(ctx)
	if err != nil {
		return err
	}
	var old *Edition
	return sources.WhenDue(ctx, db, Name, func() (due bool, err error) {
		old, err = f.latest(ctx)
		return old.stale(time.Now()) || old.Lists != versionsOf(lists), err
	}, func() error {
		summary, err := f.rebuild(ctx, db, lists, old, old.stale(time.Now()), nil)
		if err == nil {
			f.cfg.Logger.Info("phishing feed rebuilt", "listed", summary.Listed, "resolving", summary.Resolving, "unanswered", summary.Unanswered)
		}
		return err
	})
}

// stale reports whether the time of a daily rebuild has passed since e was checked.
func (e *Edition) stale(now time.Time) bool {
	return e.CheckedAt.Before(now.Add(-rebuildTime).Truncate(24 * time.Hour).Add(rebuildTime))
}

// latest returns what is in the store now, or an empty edition.
func (f *Feed) latest(ctx context.Context) (*Edition, error) {
	f.current.Expire()
	c, err := f.current.Get(ctx)
	if err == nil {
		return c.Value, nil
	}
	if errors.Is(err, sources.ErrMissing) {
		err = nil
	}
	return &Edition{}, err
}

func versionsOf(lists []threatlist.Installed) (versions string) {
	for _, list := range lists {
		versions += list.Version
	}
	return versions
}

// Rebuild looks up every listed name now. progress may be nil.
func (f *Feed) Rebuild(ctx context.Context, progress Progress) (Summary, error) {
	lists, err := f.cfg.Lists.Installed(ctx)
	if err == nil {
		err = f.obstacle(lists)
	}
	if err != nil {
		return Summary{}, err
	}
	db, err := f.cfg.Store(ctx)
	if err != nil {
		return Summary{}, err
	}
	old, err := f.latest(ctx)
	if err != nil {
		return Summary{}, err
	}
	return f.rebuild(ctx, db, lists, old, true, progress)
}

// rebuild looks up all names or, to save time, only those that old has no answer for.
func (f *Feed) rebuild(ctx context.Context, db *store.DB, lists []threatlist.Installed, old *Edition, all bool, progress Progress) (Summary, error) {
	var names []string
	for _, list := range lists {
		names = slices.AppendSeq(names, list.Value.Names())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	all = all || len(names) <= quickSeconds*f.cfg.Rate
	rows := make([]sortedlines.Row, len(names))
	var ask []*sortedlines.Row
	for i, name := range names {
		state, known := old.rows.Get(name)
		if rows[i] = (sortedlines.Row{Key: name, Value: state}); all || !known {
			ask = append(ask, &rows[i])
		}
	}
	started := time.Now()
	summary := Summary{Listed: len(rows)}
	var trouble error
	summary.Unanswered, trouble = f.resolveAll(ctx, ask, progress)
	if ctx.Err() != nil {
		return summary, ctx.Err()
	}
	edition := &Edition{BuiltAt: time.Now(), CheckedAt: old.CheckedAt, Lists: versionsOf(lists)}
	if all && trouble == nil {
		edition.CheckedAt = started
	}
	rows = slices.DeleteFunc(rows, func(row sortedlines.Row) bool { return row.Value == "" })
	for _, row := range rows {
		if row.Value == resolves {
			summary.Resolving++
		}
	}
	var err error
	if summary.Resolving > 0 {
		err = f.publish(ctx, db, edition, rows, summary.Resolving)
	} else if trouble == nil {
		trouble = errEmpty
	}
	if err == nil && trouble != nil {
		err = errors.Join(trouble, db.FailSource(ctx, Name, time.Now(), trouble.Error()))
	}
	return summary, err
}

func (f *Feed) publish(ctx context.Context, db *store.DB, edition *Edition, rows []sortedlines.Row, resolving int) error {
	header, err := json.Marshal(edition)
	if err != nil {
		return err
	}
	body, _ := sortedlines.Build(rows)
	defer f.current.Expire()
	row := store.Source{Name: Name, Entries: resolving, Origin: "threat lists", CheckedAt: edition.CheckedAt}
	_, err = db.PutSource(ctx, row, slices.Concat(header, []byte{'\n'}, body))
	return err
}

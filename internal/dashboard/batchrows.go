package dashboard

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sitelens/internal/batch"
	"sitelens/internal/scored"
	"sitelens/internal/store"
)

// rowsPerRefreshSecond slows the refresh of a large batch, since each reads all its rows.
const rowsPerRefreshSecond = 10_000

type batchView struct {
	store.Batch
	Topics, Filtering []categoryCount
	Matches           *paged[batch.Row]
	Curl              string
}

// Progress is the share of rows that have an outcome, rounded down so that 100% means all.
func (v batchView) Progress() float64 {
	return float64(100*(v.Total-v.Pending())/max(v.Total, 1)) / 100
}

// Took is how long a finished batch ran, in words.
func (v batchView) Took() string {
	return strings.TrimSpace(humanize.RelTime(v.CreatedAt, v.CreatedAt.Add(max(v.FinishedAt.Sub(v.CreatedAt), time.Second)), "", ""))
}

type categoryCount struct {
	Name string
	Rows int
	// Share is of the largest count.
	Share float64
}

func (d *dashboard) batchPage(r *request) error {
	b, err := d.Batches.Get(r.ctx, r.Account.ID, r.pathID())
	if err != nil {
		return err
	}
	view := batchView{Batch: b, Matches: newPaged[batch.Row](r)}
	view.Curl = apiCall{"/v1/batch/" + b.ID + "/results", url.Values{"format": {"csv"}}}.curl(r.BaseURL, keyVariable)
	words, status, wantTopic, wantFiltering := searchOf(r), r.Field("status"), r.Field("topic"), r.Field("filtering")
	topics, filterings := map[string]int{}, map[string]int{}
	for row, err := range d.Batches.Rows(r.ctx, b) {
		if err != nil {
			return err
		}
		topic, filtering := firstTier(row.Categories), firstTier(row.Filtering)
		topics[topic]++
		filterings[filtering]++
		if allows(status, row.Status) && allows(wantTopic, topic) && allows(wantFiltering, filtering) && words.finds(rowTexts(row)...) {
			view.Matches.add(row)
		}
	}
	view.Topics, view.Filtering = ranked(topics), ranked(filterings)
	r.follow(!b.Finished())
	r.RefreshSeconds *= 1 + b.Total/rowsPerRefreshSecond
	return r.show("batch", cmp.Or(b.Name, "Batch"), view)
}

func allows(filter, value string) bool { return filter == "" || filter == value }

// firstTier is the broadest tier of a row's best category, or "".
func firstTier(categories []scored.Category) string {
	if len(categories) == 0 {
		return ""
	}
	return tiersOf(categories[0].Name)[0]
}

func rowTexts(row batch.Row) []string {
	texts := []string{row.Domain}
	for _, c := range slices.Concat(row.Categories, row.Filtering) {
		texts = append(texts, c.Name)
	}
	if row.Error != nil {
		texts = append(texts, row.Error.Message)
	}
	return texts
}

func ranked(counts map[string]int) (ranking []categoryCount) {
	delete(counts, "")
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, name := range names {
		ranking = append(ranking, categoryCount{name, counts[name], share(counts[name], counts[names[0]])})
	}
	return ranking
}

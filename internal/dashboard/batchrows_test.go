package dashboard

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"sitelens/internal/batch"
	"sitelens/internal/scored"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
	"sitelens/internal/user"
)

// The batch page reads every row for its charts and filters, so it is the slowest one.
func BenchmarkBatchPage(b *testing.B) {
	db := storetest.SQLite(b)
	owner := storetest.Account(b, db, "owner")
	d := &dashboard{Config: Config{Batches: batch.New(db, batch.Config{
		Categorize: func(context.Context, store.Batch, string) (batch.Result, error) {
			return batch.Result{Categories: []scored.Category{{Name: "Sports > Soccer"}, {Name: "Events"}}, Filtering: []scored.Category{{Name: "News/Media"}}}, nil
		},
	})}}
	for _, rows := range []int{batch.MaxRows / 10, batch.MaxRows} {
		inputs := make([]string, rows)
		for i := range inputs {
			inputs[i] = fmt.Sprintf("site%d.example", i)
		}
		created, err := d.Batches.Create(b.Context(), batch.Request{AccountID: owner.ID, Inputs: inputs})
		testenv.Check(b, err)
		stop := storetest.Work(b, db, d.Batches.Queues()...)
		testenv.Eventually(b, "the batch is finished", func() bool {
			found, _ := d.Batches.Get(b.Context(), owner.ID, created.ID)
			return found.Finished()
		})
		stop()
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				w, raw := httptest.NewRecorder(), httptest.NewRequest("GET", "/?q=soccer", nil)
				raw.SetPathValue("id", created.ID)
				testenv.Check(b, d.batchPage(&request{raw: raw, w: w, ctx: b.Context(), Session: user.Session{Account: owner}}))
				if !strings.Contains(w.Body.String(), "1 to 50 of "+number(rows)) {
					b.Fatal("the page does not list the rows")
				}
			}
		})
	}
}

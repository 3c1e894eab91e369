package store_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

func backUp(t *testing.T, db *store.DB) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup.db")
	testenv.Check(t, db.Backup(t.Context(), path))
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the backup left %v", files)
	}
	data, err := os.ReadFile(path)
	testenv.Check(t, err)
	return data
}

func TestBackupRestoresIntoEitherDatabase(t *testing.T) {
	storetest.Each(t, func(t *testing.T, source *store.DB) {
		ctx := t.Context()
		owner := storetest.Account(t, source, "Tea & <cake> é")
		owner.Feed = true
		rows := make([]store.BatchRow, 300)
		for i := range rows {
			rows[i] = store.BatchRow{Number: i, Lane: i % 7, Input: []string{"a.example", "", "nul\x00\xff"}[i%3]}
		}
		testenv.Check(t, source.Write(ctx, func(tx *store.Tx) error {
			return errors.Join(tx.UpdateAccount(ctx, owner),
				tx.InsertBatch(ctx, store.Batch{ID: "b", AccountID: owner.ID, Total: len(rows), CreatedAt: time.Now()}, rows),
				tx.Enqueue(ctx, store.Job{Queue: "q", Ref: "unfinished work"}))
		}))
		wantRows, err := source.BatchRows(ctx, "b", 0, 1000)
		testenv.Check(t, err)
		backup := backUp(t, source)

		storetest.Each(t, func(t *testing.T, target *store.DB) {
			ctx := t.Context()
			storetest.Account(t, target, "in the way")
			if err := target.Restore(ctx, bytes.NewReader(backup), false); !errors.Is(err, store.ErrNotEmpty) {
				t.Fatalf("over an account: %v", err)
			}
			testenv.Check(t, target.Restore(ctx, bytes.NewReader(backup), true))
			if got, err := target.Accounts(ctx); !reflect.DeepEqual(got, []store.Account{owner}) {
				t.Errorf("accounts = %+v, %v", got, err)
			}
			if got, err := target.BatchRows(ctx, "b", 0, 1000); len(got) != len(rows) || !reflect.DeepEqual(got, wantRows) {
				t.Errorf("%d rows differ, %v", len(got), err)
			}
			var ref atomic.Value
			storetest.Work(t, target, store.Queue{Name: "q", Workers: 1, Handle: func(_ context.Context, r string) error {
				ref.Store(r)
				return nil
			}})
			testenv.Eventually(t, "the job runs", func() bool { return ref.Load() == "unfinished work" })
		})
	})
}

func TestBadBackupChangesNothing(t *testing.T) {
	db := storetest.SQLite(t)
	storetest.Account(t, db, "acme")
	good := backUp(t, db)
	for name, data := range map[string][]byte{"empty": nil, "text": []byte("domain\na.example\n"), "cut short": good[:len(good)/2]} {
		if err := db.Restore(t.Context(), bytes.NewReader(data), true); err == nil {
			t.Errorf("%s: restored", name)
		}
		if _, err := db.AccountByName(t.Context(), "acme"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

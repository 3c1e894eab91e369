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
	testenv.Check(t, db.Backup(t.Context(), path, nil))
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the backup left %v", files)
	}
	data, err := os.ReadFile(path)
	testenv.Check(t, err)
	return data
}

func restore(t *testing.T, db *store.DB, data []byte, replace bool) error {
	backup, err := store.OpenBackup(t.Context(), bytes.NewReader(data))
	if err != nil {
		return err
	}
	return errors.Join(db.Restore(t.Context(), backup, replace), backup.Close())
}

func TestRestoreSparesAStoreWithNoAccount(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		empty := backUp(t, db)
		testenv.Check(t, restore(t, db, empty, false))
		_, err := db.PutSource(t.Context(), store.Source{Name: "blocklist"}, []byte("imported"))
		testenv.Check(t, err)
		if err := restore(t, db, empty, false); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("over an imported list: %v", err)
		}
	})
}

func TestAttachmentOfSeveralChunksComesBack(t *testing.T) {
	want, path := bytes.Repeat([]byte("0123456"), 1<<20), filepath.Join(t.TempDir(), "backup.db")
	testenv.Check(t, storetest.SQLite(t).Backup(t.Context(), path, bytes.NewReader(want)))
	data, err := os.ReadFile(path)
	testenv.Check(t, err)
	backup, err := store.OpenBackup(t.Context(), bytes.NewReader(data))
	testenv.Check(t, err)
	defer backup.Close()
	var got bytes.Buffer
	if err := backup.WriteAttachment(t.Context(), &got); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("%d of %d bytes, %v", got.Len(), len(want), err)
	}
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
			if err := restore(t, target, backup, false); !errors.Is(err, store.ErrNotEmpty) {
				t.Fatalf("over an account: %v", err)
			}
			testenv.Check(t, restore(t, target, backup, true))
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
		if err := restore(t, db, data, true); err == nil {
			t.Errorf("%s: restored", name)
		}
		if _, err := db.AccountByName(t.Context(), "acme"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

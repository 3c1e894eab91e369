package dashboard

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/batch"
	"sitelens/internal/lookup"
	"sitelens/internal/server"
	"sitelens/internal/store"
	"sitelens/internal/wire"
)

func (d *dashboard) addBatches() {
	d.page("batches", members, d.batchesPage)
	d.form("batches/upload", members, d.uploadBatch, d.batchesPage)
	d.page("batches/{id}", members, d.batchPage)
	d.page("batches/{id}/csv", members, d.downloadBatch)
	d.form("batches/{id}/cancel", members, d.cancelBatch, d.batchPage)
}

func (d *dashboard) batchesPage(r *request) error {
	batches, err := d.Batches.List(r.ctx, r.Account.ID, newestFirst(r))
	if err != nil {
		return err
	}
	r.follow(slices.ContainsFunc(batches, func(b store.Batch) bool { return !b.Finished() }))
	return r.show("batches", "Batches", struct {
		Batches           []store.Batch
		MaxRows, MaxBytes int
	}{batches, batch.MaxRows, server.MaxUploadBytes})
}

func (d *dashboard) uploadBatch(r *request) error {
	caller, err := d.Accounts.CallerFor(r.ctx, r.Account.ID)
	if err == nil {
		err = caller.Admit(account.Batch)
	}
	if err != nil {
		return err
	}
	list, name, err := uploadedList(r)
	if err != nil {
		return err
	}
	inputs, err := batch.ReadInputs(list, r.Field("column"))
	if err != nil {
		return err
	}
	created, err := d.Batches.Create(r.ctx, batch.Request{AccountID: r.Account.ID, Inputs: inputs, Name: name, BaseURL: r.BaseURL})
	if err != nil {
		return err
	}
	return r.redirect("batches/" + created.ID)
}

// uploadedList returns the form's file or its pasted lines.
func uploadedList(r *request) (list io.Reader, name string, err error) {
	file, header, err := r.raw.FormFile("file") // in memory, so it needs no closing
	noFile, pasted := errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart), r.Field("list")
	switch {
	case noFile && pasted == "":
		return nil, "", lookup.Invalid("choose a file, or paste a list")
	case noFile:
		return strings.NewReader(pasted), "Pasted list", nil
	case err != nil:
		return nil, "", err
	case pasted != "":
		return nil, "", lookup.Invalid("give a file or a pasted list, not both")
	}
	return file, header.Filename, nil
}

func (d *dashboard) cancelBatch(r *request) error {
	b, err := d.Batches.Cancel(r.ctx, r.Account.ID, r.pathID())
	if err == nil && b.Status == store.BatchCompleted {
		return r.redirect("batches/" + b.ID)
	}
	return r.finish(err, "batches/"+b.ID, batchCancelled)
}

func (d *dashboard) downloadBatch(r *request) error {
	b, err := d.Batches.Get(r.ctx, r.Account.ID, r.pathID())
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	r.w.Header().Set("Content-Disposition", `attachment; filename="`+b.ID+`.csv"`)
	if err := d.Batches.WriteCSV(r.ctx, r.w, b); err != nil {
		wire.TraceOf(r.ctx).Fault = err
		panic(http.ErrAbortHandler) // so that the browser reports a failed download
	}
	return nil
}

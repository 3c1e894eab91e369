package sources

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"sitelens/internal/store"
)

const (
	// stallLimit ends a download that has sent nothing for this long.
	stallLimit = time.Minute
	// PhishTank turns away agents that do not describe themselves.
	userAgent = "sitelens/1.0 (self-hosted website categorization; data refresh)"
)

var errStalled = errors.New("the server stopped sending")

// PullOptions adjusts one pull.
type PullOptions struct {
	// Force downloads a copy that has not changed, and accepts one that has shrunk by over half.
	Force bool
	// Progress, if set, wraps the body. size is -1 if the server does not say.
	Progress func(body io.Reader, size int64) io.Reader
}

// Pull downloads a source if it has changed. After a failure the last good
// copy stays, and List shows the reason.
func (m *Manager) Pull(ctx context.Context, name string, opts PullOptions) (Outcome, error) {
	e, db, err := m.open(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	address, own := m.address(e)
	switch {
	case address == "":
		return Outcome{}, fmt.Errorf("it has no public address: give --source-url %s=URL, or run %s", e.Name, e.installCommand())
	case !own && m.cfg.Network.Offline():
		return Outcome{}, fmt.Errorf("--offline forbids its publisher's address: give --source-url %s=URL, or import a file", e.Name)
	}
	outcome, err := m.download(ctx, db, e, address, opts)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which may hold a key
	}
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, db.FailSource(ctx, e.Name, time.Now(), err.Error()))
	}
	return outcome, err
}

func (m *Manager) download(ctx context.Context, db *store.DB, e *entry, address string, opts PullOptions) (Outcome, error) {
	old, err := db.Source(ctx, e.Name)
	if err != nil {
		return Outcome{}, err
	}
	if opts.Force || old.OriginKey != originKey(address) || old.Format != e.Format {
		old = store.Source{} // so that the request is not conditional
	}
	dir, err := os.MkdirTemp("", "sitelens-pull-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, e.Name)
	row, modified, err := m.fetch(ctx, address, old, file, opts)
	switch {
	case err != nil:
		return Outcome{}, err
	case !modified:
		defer e.handle.Expire()
		return Outcome{Entries: old.Entries, Rejected: old.Rejected}, db.ConfirmSource(ctx, e.Name, time.Now())
	}
	return e.install(ctx, db, row, []string{file}, opts.Force)
}

// fetch saves address as file, unless it is unchanged since old.
func (m *Manager) fetch(ctx context.Context, address string, old store.Source, file string, opts PullOptions) (row store.Source, modified bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer stall.Stop()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return row, false, err
	}
	for name, value := range map[string]string{"User-Agent": userAgent, "If-None-Match": old.ETag, "If-Modified-Since": old.LastModified} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	res, err := m.cfg.Network.Trusted().Do(req)
	if err != nil {
		return row, false, err
	}
	defer res.Body.Close()
	if res.StatusCode == http.StatusNotModified && old.Version != "" {
		return row, false, nil
	}
	if res.StatusCode != http.StatusOK {
		return row, false, fmt.Errorf("%s answered HTTP %d", req.URL.Host, res.StatusCode)
	}
	row = store.Source{Origin: req.URL.Host, OriginKey: originKey(address), ETag: res.Header.Get("ETag"), LastModified: res.Header.Get("Last-Modified")}
	var body io.Reader = metered{watched{res.Body, stall}, new(int64)}
	if opts.Progress != nil {
		body = opts.Progress(body, res.ContentLength)
	}
	// Without a length or chunks, a broken connection looks like the end.
	unframed := res.ProtoMajor == 1 && res.ContentLength < 0 && len(res.TransferEncoding) == 0 && !res.Uncompressed
	if err := save(file, body, unframed); err != nil {
		return row, false, fmt.Errorf("the download broke off: %w", err)
	}
	return row, true, nil
}

func save(file string, r io.Reader, unframed bool) error {
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, r)
	if err = errors.Join(err, f.Close()); err == nil && unframed && endsMidLine(file) {
		return errors.New("it ends in the middle of a line")
	}
	return err
}

// watched puts off its timer at each read.
type watched struct {
	r     io.Reader
	timer *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.timer.Reset(stallLimit)
	return w.r.Read(p)
}

func originKey(address string) string {
	sum := sha256.Sum256([]byte(address))
	return hex.EncodeToString(sum[:8])
}

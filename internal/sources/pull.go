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
	"strings"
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
		failure := strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\x00", ""), "?")
		err = errors.Join(err, db.FailSource(ctx, e.Name, time.Now(), failure))
	}
	return outcome, err
}

func (m *Manager) download(ctx context.Context, db *store.DB, e *entry, address string, opts PullOptions) (Outcome, error) {
	old, err := db.Source(ctx, e.Name)
	if err != nil {
		return Outcome{}, err
	}
	if opts.Force || old.OriginKey != originKey(address) || old.Format != e.Format {
		old = store.Source{} // nothing to compare with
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
		return Outcome{Entries: old.Entries}, db.ConfirmSource(ctx, e.Name, time.Now())
	}
	// A publisher's own export can break off too, and only its size tells.
	return e.install(ctx, db, row, []string{file}, (old.Entries+1)/2)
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
	size, err := io.Copy(f, r)
	if err == nil && unframed && size > 0 && endsMidLine(f, size) {
		err = errors.New("it ends in the middle of a line")
	}
	return errors.Join(err, f.Close())
}

// endsMidLine is false for archives and JSON, whose readers notice a missing end.
func endsMidLine(f io.ReaderAt, size int64) bool {
	head, last := make([]byte, min(size, 512)), make([]byte, 1)
	_, headErr := f.ReadAt(head, 0)
	_, lastErr := f.ReadAt(last, size-1)
	return headErr != nil || lastErr != nil || (strings.HasPrefix(http.DetectContentType(head), "text/") && !strings.ContainsAny(string(last), "\r\n}]"))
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

package formapi

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"sitelens/internal/account"
	"sitelens/internal/feed"
	"sitelens/internal/lookup"
	"sitelens/internal/wire"
)

// AddFeed serves the phishing feed to accounts that subscribe to it. It costs no credit.
func (a *API) AddFeed(f *feed.Feed) {
	download := func(ctx context.Context, c *wire.Call) (any, error) {
		if c.Params["action"] != "download_phishing" {
			return nil, lookup.Invalid("action must be download_phishing")
		}
		edition, err := f.Current(ctx)
		if errors.Is(err, feed.ErrNotBuilt) {
			return nil, &wire.Problem{Status: http.StatusServiceUnavailable, Code: wire.Unavailable, Reason: "feed_not_built", Message: err.Error()}
		}
		return feedFile{edition}, err
	}
	a.handle("/api/database/{$}", account.Feed, download)
	a.handle("/api/database", account.Feed, download)
}

type feedFile struct{ *feed.Edition }

func (f feedFile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	packed, digest := f.Gzip()
	h := w.Header()
	h.Set("ETag", `W/"`+digest+`"`) // weak, since it stands for both encodings
	h.Set("Last-Modified", f.BuiltAt.UTC().Format(http.TimeFormat))
	h.Set("Cache-Control", "private, no-cache")
	h.Add("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("If-None-Match"), digest) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	h.Set("Content-Type", "text/csv; charset=utf-8")
	h.Set("Content-Disposition", `attachment; filename="phishing-domains.csv"`)
	// A write fails only when the client has left.
	if acceptsGzip(r) {
		h.Set("Content-Encoding", "gzip")
		h.Set("Content-Length", strconv.Itoa(len(packed)))
		_, _ = w.Write(packed)
		return
	}
	_ = f.WriteCSV(w)
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(r.Header.Get("Accept-Encoding")), " ", ""), ",") {
		if name, weight, weighted := strings.Cut(coding, ";q="); name == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

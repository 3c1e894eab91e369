package sources_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitelens/internal/sources"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

// words is a source of words, whose built-in address is never reached offline.
func words(m *sources.Manager) *sources.Handle[[]string] {
	return sources.Register(m, sources.Source[[]string]{
		Info:  sources.Info{Name: "words", URL: "http://127.0.0.1:1/words"},
		Load:  func(data []byte) ([]string, error) { return strings.Fields(string(data)), nil },
		Count: func(all []string) int { return len(all) },
	})
}

func current(t *testing.T, h *sources.Handle[[]string]) string {
	t.Helper()
	c, err := h.Get(t.Context())
	if err != nil && !errors.Is(err, sources.ErrMissing) {
		t.Fatal(err)
	}
	return strings.Join(c.Value, " ")
}

func status(t *testing.T, m *sources.Manager) sources.Status {
	t.Helper()
	all, err := m.List(t.Context())
	testenv.Check(t, err)
	return all[0]
}

type publisher struct {
	urls     map[string]string
	handler  atomic.Pointer[http.HandlerFunc]
	requests atomic.Int64
}

func newPublisher(t *testing.T, body string) *publisher {
	p := &publisher{}
	p.serve(text(body))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
		(*p.handler.Load())(w, r)
	}))
	t.Cleanup(server.Close)
	p.urls = map[string]string{"words": server.URL + "/secret-key/words"}
	return p
}

func (p *publisher) serve(h http.HandlerFunc) { p.handler.Store(&h) }

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }
}

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, s)
	w.Close()
	return b.String()
}

func TestEveryNodeFollowsTheStore(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		one, other := sourcestest.On(t, storetest.Open(t, cfg), nil), sourcestest.On(t, storetest.Open(t, cfg), nil)
		here, there := words(one), words(other)
		if _, err := there.Get(t.Context()); !errors.Is(err, sources.ErrMissing) || !strings.Contains(err.Error(), "sitelens data pull words") {
			t.Fatalf("before any copy: %v", err)
		}
		for _, contents := range []string{"a b", strings.Repeat("several chunks ", 200_000) + "end", "c"} {
			sourcestest.Import(t, one, "words", contents)
			if current(t, here) != contents {
				t.Error("the importing process does not see its copy at once")
			}
			testenv.Eventually(t, "the other node swaps", func() bool { return current(t, there) == contents })
		}
		testenv.Check(t, one.Remove(t.Context(), "words"))
		testenv.Eventually(t, "the other node drops it", func() bool { return current(t, there) == "" })
	})
}

func TestBadDownloadKeepsTheLastCopy(t *testing.T) {
	const good = "a b c d e f"
	p := newPublisher(t, good)
	m := sourcestest.On(t, storetest.SQLite(t), p.urls)
	h := words(m)
	_, err := m.Pull(t.Context(), "words", sources.PullOptions{})
	testenv.Check(t, err)
	checked := status(t, m).Copy.CheckedAt
	packed := gzipped(strings.Repeat("g h i j k l ", 500))

	for want, handler := range map[string]http.HandlerFunc{
		"HTTP 509":   func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "g h i j k l", 509) },
		"no entries": text(" \n"),
		"web page":   text("<!DOCTYPE html><p>Sign in to the hotel network to go on"),
		"cut short":  text(packed[:len(packed)-4]),
		"under half": text("a b"),
		"EOF":        func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			io.WriteString(w, "g h i j k l")
		},
		"middle of a line": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Transfer-Encoding", "identity") // no length: only the closing connection ends it
			io.WriteString(w, "g h i j k l\nm n")
		},
	} {
		p.serve(handler)
		_, err := m.Pull(t.Context(), "words", sources.PullOptions{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret-key") {
			t.Fatalf("want an error with %q and without the URL, got %v", want, err)
		}
		if s := status(t, m); current(t, h) != good || !s.Copy.CheckedAt.Equal(checked) || !strings.Contains(s.Copy.Failure, want) {
			t.Errorf("%s: the copy is %q, with %+v", want, current(t, h), s.Copy)
		}
	}
	p.serve(text("a b"))
	_, err = m.Pull(t.Context(), "words", sources.PullOptions{Force: true})
	if s := status(t, m); err != nil || current(t, h) != "a b" || s.Copy.Failure != "" || strings.Contains(s.Copy.Origin, "secret-key") {
		t.Errorf("forced: %v, %+v", err, s.Copy)
	}
}

func TestPullIsConditional(t *testing.T) {
	for header, value := range map[string]string{"ETag": `"1"`, "Last-Modified": "Mon, 02 Jan 2006 15:04:05 GMT"} {
		p := newPublisher(t, "")
		p.serve(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("If-None-Match")+r.Header.Get("If-Modified-Since") == value {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			w.Header().Set(header, value)
			io.WriteString(w, strings.Repeat("a ", int(p.requests.Load())))
		})
		m := sourcestest.On(t, storetest.SQLite(t), p.urls)
		words(m)
		for _, changed := range []bool{true, false} {
			if got, err := m.Pull(t.Context(), "words", sources.PullOptions{}); err != nil || got.Changed != changed || got.Entries != 1 {
				t.Errorf("%s: %+v, %v", header, got, err)
			}
		}
	}
}

func TestArchivesAndFolders(t *testing.T) {
	var zipped, tarred bytes.Buffer
	z, archive := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for _, name := range []string{"list/.DS_Store", "list/words.txt", "__MACOSX/words.txt"} {
		w, _ := z.Create(name)
		io.WriteString(w, "a b")
		archive.WriteHeader(&tar.Header{Name: "./" + name, Size: 3})
		io.WriteString(archive, "a b")
	}
	archive.WriteHeader(&tar.Header{Name: "alias", Typeflag: tar.TypeSymlink, Linkname: "list"})
	z.Close()
	archive.Close()
	for _, path := range []string{
		sourcestest.File(t, "w.zip", zipped.String()), sourcestest.File(t, "w.tgz", gzipped(tarred.String())),
		sourcestest.File(t, "w.gz", gzipped("a b")), filepath.Dir(sourcestest.File(t, "w.txt", "a b")),
	} {
		m := sourcestest.Manager(t)
		h := words(m)
		if _, err := m.Import(t.Context(), "words", path); err != nil || current(t, h) != "a b" {
			t.Errorf("%s: %q, %v", path, current(t, h), err)
		}
	}
}

func run(t *testing.T, managers ...*sources.Manager) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, m := range managers {
		running.Go(func() { m.Run(ctx) })
	}
	t.Cleanup(func() { cancel(); running.Wait() })
}

func TestOneNodeDownloads(t *testing.T) {
	storetest.EachConfig(t, func(t *testing.T, cfg store.Config) {
		p := newPublisher(t, "")
		p.serve(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(100 * time.Millisecond)
			io.WriteString(w, "a")
		})
		one, other := sourcestest.On(t, storetest.Open(t, cfg), p.urls), sourcestest.On(t, storetest.Open(t, cfg), p.urls)
		here, there := words(one), words(other)
		run(t, one, other)
		testenv.Eventually(t, "both have it", func() bool { return current(t, here)+current(t, there) == "aa" && !status(t, one).Refreshing })
		if n := p.requests.Load(); n != 1 {
			t.Errorf("%d downloads", n)
		}
	})
}

func TestImportIsReplacedOnlyWhenAsked(t *testing.T) {
	p := newPublisher(t, "pulled")
	m := sourcestest.On(t, storetest.SQLite(t), p.urls)
	h := words(m)
	sourcestest.Import(t, m, "words", "mine")
	if status(t, m).Automatic {
		t.Error("a server would replace an imported copy")
	}
	run(t, m)
	testenv.Check(t, m.Refresh("words"))
	testenv.Eventually(t, "it is pulled", func() bool { return current(t, h) == "pulled" && status(t, m).Automatic })
}

func TestOfflineLeavesPublishersAlone(t *testing.T) {
	m := sourcestest.Manager(t)
	words(m)
	if _, err := m.Pull(t.Context(), "words", sources.PullOptions{}); err == nil || !strings.Contains(err.Error(), "--offline") || status(t, m).Automatic {
		t.Errorf("got %v", err)
	}
}

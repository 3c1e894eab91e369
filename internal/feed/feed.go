// Package feed keeps the phishing feed: the names on the threat lists that still resolve.
package feed

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/threatlist"
)

// Name is the feed's name among the stored copies.
const Name = "feed"

// DefaultRate stays under the 1,500 queries a second that Google Public DNS allows one address.
const DefaultRate = 1000

// ErrNotBuilt is wrapped by the error for a feed that does not exist yet. Its text says why.
var ErrNotBuilt = errors.New("the phishing feed has not been built yet")

// Config holds what a Feed works with.
type Config struct {
	Sources *sources.Manager
	Store   func(context.Context) (*store.DB, error)
	Lists   *threatlist.Set
	// Resolver is nil if names may not be looked up.
	Resolver *net.Resolver
	// Rate is the most DNS look-ups a second. Too high a rate gets the server
	// throttled by its resolver; too low a one makes a rebuild last hours.
	Rate   int
	Logger *slog.Logger
}

// Feed builds and serves the feed. It is safe for concurrent use.
type Feed struct {
	cfg     Config
	current *sources.Handle[*Edition]
}

// New returns a Feed. It opens nothing.
func New(cfg Config) *Feed {
	cfg.Rate = cmp.Or(max(cfg.Rate, 0), DefaultRate)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	return &Feed{cfg: cfg, current: sources.Follow(cfg.Sources, sources.Source[*Edition]{Info: sources.Info{Name: Name}, Load: load})}
}

// Current returns the latest edition.
func (f *Feed) Current(ctx context.Context) (*Edition, error) {
	c, err := f.current.Get(ctx)
	if !errors.Is(err, sources.ErrMissing) {
		return c.Value, err
	}
	lists, err := f.cfg.Lists.Installed(ctx)
	if err != nil {
		return nil, err
	}
	why := cmp.Or(f.obstacle(lists), errors.New("its names have not all been checked in DNS; try again later"))
	return nil, fmt.Errorf("%w: %w", ErrNotBuilt, why)
}

// obstacle says why no feed can be built, or is nil.
func (f *Feed) obstacle(lists []threatlist.Installed) error {
	switch {
	case len(lists) == 0:
		return errors.New("no threat list is installed: run `sitelens data pull phishing`")
	case f.cfg.Resolver == nil:
		return errors.New("with --offline, names are checked only through --resolver")
	}
	return nil
}

// The values of a name's row. A name that never got an answer has no row.
const (
	resolves = "y"
	dead     = "n"
)

// Edition is one build of the feed. It is stored as a line of JSON and then its rows.
type Edition struct {
	BuiltAt time.Time `json:"built_at"`
	// CheckedAt is when every name was last looked up.
	CheckedAt time.Time `json:"checked_at"`
	// Lists stands for the versions of the lists that it was built from.
	Lists string `json:"lists"`

	rows    sortedlines.Table
	packing sync.Once
	packed  []byte
	digest  string
}

func load(data []byte) (*Edition, error) {
	header, rows, _ := bytes.Cut(data, []byte{'\n'})
	e := &Edition{rows: rows}
	return e, json.Unmarshal(header, e)
}

// WriteCSV streams the feed. Host names need no quoting.
func (e *Edition) WriteCSV(w io.Writer) error {
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.WriteString("domain,category,dns_status\n")
	for line := range bytes.Lines(e.rows) {
		if name, ok := bytes.CutSuffix(line, []byte("\t"+resolves+"\n")); ok {
			_, _ = out.Write(name)
			_, _ = out.WriteString(",phishing/malware,resolves\n")
		}
	}
	return out.Flush()
}

// Gzip returns the compressed CSV, and a digest that changes only when the CSV does.
func (e *Edition) Gzip() (packed []byte, digest string) {
	e.packing.Do(func() {
		var buffer bytes.Buffer
		sum, zipper := sha256.New(), gzip.NewWriter(&buffer)
		_ = e.WriteCSV(io.MultiWriter(sum, zipper)) // writes to memory cannot fail
		_ = zipper.Close()
		e.packed, e.digest = buffer.Bytes(), hex.EncodeToString(sum.Sum(nil)[:16])
	})
	return e.packed, e.digest
}

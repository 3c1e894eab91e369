package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/maypok86/otter/v2"

	"sitelens/internal/lookup"
	"sitelens/internal/sources"
	"sitelens/internal/store"
	"sitelens/internal/table"
	"sitelens/internal/treematch"
)

const (
	maxFileBytes  = 32 << 20
	maxPerAccount = 50
	maxNameBytes  = 40
)

func entryOf(row store.Taxonomy) Entry {
	return Entry{Name: row.Name, Title: row.Name, Custom: true, AllAccounts: row.AccountID == "", Installed: true, Categories: row.Categories}
}

// customRows lists the account's own taxonomies, and those of the install that they do not hide.
func (s *Service) customRows(ctx context.Context, account string) ([]store.Taxonomy, error) {
	db, err := s.cfg.Store(ctx)
	if errors.Is(err, sources.ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rows, err := db.Taxonomies(ctx, account)
	return slices.CompactFunc(rows, func(a, b store.Taxonomy) bool { return a.Name == b.Name }), err
}

func (s *Service) findCustom(ctx context.Context, account, name string) (selected, error) {
	rows, err := s.customRows(ctx, account)
	if err != nil {
		return selected{}, err
	}
	i := slices.IndexFunc(rows, func(row store.Taxonomy) bool { return row.Name == name })
	if i < 0 {
		return selected{}, lookup.Invalid("there is no taxonomy %.40q: the optional ones are iptc, google, shopify and marketplace, "+
			"and `sitelens taxonomies add NAME FILE` or PUT /v1/taxonomies/NAME adds your own", name)
	}
	row := rows[i]
	held, err := s.custom.Get(ctx, row.Version, otter.LoaderFunc[string, weighed](func(ctx context.Context, _ string) (weighed, error) {
		return s.loadCustom(context.WithoutCancel(ctx), row) // other callers may be waiting for it
	}))
	if errors.Is(err, store.ErrNotFound) { // it was replaced just now
		return s.findCustom(ctx, account, name)
	}
	return selected{held.Taxonomy, "custom/" + row.Version}, err
}

func (s *Service) loadCustom(ctx context.Context, row store.Taxonomy) (w weighed, err error) {
	if row.Format > storedFormat {
		return w, errors.New("a newer sitelens stored the taxonomy " + row.Name + ": upgrade this one")
	}
	db, err := s.cfg.Store(ctx)
	if err != nil {
		return w, err
	}
	data, err := db.TaxonomyData(ctx, row)
	if err != nil {
		return w, err
	}
	w.rows = min(maxRows, strings.Count(string(data), "\t")-row.Categories+len(data)/1000)
	w.Taxonomy, err = load(data, treematch.General)
	return w, err
}

func validName(name string) bool {
	return name != "" && len(name) <= maxNameBytes && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// Put saves a table of paths under a name, in place of any that the account has
// by that name. If a line is bad, the error gives its number and nothing changes.
func (s *Service) Put(ctx context.Context, account, name string, r io.Reader) (Entry, error) {
	if name = strings.ToLower(name); !validName(name) {
		return Entry{}, lookup.Invalid("a name has up to %d letters, digits, _ and -", maxNameBytes)
	}
	if s.published[name] != nil || builtIn(name) {
		return Entry{}, lookup.Invalid("the name %s is taken by a taxonomy that sitelens knows", name)
	}
	data, count, err := readCustom(r)
	if err != nil {
		return Entry{}, lookup.Invalid("nothing was saved: %v", err)
	}
	db, err := s.cfg.Store(ctx)
	if err != nil {
		return Entry{}, err
	}
	// The account is part of the version, so that no cached result shows that another has the same file.
	sum := sha256.Sum256(append([]byte(account+"\n"), data...))
	row := store.Taxonomy{AccountID: account, Name: name, Version: hex.EncodeToString(sum[:16]), Format: storedFormat, Categories: count}
	return entryOf(row), db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.PutTaxonomy(ctx, row, data); err != nil {
			return err
		}
		rows, err := tx.Taxonomies(ctx, account)
		if own := slices.DeleteFunc(rows, func(t store.Taxonomy) bool { return t.AccountID != account }); len(own) > maxPerAccount {
			return lookup.Invalid("there can be at most %d custom taxonomies", maxPerAccount)
		}
		return err
	})
}

func readCustom(r io.Reader) (data []byte, categories int, err error) {
	file, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return nil, 0, err
	}
	if len(file) > maxFileBytes {
		return nil, 0, errors.New("the file is larger than 32 MiB")
	}
	var (
		o   outline
		bad table.BadLines
	)
	if err := readTable(file, &o, bad.Add); err != nil {
		return nil, 0, err
	}
	if bad.Count > 0 {
		return nil, 0, errors.New(bad.String())
	}
	if data, categories, err = o.encode(); err == nil {
		_, _, err = decode(data) // an id may be another category's path
	}
	return data, categories, err
}

// Delete removes a custom taxonomy of the account, or gives store.ErrNotFound.
func (s *Service) Delete(ctx context.Context, account, name string) error {
	db, err := s.cfg.Store(ctx)
	if name = strings.ToLower(name); errors.Is(err, sources.ErrMissing) || !validName(name) {
		return store.ErrNotFound
	} else if err != nil {
		return err
	}
	return db.DeleteTaxonomy(ctx, account, name)
}

package adscore

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"sitelens/internal/phrase"
	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/table"
	"sitelens/internal/urllist"
	"sitelens/internal/weburl"
)

const maxLabelBytes = 100

// List maps hosts, or folders of a host, to the name of the list that flags them. The zero value is empty.
type List sortedlines.Table

// Source defines the operator's list of made-for-advertising sites. No open one exists, so it has no publisher.
func Source() sources.Source[List] {
	return sources.Source[List]{
		Info:    sources.Info{Name: "mfa", Title: "Made-for-advertising sites (your own list)", Terms: "those of your supplier"},
		Convert: convert,
		Load:    func(data []byte) (List, error) { return data, nil },
	}
}

func convert(in *sources.Input) ([]byte, int, error) {
	var rows []sortedlines.Row
	for file, err := range in.Files() {
		if err != nil {
			return nil, 0, err
		}
		name := strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name))
		for row, err := range table.Read(file, urllist.Column(""), table.Column{Names: []string{"list", "source", "label"}, Optional: true}) {
			if bad, ok := errors.AsType[*table.RowError](err); ok {
				in.Reject(bad.Line, bad.Err)
				continue
			} else if err != nil {
				return nil, 0, err
			}
			target, err := weburl.Parse(strings.TrimPrefix(row.Values[0], "*."))
			if err != nil {
				in.Reject(row.Line, err)
				continue
			}
			label := strings.Join(strings.Fields(cmp.Or(row.Values[1], name)), " ")
			rows = append(rows, sortedlines.Row{
				Key:   strings.TrimPrefix(target.Hostname(), "www.") + strings.TrimRight(target.EscapedPath(), "/"),
				Value: cmp.Or(phrase.Clip(label, maxLabelBytes), "mfa"),
			})
		}
	}
	data, entries := sortedlines.Build(rows)
	return data, entries, nil
}

// Label returns the name of the list that holds any of the addresses, or "". An
// entry covers its subdomains and the pages under its folder, never its parent.
func (l List) Label(addresses ...*url.URL) string {
	for _, u := range addresses {
		if u == nil {
			continue
		}
		root := weburl.Registrable(u.Hostname())
		for host := u.Hostname(); len(host) >= max(len(root), 1); _, host, _ = strings.Cut(host, ".") {
			for key := host + u.EscapedPath(); key != ""; key = key[:max(0, strings.LastIndexByte(key, '/'))] {
				if label, ok := sortedlines.Table(l).Get(key); ok {
					return label
				}
			}
		}
	}
	return ""
}

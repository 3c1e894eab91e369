// Package ut1 reads the category lists of Université Toulouse Capitole, and
// lets them inform the web-filtering categories.
package ut1

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sitelens/internal/sharedhost"
	"sitelens/internal/sources"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

//go:embed folders.tsv
var folderTable string

// List is one of the publisher's folders, with what it says of a site.
type List struct {
	Folder    string
	Filtering taxonomy.Node
	// IAB has no ID if the list implies no subject.
	IAB taxonomy.Node
}

// Lists is stored as a line of folder names and then sorted 8-byte entries: 56
// bits of a host's hash, and its folder's number. That is a third of the size
// of the names, and a false match is less likely than one in a billion.
type Lists struct {
	lists   []List
	entries []byte
}

const (
	entryBytes = 8
	folderMask = 0xff
)

// Source defines the lists.
func Source() sources.Source[*Lists] {
	return sources.Source[*Lists]{
		Info: sources.Info{
			Name: "ut1", Title: "Web-filtering lists (Université Toulouse Capitole)", Terms: "CC BY-SA 4.0",
			URL: "https://dsi.ut-capitole.fr/blacklists/download/blacklists.tar.gz",
		},
		Convert: convert,
		Load:    load,
	}
}

func knownLists() (map[string]List, error) {
	lists := map[string]List{}
	for line := range strings.Lines(folderTable) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(cells) < 2 {
			continue
		}
		list := List{Folder: cells[0]}
		var err error
		if list.Filtering, err = taxonomy.Filtering().Find(cells[1]); err == nil && len(cells) > 2 {
			list.IAB, err = taxonomy.IABv3().Find(cells[2])
		}
		if err != nil {
			return nil, err
		}
		lists[list.Folder] = list
	}
	return lists, nil
}

func hash(host string) uint64 { return xxhash.Sum64String(host) &^ folderMask }

func convert(in *sources.Input) ([]byte, int, error) {
	known, err := knownLists()
	if err != nil {
		return nil, 0, err
	}
	var (
		folders []string
		entries []uint64
	)
	for file, err := range in.Files() {
		if err != nil {
			return nil, 0, err
		}
		folder := path.Base(path.Dir(file.Name))
		if _, ok := known[folder]; !ok || path.Base(file.Name) != "domains" {
			continue
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
		number, lines := uint64(slices.Index(folders, folder)), bufio.NewScanner(file)
		for n := 1; lines.Scan(); n++ {
			name := strings.TrimSpace(lines.Text())
			if name == "" || name[0] == '#' {
				continue
			}
			if host, err := weburl.Host(strings.TrimPrefix(name, ".")); err != nil {
				in.Reject(n, err)
			} else {
				entries = append(entries, hash(weburl.Site(host))|number)
			}
		}
		if err := lines.Err(); err != nil {
			return nil, 0, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	if len(entries) == 0 {
		return nil, 0, errors.New("it has no list such as gambling/domains: give the archive, or the folder that holds the lists' folders")
	}
	slices.Sort(entries)
	entries = slices.Compact(entries)
	data := slices.Grow([]byte(strings.Join(folders, " ")+"\n"), len(entries)*entryBytes)
	for _, entry := range entries {
		data = binary.BigEndian.AppendUint64(data, entry)
	}
	return data, len(entries), nil
}

func load(data []byte) (*Lists, error) {
	known, err := knownLists()
	folders, entries, _ := bytes.Cut(data, []byte("\n"))
	l := &Lists{lists: make([]List, folderMask+1), entries: entries}
	for i, folder := range strings.Fields(string(folders)) {
		l.lists[i&folderMask] = known[folder]
	}
	return l, err
}

// Find returns the lists that hold a normalized host or else the nearest
// domain above it. A hosting service's entry says nothing about its tenants.
func (l *Lists) Find(host string) []List {
	count := len(l.entries) / entryBytes
	at := func(i int) uint64 { return binary.BigEndian.Uint64(l.entries[i*entryBytes:]) }
	host = weburl.Site(host)
	var found []List
	for name := range weburl.Parents(host) {
		if len(found) > 0 || (name != host && (sharedhost.Is(name) || len(name) < len(weburl.Registrable(host)))) {
			break
		}
		key := hash(name)
		for i := sort.Search(count, func(i int) bool { return at(i) >= key }); i < count && at(i)&^folderMask == key; i++ {
			if list := l.lists[at(i)&folderMask]; list.Folder != "" {
				found = append(found, list)
			}
		}
	}
	return found
}

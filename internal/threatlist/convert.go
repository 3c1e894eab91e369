package threatlist

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"
	"time"
	"unicode"

	"sitelens/internal/sharedhost"
	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/table"
	"sitelens/internal/urllist"
	"sitelens/internal/weburl"
)

// errNoEntry marks a comment, or one of the local names that open a hosts file.
var errNoEntry = errors.New("not an entry")

// convert reads any of the formats, whichever source it is given for.
func convert(in *sources.Input, own bool) (data []byte, entries int, err error) {
	addresses := urllist.Column("")
	addresses.Recognize = func(value string) bool {
		_, err := parseEntry(value)
		return err == nil && !strings.Contains(value, "\t")
	}
	dates := table.Column{Names: []string{"dateadded", "submission_time", "date"}, Optional: true}
	var rows []sortedlines.Row
	for file, err := range in.Files() {
		if err != nil {
			return nil, 0, err
		}
		label := ""
		if own {
			label = strings.Map(printable, path.Base(file.Name))
		}
		for row, err := range table.Read(file, addresses, dates) {
			var place Place
			if bad, ok := errors.AsType[*table.RowError](err); ok {
				err = bad.Err
			} else if err != nil {
				return nil, 0, fmt.Errorf("%s: %w", file.Name, err)
			} else if place, err = parseEntry(row.Values[0]); err == nil {
				rows = appendRows(rows, place, strings.TrimRight("\t"+day(row.Values[1])+"\t"+label, "\t"))
				entries++
			}
			if err != nil && !errors.Is(err, errNoEntry) {
				in.Reject(row.Line, err)
			}
		}
	}
	if !own && opensWithKnownSites(rows) {
		return nil, 0, errors.New("it opens with well-known sites, as a rank list does; to block them, import it as blocklist")
	}
	data, _ = sortedlines.Build(rows)
	return data, entries, nil
}

// opensWithKnownSites spots a list of popular sites, which reads as well as a list of threats does.
func opensWithKnownSites(rows []sortedlines.Row) bool {
	const sample = 50
	if len(rows) < sample {
		return false
	}
	known := 0
	for _, row := range rows[:sample] {
		if strings.HasPrefix(row.Value, scopeDomain) && sharedhost.Established(row.Key) && !sharedhost.Is(row.Key) {
			known++
		}
	}
	return 3*known > sample
}

func appendRows(rows []sortedlines.Row, p Place, details string) []sortedlines.Row {
	if p.Path == "" && p.Query == "" {
		return append(rows, sortedlines.Row{Key: p.Host, Value: scopeDomain + details})
	}
	if segments := strings.Split(p.Path, "/"); p.Host == "sites.google.com" && len(segments) > 2 && (segments[1] == "view" || segments[1] == "site") {
		p.Path, p.Query = strings.Join(segments[:3], "/"), "" // the tenant's whole site
	}
	return append(rows, sortedlines.Row{Key: p.Host, Value: scopeHost + details}, sortedlines.Row{Key: p.key(), Value: scopePage + details})
}

// parseEntry reads a host or URL, also as a hosts file, an ad blocker or a security report writes it.
func parseEntry(line string) (Place, error) {
	fields := strings.Fields(line)
	if len(fields) == 0 || strings.ContainsAny(fields[0][:1], "#!") || strings.HasPrefix(line, "[Adblock") {
		return Place{}, errNoEntry
	}
	if len(fields) > 1 && isLocal(fields[0]) {
		if fields = fields[1:]; isLocal(fields[0]) || !strings.Contains(strings.TrimSuffix(fields[0], ".localdomain"), ".") {
			return Place{}, errNoEntry
		}
	}
	entry := fields[0]
	if len(fields) > 1 && fields[1][0] != '#' {
		entry = strings.Join(fields, " ") // valid only if the space is in a path
	}
	if rule, ok := strings.CutPrefix(entry, "||"); ok {
		entry, _, _ = strings.Cut(rule, "^")
	}
	if rest, ok := strings.CutPrefix(entry, "hxxp"); ok {
		entry = "http" + rest
	}
	entry = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(entry, "*."), "[.]", "."), "&amp;", "&")
	target, err := weburl.Parse(entry)
	if err == nil && (!strings.ContainsAny(target.Hostname(), ".:") || (weburl.IsAddress(target.Hostname()) && isLocal(target.Hostname()) && target.IsHome())) {
		err = errors.New("not a public host")
	}
	if err != nil {
		return Place{}, fmt.Errorf("%.60q: %w", line, err)
	}
	return PlaceOf(target.URL), nil
}

// isLocal spots the addresses that a hosts file sends names to.
func isLocal(field string) bool {
	addr, err := netip.ParseAddr(field)
	return err == nil && !addr.IsGlobalUnicast()
}

func day(stamp string) string {
	if len(stamp) < len(time.DateOnly) {
		return ""
	}
	if _, err := time.Parse(time.DateOnly, stamp[:len(time.DateOnly)]); err != nil {
		return ""
	}
	return stamp[:len(time.DateOnly)]
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}

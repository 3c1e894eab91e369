package offline

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/sharedhost"
	"sitelens/internal/taxonomy"
	"sitelens/internal/weburl"
)

// CSV is the format that holds whole records. The others are block lists.
const CSV = "csv"

// maxListedBytes leaves room in a DNS name, of 253 bytes, for "*." and the name of a policy zone.
const maxListedBytes = 200

// syntax is how a filter is told of one name, and of a name with all below it. "@" stands for the name.
type syntax struct {
	comment, one, tree string
}

func syntaxOf(format string) (syntax, bool) {
	s, ok := map[string]syntax{
		"hosts":   {"#", "0.0.0.0 @\n", ""},
		"adguard": {"!", "|@^\n", "||@^\n"},
		"rpz":     {";", "@ CNAME .\n", "@ CNAME .\n*.@ CNAME .\n"},
		"squid":   {"#", "@\n", ".@\n"},
	}[format]
	return s, ok
}

// Export is one download of the database.
type Export struct {
	view      View
	format    string
	selection selection
}

// Export checks a request. Its error is a *lookup.Failure.
func (v View) Export(format string, filtering, iab []string) (Export, error) {
	chosen, err := v.choose(filtering, iab)
	format = strings.ToLower(format)
	switch _, isList := syntaxOf(format); {
	case !isList && format != CSV:
		err = lookup.Invalid("the format must be csv, hosts, adguard, rpz or squid")
	case err == nil && isList && chosen.everything():
		err = lookup.Invalid("a block list needs at least one category")
	}
	if format != CSV && !slices.Contains(chosen.filtering, taxonomy.Phishing) {
		v.threats = nil // they would cost a search for each domain, and add none
	}
	return Export{v, format, chosen}, err
}

// revision grows with each change to what the export is made from. It is in Unix milliseconds.
func (e Export) revision() int64 {
	revision := max(e.view.DB.Built().UnixMilli(), e.view.Overrides.Revision)
	for _, list := range e.view.threats {
		revision = max(revision, list.Checked.UnixMilli())
	}
	return revision
}

// Tag is an HTTP entity tag for the export.
func (e Export) Tag() string {
	sum := sha256.New()
	fmt.Fprintln(sum, e.view.DB.Built().UnixNano(), e.view.Overrides.Revision)
	for _, list := range e.view.threats {
		fmt.Fprintln(sum, list.Source, list.Version)
	}
	return fmt.Sprintf(`"%x"`, sum.Sum(nil)[:16])
}

func (e Export) records() iter.Seq2[domaindb.Record, error] {
	return func(yield func(domaindb.Record, error) bool) {
		for r, err := range e.view.all() {
			if (err != nil || e.selection.takes(r)) && !yield(r, err) {
				return
			}
		}
	}
}

// Write streams the export.
func (e Export) Write(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(stoppable{ctx, w}, 64<<10)
	write := e.writeList
	if e.format == CSV {
		write = func(out *bufio.Writer) error { return domaindb.WriteCSV(out, e.records()) }
	}
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// stoppable fails once its context has ended.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

func (e Export) writeList(out *bufio.Writer) error {
	s, _ := syntaxOf(e.format)
	fmt.Fprintf(out, "%s sitelens block list: %q\n", s.comment, slices.Concat(e.selection.filtering, e.selection.v3))
	if e.format == "rpz" {
		fmt.Fprintf(out, "$TTL 300\n@ SOA localhost. hostmaster.localhost. %d 3600 600 2592000 300\n@ NS localhost.\n", uint32(e.revision()/1000))
	}
	one, tree, alone := strings.Split(s.one, "@"), strings.Split(s.tree, "@"), e.listedAlone()
	line := func(parts []string, prefix, name string) error {
		_, err := out.WriteString(parts[0])
		for _, part := range parts[1:] {
			_, err = out.Write(append(append(append(out.AvailableBuffer(), prefix...), name...), part...))
		}
		return err
	}
	covered := "" // the last name that was listed with all below it, after a dot
	for r, err := range e.records() {
		switch name := r.Domain; {
		case err != nil:
		case len(name) > maxListedBytes || (covered != "" && strings.HasSuffix(name, covered)): // Squid refuses overlaps
		case s.tree != "" && (!alone[name] || isThreat(r)) && !sharedhost.Is(name):
			covered, err = "."+name, line(tree, "", name)
		default:
			if err = line(one, "", name); err == nil && weburl.Site("www."+name) == name {
				err = line(one, "www.", name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isThreat(r domaindb.Record) bool {
	return slices.ContainsFunc(r.Filtering, func(l domaindb.Label) bool { return l.Name == taxonomy.Phishing })
}

// listedAlone finds the names that must not take their subdomains with them:
// those that an override lists as one host, and those above a name that an override clears.
func (e Export) listedAlone() map[string]bool {
	alone := map[string]bool{}
	for _, rule := range e.view.Overrides.Rules {
		r, found, _ := e.view.Lookup(rule.Pattern) // a damaged block is reported when the export reaches it
		switch {
		case !found || strings.Contains(rule.Pattern, "/"):
		case e.selection.takes(r):
			stored, listed, _ := e.view.DB.Lookup(rule.Pattern)
			below, covers, _ := e.view.Lookup("*." + rule.Pattern)
			if whole := (listed && e.selection.takes(stored)) || (covers && e.selection.takes(below)); !whole {
				alone[rule.Pattern] = true
			}
		case (len(rule.Filtering) > 0 && len(e.selection.filtering) > 0) || (len(rule.IAB) > 0 && len(e.selection.v3) > 0):
			for name := range weburl.Parents(rule.Pattern) {
				alone[name] = true
			}
		}
	}
	return alone
}

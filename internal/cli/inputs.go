package cli

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/table"
	"sitelens/internal/urllist"
)

// labelRunes is how much of a text stands for it in the output.
const labelRunes = 100

// inputFlags says where a command's URLs, texts or pages come from.
type inputFlags struct {
	list, column string
	html         []string
	texts        []string
	textRows     bool
}

// item is one thing to look at.
type item struct {
	label   string // on one line
	request lookup.Request
	err     error // a *lookup.Failure that the input itself caused
}

func (in *inputFlags) declare(f *pflag.FlagSet, takesText bool) {
	f.StringVarP(&in.list, "input", "i", "", "TXT, CSV, JSON or JSONL `file` of URLs; - is standard input")
	f.StringVar(&in.column, "column", "", "`name` of the column or key to read (default: url, domain, website and the like)")
	f.StringArrayVar(&in.html, "html", nil, "saved page to read in place of fetching; - is standard input. Its URL may be the one argument")
	if takesText {
		f.StringArrayVarP(&in.texts, "text", "t", nil, "`text` to look at; - is standard input")
		f.BoolVar(&in.textRows, "text-rows", false, "the rows of the input are texts, not URLs")
	}
}

// settle checks the flags, and falls back on a list piped to standard input.
func (in *inputFlags) settle(args []string, stdin io.Reader) ([]string, error) {
	if slices.Equal(args, []string{"-"}) && in.list == "" {
		in.list, args = "-", nil
	}
	if len(args) == 0 && in.list == "" && len(in.html) == 0 && len(in.texts) == 0 {
		if isTerminal(stdin) {
			return nil, usageError("give a URL, or a file of them with --input")
		}
		in.list = "-"
	}
	if len(in.html) > 0 && len(args) > 0 && len(in.html)+len(args) > 2 {
		return nil, usageError("with --html, an argument is that page's URL: give one of each")
	}
	for _, arg := range args {
		// Such a name is also a valid host, and would be looked up as one.
		flag := map[string]string{".html": "--html", ".htm": "--html", ".txt": "--input", ".csv": "--input", ".tsv": "--input", ".json": "--input", ".jsonl": "--input"}[filepath.Ext(arg)]
		if _, err := os.Stat(arg); flag != "" && err == nil {
			return nil, usageError("%s is a file: read it with %s %[1]s", arg, flag)
		}
	}
	return args, nil
}

// items streams everything to look at. An error is the last.
func (a *app) items(in *inputFlags, args []string) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		for _, path := range in.html {
			body, err := a.readUpTo(path, fetch.MaxBodyBytes)
			// An empty page must not be mistaken for none, and fetched.
			saved := item{label: oneLine(path), request: lookup.Request{HTML: fetch.Decode(body, "") + "\n"}}
			if len(args) > 0 {
				saved.request.URL, args = args[0], nil
			}
			if !yield(saved, err) || err != nil {
				return
			}
		}
		for _, arg := range args {
			if !yield(urlItem(arg), nil) {
				return
			}
		}
		for _, text := range in.texts {
			var err error
			if text == "-" {
				var body []byte
				body, err = a.readUpTo(text, lookup.MaxTextBytes+1)
				text = fetch.Decode(body, "text/plain")
			}
			if !yield(textItem(text), err) || err != nil {
				return
			}
		}
		if in.list != "" {
			a.listItems(in, yield)
		}
	}
}

func (a *app) listItems(in *inputFlags, yield func(item, error) bool) {
	file, err := a.open(in.list)
	if err != nil {
		yield(item{}, err)
		return
	}
	defer file.Close()
	column, toItem := urllist.Column(in.column), urlItem
	if in.textRows {
		toItem = textItem
		if in.column == "" {
			column = table.Column{Names: []string{"text", "texts", "content", "body", "query", "description", "title"}}
		}
	}
	for row, err := range table.Read(file, column) {
		var next item
		if bad, ok := errors.AsType[*table.RowError](err); ok {
			next = item{label: fmt.Sprintf("line %d", bad.Line), err: lookup.Invalid("%v", bad)}
		} else if err != nil {
			yield(item{}, fmt.Errorf("%s: %w", in.list, err))
			return
		} else {
			next = toItem(row.Values[0])
		}
		if !yield(next, nil) {
			return
		}
	}
}

func urlItem(url string) item {
	it := item{label: oneLine(url), request: lookup.Request{URL: url}}
	if url == "" {
		it.err = lookup.Invalid("the row has no URL")
	}
	return it
}

func textItem(text string) item {
	return item{label: oneLine(fmt.Sprintf("%.*s", labelRunes, text)), request: lookup.Request{Text: text}}
}

func (a *app) readUpTo(path string, limit int64) ([]byte, error) {
	file, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// oneLine also drops the control characters by which a page could drive a terminal.
func oneLine(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r < ' ' || (r >= 0x7f && r < 0xa0) {
			return ' '
		}
		return r
	}, s))
}

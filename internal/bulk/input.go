package bulk

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/table"
	"sitelens/internal/urllist"
)

// StandardStream stands for standard input or output in place of a file or a text.
const StandardStream = "-"

// labelRunes is how much of a text stands for it in the output.
const labelRunes = 100

// Input says where the URLs, texts or pages come from.
type Input struct {
	URLs []string
	// HTML holds the paths of saved pages. The first of URLs is then the first page's address.
	HTML  []string
	Texts []string
	// List is the path of a table, and Column the header to read if the user named one.
	List, Column string
	// TextRows makes the rows of List texts.
	TextRows bool
	// Open opens a path or StandardStream.
	Open func(path string) (io.ReadCloser, error)
}

// item is one thing to look at.
type item struct {
	label   string // on one line
	request lookup.Request
	err     error // a *lookup.Failure that the input itself caused
}

// Count reads the list to tell how many rows there will be. It gives 0 for a pipe, which can be read only once.
func (in Input) Count() int64 {
	if info, err := os.Stat(in.List); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	total := int64(max(len(in.URLs), len(in.HTML)) + len(in.Texts))
	in.listItems(func(item, error) bool { total++; return true })
	return total
}

// items streams everything to look at. An error is the last.
func (in Input) items() iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		urls := in.URLs
		for _, path := range in.HTML {
			body, err := in.readUpTo(path, fetch.MaxBodyBytes)
			// An empty page must not be mistaken for none, and fetched.
			saved := item{label: table.OneLine(path), request: lookup.Request{HTML: fetch.Decode(body, "") + "\n"}}
			if len(urls) > 0 {
				saved.request.URL, urls = urls[0], nil
			}
			if !yield(saved, err) || err != nil {
				return
			}
		}
		for _, url := range urls {
			if !yield(urlItem(url), nil) {
				return
			}
		}
		for _, text := range in.Texts {
			var err error
			if text == StandardStream {
				var body []byte
				body, err = in.readUpTo(text, lookup.MaxTextBytes+1)
				text = fetch.Decode(body, "text/plain")
			}
			if !yield(textItem(text), err) || err != nil {
				return
			}
		}
		if in.List != "" {
			in.listItems(yield)
		}
	}
}

func (in Input) listItems(yield func(item, error) bool) {
	file, err := in.Open(in.List)
	if err != nil {
		yield(item{}, err)
		return
	}
	defer file.Close()
	column, toItem := urllist.Column(in.Column), urlItem
	if in.TextRows {
		toItem = textItem
		if in.Column == "" {
			column = table.Column{Names: []string{"text", "texts", "content", "body", "query", "description", "title"}}
		}
	}
	for row, err := range table.Read(file, column) {
		var next item
		if bad, ok := errors.AsType[*table.RowError](err); ok {
			next = item{label: fmt.Sprintf("line %d", bad.Line), err: lookup.Invalid("%v", bad)}
		} else if err != nil {
			yield(item{}, fmt.Errorf("%s: %w", in.List, err))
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
	it := item{label: table.OneLine(url), request: lookup.Request{URL: url}}
	if url == "" {
		it.err = lookup.Invalid("the row has no URL")
	}
	return it
}

func textItem(text string) item {
	return item{label: table.OneLine(fmt.Sprintf("%.*s", labelRunes, text)), request: lookup.Request{Text: text}}
}

func (in Input) readUpTo(path string, limit int64) ([]byte, error) {
	file, err := in.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

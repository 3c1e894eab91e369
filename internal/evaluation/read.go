package evaluation

import (
	"errors"
	"io"
	"iter"

	"sitelens/internal/table"
	"sitelens/internal/taxonomy"
	"sitelens/internal/urllist"
)

// Example is a text or else a URL, with its right answers.
type Example struct {
	Labels    []taxonomy.Node
	Text, URL string
}

// Read streams the rows of a labelled table. A bad row ends it, since leaving rows
// out would skew the measurement unseen.
func Read(file io.Reader, tree *taxonomy.Tree) iter.Seq2[Example, error] {
	return func(yield func(Example, error) bool) {
		for row, err := range table.Read(file,
			table.Column{Names: []string{"label", "labels", "category", "categories", "expected"}, NeedsHeader: true},
			table.Column{Names: []string{"text", "content", "body"}, Optional: true},
			table.Column{Names: urllist.Column("").Names, Optional: true},
		) {
			var next Example
			if err == nil {
				if next, err = exampleOf(tree, row.Values[0], row.Values[1], row.Values[2]); err != nil {
					err = &table.RowError{Line: row.Line, Err: err}
				}
			}
			if !yield(next, err) || err != nil {
				return
			}
		}
	}
}

func exampleOf(tree *taxonomy.Tree, cell, text, url string) (Example, error) {
	labels, err := ParseLabels(tree, cell)
	switch {
	case err != nil:
		return Example{}, err
	case text != "":
		return Example{Labels: labels, Text: text}, nil
	case url != "":
		return Example{Labels: labels, URL: url}, nil
	}
	return Example{}, errors.New(`the row has neither a "text" nor a "url"`)
}

package dashboard

import (
	"strconv"
	"strings"

	"sitelens/internal/store"
)

const pageSize = 50

// paged collects the rows of the page that a request asks for, and counts them all.
type paged[T any] struct {
	Rows  []T
	Total int
	page  int // from 1
}

func newPaged[T any](r *request) *paged[T] {
	page, _ := strconv.ParseInt(r.Field("page"), 10, 32) // anything else is the first page
	return &paged[T]{page: max(int(page), 1)}
}

func (p *paged[T]) add(row T) {
	if p.Total/pageSize == p.page-1 {
		p.Rows = append(p.Rows, row)
	}
	p.Total++
}

// First and Last number the page's rows, from 1.
func (p *paged[T]) First() int { return (p.page-1)*pageSize + 1 }
func (p *paged[T]) Last() int  { return p.First() + len(p.Rows) - 1 }

// Previous and Next are page numbers, or "" where there is no such page.
func (p *paged[T]) Previous() string { return p.pageOrNone(p.page - 1) }
func (p *paged[T]) Next() string     { return p.pageOrNone(p.page + 1) }

func (p *paged[T]) pageOrNone(page int) string {
	if page < 1 || (page-1)*pageSize >= p.Total {
		return ""
	}
	return strconv.Itoa(page)
}

// newestFirst is the page of a log that a request asks for.
func newestFirst(r *request) store.Page { return store.Page{Limit: pageSize, After: r.Field("after")} }

// Full reports whether a page of a log with so many rows may have another after it.
func (r *request) Full(rows int) bool { return rows == pageSize }

// search holds the lower-case words of a search box.
type search []string

func searchOf(r *request) search { return strings.Fields(strings.ToLower(r.Field("q"))) }

// finds reports whether every word occurs in one of the texts.
func (s search) finds(texts ...string) bool {
	if len(s) == 0 {
		return true
	}
	all := strings.ToLower(strings.Join(texts, " "))
	for _, word := range s {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

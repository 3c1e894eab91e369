package audience

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

const articleWords = 250

// A pageKind is told by schema.org types or by a folder in the address.
type pageKind struct{ code, types, folders string }

func pageKinds() []pageKind {
	return []pageKind{
		{"recipe", "Recipe", "recipe recipes"},
		{"job_posting", "JobPosting", "job jobs"},
		{"forum", "DiscussionForumPosting QAPage", "forum forums thread threads questions viewtopic.php showthread.php"},
		{"documentation", "TechArticle APIReference", "docs documentation manual reference"},
		{"news", "NewsArticle ReportageNewsArticle LiveBlogPosting", "news"},
		{"article", "Article BlogPosting ScholarlyArticle", "blog article articles"},
		{"product_page", "Product ProductGroup Vehicle Car", "product dp"},
		{"listing", "CollectionPage SearchResultsPage OfferCatalog", "category collections search tag"},
		{"event", "Event MusicEvent SportsEvent", "event"},
		{"video", "VideoObject", "video watch"},
	}
}

func contentTypeOf(p *page.Page, trade commerce) (code, reason string) {
	var folders []string
	if p.URL != nil {
		folders = strings.FieldsFunc(strings.ToLower(p.URL.Path), func(r rune) bool { return r == '/' })
	}
	declaresArticle := p.MetaContent("og:type") == "article"
	switch {
	case trade.title.Has("guide") && (trade.prices > 1 || trade.product) && len(folders) > 0 && !trade.body.Has("buy") && !isRecipeOrThread(p):
		return "review", "the title says " + phrase.Quote(trade.title.Phrases("guide")) + " and the page names products or prices"
	case p.URL != nil && len(folders) == 0 && p.URL.RawQuery == "":
		return "home_page", "it is the root page of its host"
	}
	for _, kind := range pageKinds() {
		for _, item := range p.FindItems(strings.Fields(kind.types)...) {
			if kind.code != "product_page" || isForSale(item) {
				return kind.code, "the markup declares " + strings.Join(item.Types(), ", ")
			}
		}
	}
	for _, kind := range pageKinds() {
		for folder := range strings.FieldsSeq(kind.folders) {
			if slices.Contains(folders, folder) {
				return kind.code, "the address holds /" + folder
			}
		}
	}
	switch {
	case trade.product || trade.body.Has("buy") && trade.prices > 0 && !declaresArticle:
		return "product_page", "it offers something at a price"
	case declaresArticle || phrase.Words(p.Text) >= articleWords && !trade.body.Has("buy") && !trade.body.Has("quote_based"):
		return "article", "it is mostly running text"
	}
	return "", ""
}

func isRecipeOrThread(p *page.Page) bool {
	return len(p.FindItems("Recipe", "DiscussionForumPosting", "QAPage")) > 0
}

// readingLevel uses the LIX index, words a sentence plus the percentage of long
// words, because it needs no syllable rules and so serves any alphabet.
func readingLevel(text string) (code, reason string) {
	const fewestWords, longWord = 60, 7
	var words, long, sentences int
	for line := range strings.Lines(text) {
		if strings.Count(line, " ") < 7 { // a heading, a list entry, or a script without spaces
			continue
		}
		ended := false
		for word := range strings.FieldsSeq(line) {
			letters := 0
			for _, r := range word {
				if unicode.IsLetter(r) {
					letters++
				}
			}
			if words++; letters >= longWord {
				long++
			}
			if ended = strings.ContainsAny(word[len(word)-1:], ".!?"); ended {
				sentences++
			}
		}
		if !ended {
			sentences++
		}
	}
	if words < fewestWords {
		return "", ""
	}
	index := words/sentences + 100*long/words
	switch reason = fmt.Sprintf("LIX readability index %d", index); {
	case index < 35:
		return "basic", reason
	case index < 50:
		return "intermediate", reason
	}
	return "advanced", reason
}

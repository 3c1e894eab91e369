package audience

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

var commercePhrases = sync.OnceValue(func() *phrase.List { return phrase.Parse(table("commerce")) })

// commerce is what a page shows of buying and selling.
type commerce struct {
	product bool           // the markup declares something for sale
	title   phrase.Matches // in the title
	body    phrase.Matches // in the description, the text and on buttons; menus and ads are left out
	prices  int
}

func readCommerce(p *page.Page, text string) commerce {
	texts := []string{p.Title, p.Description, text}
	for _, link := range p.Links {
		if link.Region == page.RegionBody && len(link.Text) < 40 {
			texts = append(texts, link.Text)
		}
	}
	for _, form := range p.Forms {
		for _, field := range form.Fields {
			if field.Type == "submit" || field.Type == "button" {
				texts = append(texts, field.Label)
			}
		}
	}
	return commerce{
		product: strings.HasPrefix(p.MetaContent("og:type"), "product") || slices.ContainsFunc(p.FindItems("Product", "ProductGroup", "Vehicle", "Car"), isForSale),
		title:   commercePhrases().Find(p.Title),
		body:    commercePhrases().Find(texts...),
		prices:  countPrices(text),
	}
}

// isForSale leaves out the "product" that marks an article as part of a subscription.
func isForSale(item page.Item) bool { return !slices.Contains(item.Types(), "CreativeWork") }

// countPrices counts currency signs beside a number. Sums such as "$3 million" are news, not prices.
func countPrices(text string) int {
	prices := 0
	for i, r := range text {
		if r != '$' && (r < utf8.RuneSelf || r != '円' && r != '元' && !unicode.Is(unicode.Sc, r)) {
			continue
		}
		before, after := strings.TrimRight(text[max(0, i-3):i], " "), strings.TrimLeft(text[i+utf8.RuneLen(r):], " ")
		unit := strings.TrimLeft(after, "0123456789., ")
		last, _ := utf8.DecodeLastRuneInString(before)
		isSum := strings.HasPrefix(unit, "million") || strings.HasPrefix(unit, "billion") || strings.HasPrefix(unit, "trillion")
		if !isSum && (unicode.IsDigit(last) || after != "" && unicode.IsDigit(rune(after[0]))) {
			prices++
		}
	}
	return prices
}

// evidence weighs the best sign that readers come to buy. An editorial page
// mentions prices and offers in passing, so they do not count there.
func (c commerce) evidence(contentType string) (weight float64, reason string) {
	offers := append(c.body.Phrases("buy"), c.body.Phrases("quote_based")...)
	editorial := contentType == "news" || contentType == "article" || contentType == "recipe" || contentType == "forum"
	switch {
	case c.product && contentType != "recipe":
		return 1, "the markup declares a product"
	case contentType == "review":
		return mediumWeight, "it is a review or buying guide"
	case len(offers) == 0 || editorial && (len(offers) == 1 || c.prices == 0):
		return 0, ""
	case len(offers) > 1 || c.prices > 0:
		return highWeight, "it offers " + phrase.Quote(offers)
	}
	return mediumWeight, "it offers " + phrase.Quote(offers)
}

func (c commerce) priceSignal() (code, reason string) {
	for _, code := range []string{"premium", "discount", "free"} {
		if found := c.body.Phrases(code); c.title.Has(code) || len(found) > 1 {
			return code, "the page says " + phrase.Quote(found)
		}
	}
	if c.prices > 1 || c.prices == 1 && (c.product || c.body.Has("buy")) {
		return "listed_prices", fmt.Sprintf("prices in the text: %d", c.prices)
	}
	if found := c.body.Phrases("quote_based"); found != nil {
		return "quote_based", "the page says " + phrase.Quote(found)
	}
	return "", ""
}
